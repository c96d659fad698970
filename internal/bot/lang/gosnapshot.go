package lang

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// moduleDir is where a snapshot keeps what a Go bot uses of a larger module
// around it. Being hidden, the name cannot be one of the bot's own.
const moduleDir = ".module"

// PathInModule gives the place of a snapshot's file in the Go module that the bot
// draws on. For any other bot that is its name.
func (l Layout) PathInModule(name string) string {
	inModule, isBorrowed := strings.CutPrefix(name, moduleDir+"/")
	if isBorrowed {
		return inModule
	}
	return path.Join(l.Package, name)
}

// goVersionText keeps a new release of the SDK from making a new version of a bot.
func goVersionText(f *snapshot.File) (text string, ok bool) {
	switch strings.TrimPrefix(f.Name, moduleDir+"/") {
	case "go.sum":
		return "", true
	case "go.mod":
		for _, line := range ownRequirements(f.Head(snapshot.MaxSource)) {
			text += line + "\n"
		}
		return text, true
	}
	return "", false
}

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

// RequiresModules reports whether a Go bot's go.mod names other modules than the SDK's.
func RequiresModules(files []snapshot.File) bool {
	return slices.ContainsFunc(files, func(f snapshot.File) bool {
		return path.Base(f.Name) == "go.mod" && len(ownRequirements(f.Head(snapshot.MaxSource))) > 0
	})
}

// completeGo drops from a Go bot what the go command left in its folder, and
// adds what it imports from a module around it.
func completeGo(l *Layout, found Found) ([]snapshot.File, error) {
	files := slices.DeleteFunc(found.Files, isGoLeftover)
	goMod := snapshot.Named(files, "go.mod")
	if goMod != nil {
		if len(ownRequirements(goMod.Head(snapshot.MaxSource))) == 0 { // so vendor holds only the SDK
			files = slices.DeleteFunc(files, func(f snapshot.File) bool { return strings.HasPrefix(f.Name, "vendor/") })
		}
		return files, nil
	}

	dir := found.Root
	if l.Lone {
		dir = filepath.Dir(dir)
	}
	root := nearestHolding(dir, "go.mod")
	isOrganisers := found.HandedIn != "" && !disk.Within(found.HandedIn, root)
	if root == "" || isOrganisers {
		return files, nil
	}
	text := disk.Head(filepath.Join(root, "go.mod"), snapshot.MaxSource)
	m := outerModule{root: root, path: modfile.ModulePath(text), list: found.List, files: files}
	err := m.addImports(l, dir)
	return m.files, err
}

func isGoLeftover(f snapshot.File) bool {
	if f.Exec || f.Ext() == ".exe" {
		if _, err := buildinfo.ReadFile(f.Path); err == nil {
			return true
		}
	}
	return f.Name == "go.work" || f.Name == "go.work.sum"
}

// An outerModule is a Go module in which a bot is one package among others.
type outerModule struct {
	root  string
	path  string // as its go.mod names it
	list  Lister
	files []snapshot.File // the bot's, and those added so far
}

// addImports adds the packages of the module that the bot in dir imports. A bot
// that needs nothing from the module is the same bot anywhere.
func (m *outerModule) addImports(l *Layout, dir string) error {
	own, err := filepath.Rel(m.root, dir)
	queue := importsOf(m.files)
	if err != nil || !slices.ContainsFunc(queue, m.isNeededFor) {
		return err
	}
	l.Package = filepath.ToSlash(own)
	if err := m.addMatches(".", []string{"go.mod", "go.sum"}); err != nil {
		return err
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		rest, inModule := strings.CutPrefix(queue[0]+"/", m.path+"/")
		pkg := path.Clean(rest)
		isOwn := !l.Lone && disk.Within(l.Package, pkg)
		if !inModule || isOwn || seen[pkg] || sdkcopy.Has(queue[0]) {
			continue
		}
		seen[pkg] = true
		before := len(m.files)
		if err := m.addPackage(pkg); err != nil {
			return err
		}
		queue = append(queue, importsOf(m.files[before:])...)
	}
	// An embedded folder may hold a package, or be embedded twice.
	slices.SortFunc(m.files, snapshot.ByName)
	m.files = slices.CompactFunc(m.files, func(a, b snapshot.File) bool { return a.Name == b.Name })
	return nil
}

// isNeededFor reports whether an import is neither of the standard library nor public in the SDK.
func (m *outerModule) isNeededFor(imported string) bool {
	if sdkcopy.Has(imported) {
		return strings.Contains(imported, "/internal/")
	}
	first, _, _ := strings.Cut(imported, "/")
	return strings.Contains(first, ".") || strings.HasPrefix(imported+"/", m.path+"/")
}

// addPackage adds a package's source, and the files that it embeds.
func (m *outerModule) addPackage(pkg string) error {
	dir, err := filepath.EvalSymlinks(filepath.Join(m.root, filepath.FromSlash(pkg)))
	if err != nil || !disk.Within(m.root, dir) || !filepath.IsLocal(pkg) {
		return nil // the compiler reports it
	}
	entries, _ := os.ReadDir(dir)
	var patterns []string
	for _, entry := range entries {
		name := entry.Name()
		isSource := path.Ext(name) == ".go" || path.Ext(name) == ".s"
		if isSource && !strings.HasSuffix(name, "_test.go") && name[0] != '.' {
			patterns = append(patterns, name)
			patterns = append(patterns, embeddedBy(filepath.Join(dir, name))...)
		}
	}
	return m.addMatches(pkg, patterns)
}

// embeddedBy gives the patterns on a file's go:embed lines.
func embeddedBy(file string) (patterns []string) {
	for line := range strings.Lines(string(disk.Head(file, snapshot.MaxSource))) {
		listed, isEmbed := strings.CutPrefix(strings.TrimSpace(line), "//go:embed ")
		if isEmbed {
			patterns = append(patterns, strings.Fields(listed)...)
		}
	}
	return patterns
}

// addMatches adds what patterns, as of a go:embed line, match in a package's folder.
func (m *outerModule) addMatches(pkg string, patterns []string) error {
	dir := filepath.Join(m.root, filepath.FromSlash(pkg))
	for _, pattern := range patterns {
		pattern = strings.Trim(pattern, "\"`")
		pattern = strings.TrimPrefix(pattern, "all:")
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, match := range matches {
			name := path.Join(moduleDir, pkg, match)
			if snapshot.Named(m.files, name) != nil {
				continue
			}
			found, err := m.list(m.root, name, filepath.Join(dir, filepath.FromSlash(match)))
			if err != nil {
				return err
			}
			m.files = append(m.files, found...)
		}
	}
	return nil
}
