package dicearena_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

// TestOtherSystems checks the types of all our code as macOS and Windows see it. Compiling for
// them would take minutes, nearly all of it in libraries, of which only the declarations matter.
func TestOtherSystems(t *testing.T) {
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	// Most files are the same for both systems, and are parsed once.
	files := token.NewFileSet()
	var parsed sync.Map
	parse := func(_ *token.FileSet, name string, source []byte) (*ast.File, error) {
		if file, ok := parsed.Load(name); ok {
			return file.(*ast.File), nil
		}
		file, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(name, here) {
			keepDeclarations(file)
		}
		parsed.Store(name, file)
		return file, nil
	}
	for _, system := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps,
			Env:  append(append(os.Environ(), "CGO_ENABLED=0"), system...), Fset: files, ParseFile: parse,
		}, "./cmd/...")
		if err != nil {
			t.Fatal(err)
		}
		for p := range packages.Postorder(loaded) {
			_, ours := short(p.PkgPath)
			for _, e := range p.Errors {
				// A library's types have errors now, such as imports that only the bodies used.
				if ours || e.Kind != packages.TypeError {
					t.Errorf("%v: %v", system, e)
				}
			}
		}
	}
}

// keepDeclarations drops what decides no type: the bodies of functions, and the contents of tables of a stated size.
func keepDeclarations(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			node.Body = nil
		case *ast.CompositeLit:
			if !isSizedByContents(node.Type) {
				node.Elts = nil
			}
			return false
		}
		return true
	})
}

func isSizedByContents(kind ast.Expr) bool {
	array, ok := kind.(*ast.ArrayType)
	if !ok {
		return false
	}
	_, ok = array.Len.(*ast.Ellipsis)
	return ok
}
