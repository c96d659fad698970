package source

import (
	"bytes"
	"debug/buildinfo"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// moduleDir is where a snapshot keeps what a Go bot uses of a larger module
// around it. Being hidden, the name cannot be one of the bot's own.
const moduleDir = ".module"

func parseGo(f *file) *ast.File {
	// After an error the result holds what came before it.
	parsed, _ := parser.ParseFile(token.NewFileSet(), f.Name, f.head(1<<20), parser.ImportsOnly|parser.ParseComments)
	if parsed == nil {
		return &ast.File{Name: new(ast.Ident)}
	}
	return parsed
}

// isGoMain reports whether a file is part of a main package, and not a tool
// that lies beside one.
func isGoMain(f *file) bool {
	parsed := parseGo(f)
	for _, group := range parsed.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && expr.String() == "ignore" {
				return false
			}
		}
	}
	return parsed.Name.Name == "main"
}

func importsOf(files []file) (imports []string) {
	for _, f := range files {
		if f.ext() != ".go" {
			continue
		}
		for _, spec := range parseGo(&f).Imports {
			if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
				imports = append(imports, imported)
			}
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

var includeDirective = regexp.MustCompile(`(?s)#(?:\s|/\*.*?\*/|//[^\n]*)*include(?:\s|/\*.*?\*/|//[^\n]*)*("\w+\.h"|.)`)

// includesOutside names a file of assembly that includes anything but a header
// beside it. That is the one way in which source can make the go command read
// any of the user's files.
func includesOutside(files []file) string {
	if !slices.ContainsFunc(files, func(f file) bool { return f.ext() == ".s" }) {
		return ""
	}
	for _, f := range files {
		if f.ext() != ".s" && f.ext() != ".h" {
			continue
		}
		for _, m := range includeDirective.FindAllSubmatch(f.head(maxBytes), -1) {
			if !bytes.HasSuffix(m[1], []byte(`.h"`)) {
				return f.Name
			}
		}
	}
	return ""
}

// completeGo drops from a Go bot what the go command left in its folder, and
// adds what it imports from a module around it.
func (w *walker) completeGo(o *origin) error {
	mod := findFile(w.files, "go.mod")
	needsVendor := mod != nil && len(ownRequirements(mod.head(maxSource))) > 0
	ownModule := mod != nil
	w.files = slices.DeleteFunc(w.files, func(f file) bool {
		if f.Exec || f.ext() == ".exe" {
			if _, err := buildinfo.ReadFile(f.path); err == nil {
				return true
			}
		}
		return f.Name == "go.work" || f.Name == "go.work.sum" || ownModule && !needsVendor && strings.HasPrefix(f.Name, "vendor/")
	})
	if ownModule {
		return nil
	}
	dir := w.root
	if o.Lone {
		dir = filepath.Dir(dir)
	}
	for root := dir; ; root = filepath.Dir(root) {
		if data := readRegular(filepath.Join(root, "go.mod"), maxSource); data != nil {
			return w.addFromModule(o, root, dir, data)
		}
		if root == filepath.Dir(root) {
			return nil
		}
	}
}

// addFromModule adds the packages of the module at root that the bot in dir
// imports. A bot that needs nothing from the module is the same bot anywhere.
func (w *walker) addFromModule(o *origin, root, dir string, goMod []byte) error {
	module := modfile.ModulePath(goMod)
	own, err := filepath.Rel(root, dir)
	if err != nil {
		return err
	}
	own = filepath.ToSlash(own)
	queue := importsOf(w.files)
	if !slices.ContainsFunc(queue, func(imported string) bool { return needsModule(imported, module) }) {
		return nil
	}
	o.Package, w.root = own, root
	for _, name := range []string{"go.mod", "go.sum"} {
		if info, err := os.Lstat(filepath.Join(root, name)); err == nil && info.Mode().IsRegular() {
			if err := w.add(path.Join(moduleDir, name), filepath.Join(root, name), info); err != nil {
				return err
			}
		}
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		rest, inModule := strings.CutPrefix(queue[0]+"/", module+"/")
		pkg := path.Clean(rest)
		if !inModule || seen[pkg] || sdkcopy.Has(queue[0]) || !o.Lone && within(own, pkg) {
			continue
		}
		seen[pkg] = true
		before := len(w.files)
		if err := w.addPackage(pkg); err != nil {
			return err
		}
		queue = append(queue, importsOf(w.files[before:])...)
	}
	// An embedded folder may hold a package, or be embedded twice.
	slices.SortFunc(w.files, byName)
	w.files = slices.CompactFunc(w.files, func(a, b file) bool { return a.Name == b.Name })
	return nil
}

func needsModule(imported, module string) bool {
	if sdkcopy.Has(imported) {
		return strings.Contains(imported, "/internal/")
	}
	first, _, _ := strings.Cut(imported, "/")
	return strings.Contains(first, ".") || strings.HasPrefix(imported+"/", module+"/")
}

// addPackage adds one package of the surrounding module: its source, and the
// files that it embeds.
func (w *walker) addPackage(pkg string) error {
	dir, err := filepath.EvalSymlinks(filepath.Join(w.root, filepath.FromSlash(pkg)))
	if err != nil || !within(w.root, dir) || !filepath.IsLocal(pkg) {
		return nil // the compiler reports it
	}
	entries, _ := os.ReadDir(dir)
	var patterns []string
	for _, entry := range entries {
		name := entry.Name()
		if ext := path.Ext(name); ext != ".go" && ext != ".s" || isTestOrReadme(name, false) || isClutter(name) {
			continue
		}
		patterns = append(patterns, name)
		for line := range strings.Lines(string(readRegular(filepath.Join(dir, name), maxSource))) {
			if embedded, ok := strings.CutPrefix(strings.TrimSpace(line), "//go:embed "); ok {
				patterns = append(patterns, strings.Fields(embedded)...)
			}
		}
	}
	for _, pattern := range patterns {
		if err := w.addMatches(dir, path.Join(moduleDir, pkg), strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) addMatches(dir, prefix, pattern string) error {
	matches, _ := fs.Glob(os.DirFS(dir), pattern)
	for _, match := range matches {
		name := path.Join(prefix, match)
		source := w.follow(name, filepath.Join(dir, filepath.FromSlash(match)))
		info, err := os.Stat(source)
		switch {
		case err != nil || findFile(w.files, name) != nil:
			continue
		case info.IsDir():
			err = w.walk(source, name)
		case info.Mode().IsRegular():
			err = w.add(name, source, info)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
