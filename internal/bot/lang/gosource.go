package lang

import (
	"bytes"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func parseGo(f *snapshot.File) *ast.File {
	// After an error the result holds what came before it.
	parsed, _ := parser.ParseFile(token.NewFileSet(), f.Name, f.Head(1<<20), parser.ImportsOnly|parser.ParseComments)
	if parsed == nil {
		return &ast.File{Name: new(ast.Ident)}
	}
	return parsed
}

// isGoMain reports whether a file is part of a main package, and not a tool
// that lies beside one.
func isGoMain(f *snapshot.File) bool {
	if f.Ext() != ".go" {
		return false
	}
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

func importsOf(files []snapshot.File) (imports []string) {
	for _, f := range files {
		if f.Ext() != ".go" {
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
func includesOutside(files []snapshot.File) string {
	if !slices.ContainsFunc(files, func(f snapshot.File) bool { return f.Ext() == ".s" }) {
		return ""
	}
	for _, f := range files {
		if f.Ext() != ".s" && f.Ext() != ".h" {
			continue
		}
		for _, m := range includeDirective.FindAllSubmatch(f.Head(f.Size), -1) {
			if !bytes.HasSuffix(m[1], []byte(`.h"`)) {
				return f.Name
			}
		}
	}
	return ""
}
