package lang

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A goModule is a copy of a bot's source, laid out as a module that builds.
type goModule struct {
	root    string
	dir     string // of the main package
	target  string // what to build there
	renamed renamed
	modFlag string
	// hasOthers is set if it requires more than the SDK does.
	hasOthers bool
}

// goFolderName is the name of the folder that holds the bot's source. The module's
// folder has it too, so that a panic is reported in greedy/main.go.
func goFolderName(l Layout) string {
	dir := l.Source
	if l.Lone {
		dir = filepath.Dir(dir)
	}
	name := filepath.Base(dir)
	if !filepath.IsLocal(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "bot"
	}
	return name
}

// buildableName replaces a file's name if the go command would pass over it or refuse it.
func buildableName(name string) string {
	isPassedOver := strings.IndexAny(name, "_.-@+") == 0 || strings.HasSuffix(name, "_test.go")
	if isPassedOver || path.Ext(name) != ".go" || module.CheckFilePath(name) != nil {
		return "main.go"
	}
	return name
}

// copyAsModule copies a bot's files into a folder under temp.
func copyAsModule(r *Request, temp string) (goModule, error) {
	m := goModule{root: filepath.Join(temp, goFolderName(r.Layout)), target: ".", modFlag: "-mod=readonly"}
	m.dir = filepath.Join(m.root, filepath.FromSlash(r.Package))
	for _, f := range r.Files {
		name := f.Name
		if name == r.Entry {
			name = buildableName(r.Entry)
			m.target = "./" + name
			m.renamed = renamed{name: r.Entry}
		}
		target := filepath.Join(m.root, filepath.FromSlash(r.PathInModule(name)))
		if err := f.Write(target, 0o644); err != nil && !os.IsExist(err) {
			return m, err
		}
	}
	return m, nil
}

// attachSDK makes the module use the SDK in sdkDir, unless it has one in vendor.
// A mistake in its go.mod is a [*runFailure], as if the go command had found it.
func (m *goModule) attachSDK(r *Request, sdkDir string) error {
	modPath := filepath.Join(m.root, "go.mod")
	sumPath := filepath.Join(m.root, "go.sum")
	goMod := disk.Head(modPath, snapshot.MaxSource)
	if modfile.ModulePath(goMod) == sdkcopy.Module {
		return sdkcopy.SDK().Write(m.root) // the bot lies in a checkout of the arena
	}
	m.hasOthers = len(ownRequirements(goMod)) > 0
	if m.hasOthers && disk.Exists(filepath.Join(m.root, "vendor", "modules.txt")) {
		m.modFlag = "-mod=vendor"
		return nil
	}

	// Go uses a module from outside the folder only if go.sum lists it, or it may add to go.sum.
	goSum := sdkcopy.SDK().Files["go.sum"]
	if m.hasOthers && !r.IsEntry {
		m.modFlag = "-mod=mod"
		goSum = slices.Concat(goSum, disk.Head(sumPath, snapshot.MaxSource))
	}
	goMod, err := m.editGoMod(r, goMod, sdkDir)
	if err != nil {
		return &runFailure{output: err.Error()}
	}
	if err := os.WriteFile(sumPath, goSum, 0o644); err != nil {
		return err
	}
	return os.WriteFile(modPath, goMod, 0o644)
}

// editGoMod returns the bot's go.mod, or a new one, pointing at the SDK in sdkDir.
func (m *goModule) editGoMod(r *Request, goMod []byte, sdkDir string) ([]byte, error) {
	mod, err := modfile.Parse(filepath.Join(m.root, "go.mod"), goMod, nil)
	if err != nil {
		return nil, err
	}
	if mod.Module == nil {
		if err := mod.AddModuleStmt(impliedModule(r)); err != nil {
			return nil, err
		}
	}
	inFolder, err := modulesInFolder(mod)
	if err != nil {
		return nil, err
	}
	// Whatever versions a bot names of what the SDK needs, it gets the SDK's, unless it may download.
	if r.IsEntry || !m.hasOthers {
		if err := requireOnly(mod, inFolder); err != nil {
			return nil, err
		}
	}
	m.hasOthers = len(mod.Require) > 0
	return sdkcopy.Attach(mod, sdkDir)
}

// modulesInFolder lists the modules that a go.mod replaces with folders of the bot.
func modulesInFolder(mod *modfile.File) (modules []string, err error) {
	for _, replace := range mod.Replace {
		isFolder := replace.New.Version == ""
		if !isFolder || replace.Old.Path == sdkcopy.Module {
			continue
		}
		if !filepath.IsLocal(replace.New.Path) {
			return nil, fmt.Errorf("go.mod replaces %s with %s, which is outside the bot's folder; move it inside, or run go mod vendor",
				replace.Old.Path, replace.New.Path)
		}
		modules = append(modules, replace.Old.Path)
	}
	return modules, nil
}

// requireOnly drops all other modules from a go.mod.
func requireOnly(mod *modfile.File, modules []string) error {
	for _, required := range mod.Require {
		if required.Mod.Path != "" && !slices.Contains(modules, required.Mod.Path) { // a dropped line has no path
			if err := mod.DropRequire(required.Mod.Path); err != nil {
				return err
			}
		}
	}
	mod.Cleanup()
	return nil
}

// impliedModule names a module that has no go.mod, so that its imports of its
// own subfolders work.
func impliedModule(r *Request) string {
	folder := goFolderName(r.Layout)
	imports := importsOf(r.Files)
	for _, f := range r.Files {
		if f.Ext() == ".go" && slices.Contains(imports, folder+"/"+path.Dir(f.Name)) {
			return folder
		}
	}
	return "bot"
}
