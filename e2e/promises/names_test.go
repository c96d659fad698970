package promises

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/dicearena/dicearena/internal/dev/clitest"
)

var add = flag.Bool("add", false, "add new names to the lists of promises")

func TestMain(m *testing.M) { clitest.Main(m) }

// checkList wants every promise kept, and nothing public that is not promised.
func checkList(t *testing.T, file string, current []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' })
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	for _, line := range current {
		if slices.Contains(promised, line) {
			continue
		}
		promised = append(promised, line)
		if !*add {
			t.Errorf("this would be a promise for ever; hide it, or run with -add: %s", line)
		}
	}
	slices.Sort(promised)
	if *add {
		if err := os.WriteFile(file, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPublicGoNames(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: "../.."}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load: ", err)
	}
	var names []string
	for _, p := range loaded {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				names = append(names, describe(t, object)...)
			}
		}
	}
	checkList(t, "testdata/api.txt", names)
}

func describe(t *testing.T, object types.Object) []string {
	qualify := func(p *types.Package) string {
		if strings.Contains(p.Path(), "/internal/") {
			t.Errorf("%s shows a type of %s", object.Name(), p.Path())
		}
		return p.Name()
	}
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s %s = %s", name, types.TypeString(object.Type(), qualify), object.Val())}
	case *types.TypeName:
	default:
		return []string{name + " " + typeText(object.Type(), qualify)}
	}
	lines := []string{name + " struct"}
	if fields, ok := object.Type().Underlying().(*types.Struct); !ok {
		lines[0] = name + " type " + typeText(object.Type().Underlying(), qualify)
	} else {
		for i := range fields.NumFields() {
			if f := fields.Field(i); f.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, f.Name(), typeText(f.Type(), qualify), fields.Tag(i))))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+typeText(method.Type(), qualify))
		}
	}
	return lines
}

// typeText leaves out the names of parameters, which no caller depends on.
func typeText(of types.Type, qualify types.Qualifier) string {
	if f, ok := of.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var list []*types.Var
			for v := range tuple.Variables() {
				list = append(list, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(list...)
		}
		of = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(of, qualify)
}

func TestCommandsAndFlags(t *testing.T) {
	user := clitest.NewUser(t)
	var names []string
	var visit func(path ...string)
	visit = func(path ...string) {
		command := strings.Join(append([]string{"dicearena"}, path...), " ")
		names = append(names, command)
		_, usage, _ := strings.Cut(user.Run(append(path, "--help")...).Expect(0).Stdout, "Usage:")
		commands, flags, _ := strings.Cut(usage, "\nFlags:")
		for _, found := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`).FindAllStringSubmatch(flags, -1) {
			if found[1] != "--help" {
				names = append(names, command+" "+found[1])
			}
		}
		for _, found := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(commands, -1) {
			if found[1] != "help" {
				visit(append(slices.Clone(path), found[1])...)
			}
		}
	}
	visit()
	checkList(t, "testdata/flags.txt", names)
}
