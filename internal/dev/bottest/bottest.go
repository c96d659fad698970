// Package bottest writes and runs bots for the tests of the packages that prepare them.
package bottest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/dirtest"
)

// Main runs tests with one cache of their own, so that the SDK is compiled once.
func Main(m *testing.M) {
	dir, release := dirtest.Lease("cache")
	defer release()
	os.Setenv("DICEARENA_CACHE", dir)
	m.Run()
}

// EchoPython is a bot that holds nothing.
const EchoPython = "import sys\nfor line in sys.stdin:\n    print('[]', flush=True)\n"

// A Tree is files by path. A path that ends in * is executable, and content
// that starts with -> is a link.
type Tree map[string]string

// Enter writes the tree into a new folder, and makes that the current one.
func (files Tree) Enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	files.Write(t)
}

// Write writes the tree into the current folder.
func (files Tree) Write(t *testing.T) {
	t.Helper()
	for name, content := range files {
		name, executable := strings.CutSuffix(name, "*")
		mode := os.FileMode(0o644)
		if executable {
			mode = 0o755
		}
		Check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(content, "->"); ok {
			Check(t, os.Symlink(target, name))
		} else {
			Check(t, os.WriteFile(name, []byte(content), mode))
		}
	}
}

// Check ends the test at an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Output runs a program, unconfined, on one line of input.
func Output(t *testing.T, p process.Program) string {
	t.Helper()
	cmd := &exec.Cmd{
		Path:  p.Path,
		Args:  slices.Concat(p.Args, p.Options),
		Dir:   p.Dir,
		Env:   append([]string{}, p.Env...),
		Stdin: strings.NewReader("{}\n"),
	}
	out, _ := cmd.CombinedOutput() // an SDK bot run by hand fails
	return strings.TrimSpace(string(out))
}

// WantError wants an error of type E that says all the parts.
func WantError[E error](t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok {
		t.Fatalf("got error %v (%[1]T), want a %T", err, *new(E))
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q does not say %q", err, part)
		}
	}
}

// Need skips the test if a program is not installed.
func Need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}
