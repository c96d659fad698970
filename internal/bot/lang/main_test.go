package lang_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

type tree = bottest.Tree

// asEntry, before an argument, makes the bot an entry.
const asEntry = "entry "

func resolve(t *testing.T, arg string) manifest.Manifest {
	t.Helper()
	arg, isEntry := strings.CutPrefix(arg, asEntry)
	e, err := intake.Resolve(arg)
	bottest.Check(t, err)
	if isEntry {
		return e.AsEntry()
	}
	return e
}

func prepare(t *testing.T, e manifest.Manifest) process.Program {
	t.Helper()
	p, err := e.Prepare(t.Context(), lang.Options{})
	bottest.Check(t, err)
	return p
}

// refusal is the error with which a bot is not prepared.
func refusal(t *testing.T, arg string, o lang.Options) error {
	t.Helper()
	_, err := resolve(t, arg).Prepare(t.Context(), o)
	return err
}

// printed prepares a bot, runs it confined with no input, and returns what it prints.
func printed(t *testing.T, arg string, o lang.Options) string {
	t.Helper()
	p, err := resolve(t, arg).Prepare(t.Context(), o)
	bottest.Check(t, err)
	r, w, err := os.Pipe()
	bottest.Check(t, err)
	defer r.Close()
	running, err := sandbox.Start(sandbox.Spec{
		Path: p.Path, Args: p.Args, Dir: p.Dir, Env: p.Env, Read: slices.Concat(p.Read, o.Limits.AllowRead),
		Memory: o.Limits.Memory, Stdout: w, Stderr: w,
	})
	w.Close()
	bottest.Check(t, err)
	output, err := io.ReadAll(r)
	bottest.Check(t, err)
	<-running.Done()
	return strings.TrimSpace(string(output))
}

func wantPrinted(t *testing.T, arg string, o lang.Options, want string) {
	t.Helper()
	if got := printed(t, arg, o); got != want {
		t.Errorf("%s printed %q, want %q", arg, got, want)
	}
}

func needConfinement(t *testing.T) {
	t.Helper()
	if _, err := sandbox.Check(sandbox.Require); err != nil {
		t.Skip(err)
	}
}

func memory(mib int64) lang.Options {
	return lang.Options{Limits: process.Limits{PerBot: limit.PerBot{Memory: mib << 20}}}
}

func abs(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	bottest.Check(t, err)
	return path
}

// idleProgram is machine code that succeeds, whatever its arguments.
func idleProgram(t *testing.T) string {
	t.Helper()
	bottest.Need(t, "true")
	path, _ := exec.LookPath("true")
	program, err := os.ReadFile(path)
	bottest.Check(t, err)
	return string(program)
}

// A folder holds the bots of a test that runs beside others, and so cannot enter it.
type folder string

// inParallel writes files in a new folder, and lets the test run beside others.
func inParallel(t *testing.T, files tree) folder {
	t.Helper()
	t.Parallel()
	f := folder(t.TempDir())
	f.write(t, files)
	return f
}

func (f folder) write(t *testing.T, files tree) {
	t.Helper()
	files.Under(string(f)).Write(t)
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }
