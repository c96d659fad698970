package source

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/process"
)

// The tests share one cache, so that the SDK is compiled once.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "entrant")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv("DICEARENA_CACHE", dir)
	m.Run()
}

const echoPython = "import sys\nfor line in sys.stdin:\n    print('[]', flush=True)\n"

// A tree is files by path. A path that ends in * is executable, and content
// that starts with -> is a link.
type tree map[string]string

// enter writes the tree into a new folder, and makes that the current one.
func (files tree) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	files.write(t)
}

func (files tree) write(t *testing.T) {
	t.Helper()
	for name, content := range files {
		name, executable := strings.CutSuffix(name, "*")
		mode := os.FileMode(0o644)
		if executable {
			mode = 0o755
		}
		check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(content, "->"); ok {
			check(t, os.Symlink(target, name))
		} else {
			check(t, os.WriteFile(name, []byte(content), mode))
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resolve(t *testing.T, arg string) Entrant {
	t.Helper()
	e, err := Resolve(arg)
	check(t, err)
	return e
}

func prepare(t *testing.T, e Entrant) process.Program {
	t.Helper()
	p, err := e.Prepare(t.Context(), nil)
	check(t, err)
	return p
}

// output runs a program, unconfined, on one line of input.
func output(t *testing.T, p process.Program) string {
	t.Helper()
	cmd := &exec.Cmd{Path: p.Path, Args: p.Args, Dir: p.Dir, Env: append([]string{}, p.Env...), Stdin: strings.NewReader("{}\n")}
	out, _ := cmd.CombinedOutput() // an SDK bot run by hand fails
	return strings.TrimSpace(string(out))
}

func wantError[E error](t *testing.T, err error, parts ...string) {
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

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}
