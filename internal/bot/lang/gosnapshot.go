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
	if inModule, ok := strings.CutPrefix(name, moduleDir+"/"); ok {
		return inModule
	}
	return path.Join(l.Package, name)
}

// completeGo drops from a Go bot what the go command left in its folder, and
// adds what it imports from a module around it.
func completeGo(l *Layout, dir string, files []snapshot.File, list Lister) ([]snapshot.File, error) {
	mod := snapshot.Named(files, "go.mod")
	ownModule := mod != nil
	needsVendor := ownModule && len(ownRequirements(mod.Head(snapshot.MaxSource))) > 0
	files = slices.DeleteFunc(files, func(f snapshot.File) bool {
		if f.Exec || f.Ext() == ".exe" {
			if _, err := buildinfo.ReadFile(f.Path); err == nil {
				return true
			}
		}
		return f.Name == "go.work" || f.Name == "go.work.sum" || ownModule && !needsVendor && strings.HasPrefix(f.Name, "vendor/")
	})
	if ownModule {
		return files, nil
	}
	if l.Lone {
		dir = filepath.Dir(dir)
	}
	for root := dir; ; root = filepath.Dir(root) {
		if goMod := disk.Head(filepath.Join(root, "go.mod"), snapshot.MaxSource); goMod != nil {
			m := outerModule{root: root, path: modfile.ModulePath(goMod), list: list, files: files}
			err := m.addImports(l, dir)
			return m.files, err
		}
		if root == filepath.Dir(root) {
			return files, nil
		}
	}
}

// An outerModule is a Go module in which a bot is one package among others.
type outerModule struct {
	root, path string
	list       Lister
	files      []snapshot.File // the bot's, and those added so far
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
		if !inModule || seen[pkg] || sdkcopy.Has(queue[0]) || !l.Lone && disk.Within(l.Package, pkg) {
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
		if ext := path.Ext(name); ext != ".go" && ext != ".s" || strings.HasSuffix(name, "_test.go") || name[0] == '.' {
			continue
		}
		patterns = append(patterns, name)
		for line := range strings.Lines(string(disk.Head(filepath.Join(dir, name), snapshot.MaxSource))) {
			if embedded, ok := strings.CutPrefix(strings.TrimSpace(line), "//go:embed "); ok {
				patterns = append(patterns, strings.Fields(embedded)...)
			}
		}
	}
	return m.addMatches(pkg, patterns)
}

// addMatches adds what patterns, as of a go:embed line, match in a package's folder.
func (m *outerModule) addMatches(pkg string, patterns []string) error {
	dir := filepath.Join(m.root, filepath.FromSlash(pkg))
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(dir), strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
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
