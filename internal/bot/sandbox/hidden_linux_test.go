package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/live"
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

func TestEveryArenaOnPathIsHiddenHoweverDeep(t *testing.T) {
	caps := fullCapabilities(t)
	share := t.TempDir()
	folders := []string{filepath.Join(share, "course/2026/tools"), filepath.Join(share, "course/2025/tools")}
	for _, dir := range folders {
		must(t, os.MkdirAll(dir, 0o755))
		must(t, os.WriteFile(filepath.Join(dir, "dicearena"), []byte("solver\n"), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, "notes"), []byte("notes\n"), 0o644))
	}
	t.Setenv("PATH", strings.Join(folders, ":"))
	arenas.Lock()
	arenas.since = time.Time{}
	arenas.Unlock()

	spec := shell("cat " + share + "/*/*/tools/* 2>/dev/null")
	spec.Read = []string{share}
	if got := begin(t, caps, spec).rest(); got != "notes\nnotes" {
		t.Errorf("it read %q", got)
	}
}

func TestTheArenasOwnFilesStayHiddenInAGrantedFolder(t *testing.T) {
	caps := fullCapabilities(t)
	home, err := os.MkdirTemp("/tmp", "home") // short enough for a scratch folder
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	for _, name := range []string{"notes", "spring.db", "spring.db-wal", "cache/rival/bot.py", "cache/own/bot.py"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(home, name), []byte(name+"\n"), 0o644))
	}
	t.Setenv("TMPDIR", home)
	t.Setenv("DICEARENA_CACHE", filepath.Join(home, "cache"))
	defer live.Add(filepath.Join(home, "spring.db"))()
	begin(t, caps, shell(`echo rival >note; echo ready; sleep 600`)).line()

	spec := shell(`cd "$HOME/.."; cat notes spring.db spring.db-wal cache/*/bot.py dicearena-*/note 2>/dev/null`)
	spec.Read = []string{home, filepath.Join(home, "cache/own")}
	if got := begin(t, caps, spec).rest(); got != "notes\ncache/own/bot.py" {
		t.Errorf("it read %q", got)
	}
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
