package lang

import (
	"bytes"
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

// ownRequirements lists what a go.mod asks for beyond the SDK and its needs.
func ownRequirements(goMod []byte) (lines []string) {
	mod, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return nil
	}
	if mod.Module != nil && mod.Module.Mod.Path == sdkcopy.Module {
		return nil // a new release of the arena is no new version of a bot within it
	}
	for _, r := range mod.Require {
		if !sdkcopy.Needs(r.Mod.Path) {
			lines = append(lines, "require "+r.Mod.String())
		}
	}
	for _, r := range mod.Replace {
		if r.Old.Path != sdkcopy.Module {
			lines = append(lines, "replace "+r.Old.String()+" "+r.New.String())
		}
	}
	slices.Sort(lines)
	return lines
}

// A workspace is a bot's source, laid out as a module that builds.
type workspace struct {
	root    string // of the module
	dir     string // of the main package
	target  string // what to build there
	modFlag string
}

// folderName is the name of the folder that holds the bot's source. The build
// folder has it too, so that a panic is reported in greedy/main.go.
func (b *Bot) folderName() string {
	dir := b.Source
	if b.Lone {
		dir = filepath.Dir(dir)
	}
	name := filepath.Base(dir)
	if !filepath.IsLocal(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "bot"
	}
	return name
}

// entryInBuild is the name of a single file of source during the build. The go
// command passes over or refuses some names.
func (b *Bot) entryInBuild() string {
	name := b.Entry
	if strings.IndexAny(name, "_.-@+") == 0 || strings.HasSuffix(name, "_test.go") || path.Ext(name) != ".go" || module.CheckFilePath(name) != nil {
		return "main.go"
	}
	return name
}

// layOut copies the snapshot into a module under temp that uses the SDK in sdkDir.
func (b *Bot) layOut(temp, sdkDir string) (workspace, error) {
	w := workspace{root: filepath.Join(temp, b.folderName()), target: ".", modFlag: "-mod=readonly"}
	w.dir = filepath.Join(w.root, filepath.FromSlash(b.Package))
	for _, f := range b.Files {
		target := filepath.Join(w.dir, filepath.FromSlash(f.Name))
		if name, ok := strings.CutPrefix(f.Name, moduleDir+"/"); ok {
			target = filepath.Join(w.root, filepath.FromSlash(name))
		} else if f.Name == b.Entry {
			target = filepath.Join(w.dir, b.entryInBuild())
			w.target = "./" + b.entryInBuild()
			b.renamed = map[string]string{b.entryInBuild(): b.Entry}
		}
		if err := f.Write(target, 0o644); err != nil && !os.IsExist(err) {
			return w, err
		}
	}

	modPath := filepath.Join(w.root, "go.mod")
	sumPath := filepath.Join(w.root, "go.sum")
	goMod := disk.Head(modPath, snapshot.MaxSource)
	switch {
	case modfile.ModulePath(goMod) == sdkcopy.Module:
		return w, sdkcopy.Write(w.root) // the bot lies in a checkout of the arena
	case len(ownRequirements(goMod)) == 0:
	case disk.Exists(filepath.Join(w.root, "vendor", "modules.txt")):
		w.modFlag = "-mod=vendor"
		return w, nil
	default:
		w.modFlag = "-mod=mod" // go.sum may be missing
	}
	goMod, err := b.attachSDK(goMod, w.root, sdkDir)
	if err != nil {
		return w, b.goFailure(err.Error(), w)
	}
	goSum := bytes.Join([][]byte{sdkcopy.Files()["go.sum"], disk.Head(sumPath, snapshot.MaxSource)}, nil)
	if err := os.WriteFile(sumPath, goSum, 0o644); err != nil {
		return w, err
	}
	return w, os.WriteFile(modPath, goMod, 0o644)
}

// attachSDK returns the bot's go.mod, or a new one, pointing at the SDK in sdkDir.
func (b *Bot) attachSDK(goMod []byte, root, sdkDir string) ([]byte, error) {
	mod, err := modfile.Parse(filepath.Join(root, "go.mod"), goMod, nil)
	if err != nil {
		return nil, err
	}
	if mod.Module == nil {
		if err := mod.AddModuleStmt(b.impliedModule()); err != nil {
			return nil, err
		}
	}
	for _, r := range mod.Replace {
		if r.Old.Path != sdkcopy.Module && r.New.Version == "" && !filepath.IsLocal(r.New.Path) {
			return nil, fmt.Errorf("go.mod replaces %s with %s, which is outside the bot's folder; move it inside, or run go mod vendor",
				r.Old.Path, r.New.Path)
		}
	}
	if len(ownRequirements(goMod)) == 0 {
		// Whatever versions it names, it needs what the SDK needs.
		for _, r := range mod.Require {
			if err := mod.DropRequire(r.Mod.Path); err != nil {
				return nil, err
			}
		}
		mod.Cleanup()
	}
	return sdkcopy.Attach(mod, sdkDir)
}

// impliedModule names a module that has no go.mod, so that its imports of its
// own subfolders work.
func (b *Bot) impliedModule() string {
	for _, imported := range importsOf(b.Files) {
		for _, f := range b.Files {
			name, ok := strings.CutSuffix(imported, "/"+path.Dir(f.Name))
			if ok && f.Ext() == ".go" && name == b.folderName() {
				return name
			}
		}
	}
	return "bot"
}
