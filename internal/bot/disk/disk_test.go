package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
)

func TestWithin(t *testing.T) {
	dir := filepath.FromSlash("/class/ann")
	for path, want := range map[string]bool{
		"/class/ann": true, "/class/ann/bot.py": true, "/class/ann/..hidden": true,
		"/class": false, "/class/anna": false, "/class/ann/../bo": false, "ann": false,
	} {
		if Within(dir, filepath.FromSlash(path)) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func TestIsClutter(t *testing.T) {
	for name, want := range map[string]bool{
		".DS_Store": true, "bot.py~": true, "#bot.py#": true, "bot.pyc": true, "__MACOSX": true, "bot.py:Zone.Identifier": true,
		"bot.py": false, "__init__.py": false, "#1.py": false, "table.db": false,
	} {
		if IsClutter(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestCreateWritesWithinItsRootWhatHeadReads(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	name := filepath.Join("lib", "odds.py")
	if err := Create(root, name, 0, strings.NewReader("import math")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{name: "import", "lib": "", "missing": ""} {
		if got := Head(filepath.Join(dir, path), 6); string(got) != want {
			t.Errorf("%s begins with %q, want %q", path, got, want)
		}
	}
	if err := Create(root, "../beside", 0, strings.NewReader("")); err == nil {
		t.Error("a file was written outside the root")
	}
	damaged := errors.New("the archive is damaged")
	err = Create(root, "half", 0, iotest.ErrReader(damaged))
	if !errors.Is(err, damaged) || errors.As(err, new(*fs.PathError)) {
		t.Errorf("an error of reading came as: %v", err)
	}
}

func TestAFullDiskIsTheMachinesFault(t *testing.T) {
	for cause, want := range map[error]bool{syscall.ENOSPC: true, syscall.ENOENT: false, fs.ErrInvalid: false} {
		if IsMachineFault(&fs.PathError{Op: "write", Path: "bot.py", Err: cause}) != want {
			t.Errorf("%v: want %v", cause, want)
		}
	}
}
