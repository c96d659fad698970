package dicearena_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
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
	parse := func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution)
		for i := 0; err == nil && !strings.HasPrefix(name, here) && i < len(file.Decls); i++ {
			if f, ok := file.Decls[i].(*ast.FuncDecl); ok {
				f.Body = nil
			}
		}
		return file, err
	}
	for _, system := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps,
			Env:  append(append(os.Environ(), "CGO_ENABLED=0"), system...), ParseFile: parse,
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
