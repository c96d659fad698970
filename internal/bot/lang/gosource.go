package lang

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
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
