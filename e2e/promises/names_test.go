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

// hasUpgradeStep reports whether the changelog quotes a name.
func hasUpgradeStep(t *testing.T, name string) bool {
	t.Helper()
	return strings.Contains(string(read(t, "../../CHANGELOG.md")), "`"+name+"`")
}

// checkList wants each name in a file to be there still, or to have its upgrade step, and
// nothing public that the file lacks. nameOf gives the name in a line, as users know it.
func checkList(t *testing.T, file string, current []string, nameOf func(line string) string) {
	t.Helper()
	listed := strings.Split(strings.TrimSpace(string(read(t, file))), "\n")
	kept := true
	for _, line := range listed {
		if !slices.Contains(current, line) && !hasUpgradeStep(t, nameOf(line)) {
			kept = false
			t.Errorf("%s is gone or changed; keep it, or say in CHANGELOG.md what users of `%s` must do", line, nameOf(line))
		}
	}
	for _, line := range current {
		if !*add && !slices.Contains(listed, line) {
			t.Errorf("users would come to rely on this; hide it, or run with -add: %s", line)
		}
	}
	if *add && kept {
		slices.Sort(current)
		text := strings.Join(slices.Compact(current), "\n") + "\n"
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// loadPublic gives the packages that other modules can import, with their types.
func loadPublic(t *testing.T) []*packages.Package {
	load := func(mode packages.LoadMode, patterns ...string) []*packages.Package {
		loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: "../.."}, patterns...)
		if err != nil || packages.PrintErrors(loaded) > 0 {
			t.Fatal("the packages do not load: ", err)
		}
		return loaded
	}
	var public []string
	for _, p := range load(packages.NeedName, "./...") {
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	return load(packages.NeedName|packages.NeedTypes, public...)
}

func TestPublicGoNames(t *testing.T) {
	t.Parallel()
	var names []string
	for _, p := range loadPublic(t) {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				names = append(names, describe(t, object)...)
			}
		}
	}
	checkList(t, "testdata/api.txt", names, func(line string) string { return strings.Fields(line)[0] })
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
	t.Parallel()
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
	checkList(t, "testdata/flags.txt", names, func(line string) string { return strings.TrimPrefix(line, "dicearena ") })
}
