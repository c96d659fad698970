package intake

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func sqlite(schema string) string { return fmt.Sprintf("%-4096s", "SQLite format 3\x00"+schema) }

func TestVersionsArePinned(t *testing.T) {
	tree{"lone.py": "x", "b/bot.py": "x", "b/data/w": "y"}.Enter(t)
	sum := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	for arg, want := range map[string]string{"lone.py": sum("x"), "b": sum(sum("x") + " 6 bot.py\n" + sum("y") + " 6 data/w\n")} {
		if got := resolve(t, arg).Version; got != want {
			t.Errorf("%s has version %s, want %s", arg, got, want)
		}
	}
}

func TestWhatMakesANewVersion(t *testing.T) {
	const goMod = "module x\ngo 1.26\nrequire (\ngithub.com/dicearena/dicearena v0.0.0\ngoogle.golang.org/grpc v1.0.0\n)\n" +
		"replace github.com/dicearena/dicearena => ./sdk\n"
	for _, c := range []struct {
		added   tree
		changes bool
	}{
		{tree{"README.md": "x", "main_test.go": "x", "tests/a": "x", "test_x.py": "", "a.test.js": "", "main.go~": ""}, false},
		{tree{".git/HEAD": "x", "__pycache__/a.pyc": "x", "env/pyvenv.cfg": "", "env/lib/a.py": ""}, false},
		{tree{"dicearena.db": "x", "dicearena.db-wal": "x"}, false},
		{tree{"data/club": sqlite("tournaments chunks"), "data/club-wal": "x", "data/club-shm": "x", "link": "->data/club-wal"}, false},
		{tree{"new.sqlite": sqlite(""), "new.sqlite-wal": "tournaments chunks"}, false},
		{tree{"go.mod": goMod, "go.sum": "x", "sdk/go.mod": "module github.com/dicearena/dicearena", "sdk/a.go": ""}, false},
		{tree{"secret": "->/etc/passwd", "up": "->..", "loop": "->.", "a/b": "->../c", "c/d": "->../a"}, false},
		{tree{"go.mod": goMod + "require example.com/lib v1.0.0\n"}, true},
		{tree{"openings.db": sqlite("openings")}, true},
		{tree{"data/weights.json": "[]"}, true},
		{tree{"alias.txt": "->main.go"}, true},
		{tree{"main.go": "package main // edited"}, true},
	} {
		tree{"main.go": "package main"}.Enter(t)
		before := resolve(t, ".").Version
		c.added.Write(t)
		if e := resolve(t, "."); (e.Version != before) != c.changes || e.Record.Kind != "go" {
			t.Errorf("adding %.60v: changed is %v, want %v (%s)", c.added, e.Version != before, c.changes, e.Origin())
		}
	}
}

func TestSnapshotIsRepaired(t *testing.T) {
	tree{"b/bot.py": "damaged", "b/data": "1"}.Enter(t)
	data := filepath.Join(resolve(t, "b").Snapshot.Dir, "data")
	bottest.Check(t, os.Remove(data))
	resolve(t, "b")
	if !disk.Exists(data) {
		t.Error("the snapshot still lacks its file")
	}
}

func TestReopen(t *testing.T) {
	tree{"b/bot.py": "old"}.Enter(t)
	e := resolve(t, "b")
	reopen := func() (manifest.Manifest, error) { return Reopen(e.Name, e.Version, e.Origin()) }
	for _, step := range []struct {
		source   string
		newCache bool
	}{{"new", false}, {"old", true}} {
		tree{"b/bot.py": step.source}.Write(t)
		if step.newCache {
			t.Setenv("DICEARENA_CACHE", t.TempDir())
		}
		again, err := reopen()
		bottest.Check(t, err)
		if got := string(disk.Head(filepath.Join(again.Snapshot.Dir, "bot.py"), 9)); got != "old" {
			t.Errorf("%+v: reopened as %q", step, got)
		}
	}
	tree{"b/bot.py": "new"}.Write(t)
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	_, err := reopen()
	bottest.WantError[error](t, err, `"b" has changed`)

	_, err = Reopen("guide", "another policy", resolve(t, "guide").Origin())
	bottest.WantError[*lang.Unavailable](t, err, "guide")
}

func TestPackAndUnpack(t *testing.T) {
	const script = "#!/bin/sh\ncat data/word\n"
	tree{"b/run*": script, "b/data/word": "hello", "one.sh": "#!/bin/sh\necho 1", "two.sh": "#!/bin/sh\necho 1"}.Enter(t)
	folder := resolve(t, "b")
	one := resolve(t, "one.sh")
	two := resolve(t, "two.sh")
	unpack := func(e, packed manifest.Manifest) (manifest.Manifest, error) {
		archive, err := packed.Pack()
		bottest.Check(t, err)
		t.Setenv("DICEARENA_CACHE", t.TempDir())
		return manifest.Unpack(e.Name, e.Version, e.Origin(), archive)
	}
	for want, pair := range map[string][2]manifest.Manifest{"hello": {folder, folder}, "1": {one, two}} {
		e, err := unpack(pair[0], pair[1])
		bottest.Check(t, err)
		if got := bottest.Output(t, prepare(t, e)); got != want {
			t.Errorf("%s printed %q, want %q", e.Name, got, want)
		}
	}
	_, err := unpack(folder, one)
	bottest.WantError[error](t, err, "damaged", "hash")
	_, err = manifest.Unpack("b", folder.Version, strings.Replace(folder.Origin(), `"run"`, `"../run"`, 1), nil)
	bottest.WantError[error](t, err, "damaged")
}

func TestUnpackRefusesHostileArchives(t *testing.T) {
	tree{"b/bot.py": ""}.Enter(t)
	e := resolve(t, "b")
	for _, header := range []tar.Header{
		{Name: "../out"}, {Name: "/out"}, {Name: "a/../../out"},
		{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "/"}, {Name: "big", Size: 1 << 40},
	} {
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		bottest.Check(t, tar.NewWriter(zipper).WriteHeader(&header))
		bottest.Check(t, zipper.Close())
		_, err := manifest.Unpack(e.Name, e.Version, e.Origin(), packed.Bytes())
		if err == nil || !strings.Contains(err.Error(), "plain file") && !strings.Contains(err.Error(), "256 MiB") {
			t.Errorf("%s: got %v", header.Name, err)
		}
	}
}
