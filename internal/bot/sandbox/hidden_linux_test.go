package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAnInstalledArenaIsHidden(t *testing.T) {
	t.Parallel()
	prefix := t.TempDir()
	write := func(name string) string {
		path := filepath.Join(prefix, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte("#!/bin/sh\n"), 0o755))
		return path
	}
	link := func(name, target string) string {
		path := filepath.Join(prefix, name)
		must(t, os.Symlink(target, path))
		return path
	}
	hidden := []string{
		write("bin/dicearena"),
		link("bin/alias", "dicearena"),
		write("lib/python3.12/site-packages/dicearena/bin/dicearena"),
		write("share/tools/release-2"),
		link("share/dicearena", "tools/release-2"),
		testBinary(t),
	}
	readable := []string{
		write("bin/python"),
		link("bin/python3", "python"),
		write("lib/python3.12/site-packages/dicearena/__init__.py"),
		write("own/dicearena"),
	}
	script := `for file; do if cat "$file" || "$file" -test.list=none; then echo "$file" >&3; fi; done 3>&1 >/dev/null 2>&1`
	spec := shell(script)
	spec.Args = slices.Concat(spec.Args, []string{"sh"}, hidden, readable)
	spec.Dir = filepath.Join(prefix, "own")
	spec.Read = []string{prefix, spec.Dir, filepath.Dir(testBinary(t))}
	onEachSystem(t, func(t *testing.T, caps capabilities) {
		if got := begin(t, caps, spec).rest(); got != strings.Join(readable, "\n") {
			t.Errorf("it can read or start:\n%s", got)
		}
	})
}

func TestAProgramHasAnAccountAndSeesNoOther(t *testing.T) {
	t.Parallel()
	caps := fullCapabilities(t)
	mounts := exec.Command("unshare", "--mount", "true")
	if caps.counting == byNamespace {
		mounts = exec.Command("unshare", "--map-root-user", "--mount", "true")
	}
	if caps.counting == withUser || mounts.Run() != nil {
		t.Skip("this system allows no mounts")
	}
	before, err := os.ReadFile("/etc/passwd")
	must(t, err)
	got := begin(t, caps, shell(`id -un; id -gn; wc -l </etc/passwd`)).rest()
	if got != "bot\nbot\n1" {
		t.Errorf("got %q", got)
	}
	if after, _ := os.ReadFile("/etc/passwd"); string(after) != string(before) {
		t.Errorf("the system's users are now %q", after)
	}
}

func TestMediaTypesCanBeRead(t *testing.T) {
	t.Parallel()
	table, err := os.Stat("/etc/mime.types")
	if err != nil {
		t.Skip(err)
	}
	if got := begin(t, fullCapabilities(t), shell(`wc -c </etc/mime.types`)).rest(); got != fmt.Sprint(table.Size()) {
		t.Errorf("got %q", got)
	}
}
