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
			expr, err := constraint.Parse(comment.Text)
			if err == nil && expr.String() == "ignore" {
				return false
			}
		}
	}
	return parsed.Name.Name == "main"
}

// importsOf lists, in order, the packages that any of the files imports.
func importsOf(files []snapshot.File) (imports []string) {
	for _, f := range files {
		if f.Ext() != ".go" {
			continue
		}
		for _, spec := range parseGo(&f).Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			if err == nil {
				imports = append(imports, imported)
			}
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

var standardInclude = regexp.MustCompile(`#include "(textflag|funcdata|go_asm)\.h"`)

// assemblyNamesAFile reports whether a file of assembly, or a header, may include more
// than Go's own headers. It errs towards true.
func assemblyNamesAFile(f snapshot.File) bool {
	if f.Ext() != ".s" && f.Ext() != ".h" {
		return false
	}
	rest := standardInclude.ReplaceAll(f.Head(snapshot.MaxSource), nil)
	return f.Size > snapshot.MaxSource || bytes.Contains(rest, []byte("include"))
}
