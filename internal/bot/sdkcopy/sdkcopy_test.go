package sdkcopy

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func goList(t *testing.T, dir, format string, packages ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-mod=readonly", "-deps", "-f", format}, packages...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOWORK=off")
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list: %v; source.go and Needs must cover all that the SDK imports", err)
	}
	return strings.Fields(string(out))
}

func TestCopyRequiresJustWhatItImports(t *testing.T) {
	dir := t.TempDir()
	if err := SDK().Write(dir); err != nil {
		t.Fatal(err)
	}
	imported := goList(t, dir, "{{with .Module}}{{.Path}}{{end}}", "./...")
	for _, r := range arenaGoMod().Require {
		got := Needs(r.Mod.Path)
		want := slices.Contains(imported, r.Mod.Path)
		if got != want {
			t.Errorf("Needs(%s) is %v, want %v", r.Mod.Path, got, want)
		}
	}
}

func TestCopyHasEveryPackageForBots(t *testing.T) {
	for _, path := range goList(t, "../../..", "{{.ImportPath}}", "./sdk/...", "./referee", "./bots") {
		if strings.HasPrefix(path, Module+"/") && !Has(path) {
			t.Errorf("source.go does not embed %s", path)
		}
	}
}
