package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dicearena/dicearena/internal/dev/dirtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dicearena": main})
}

// TestScripts runs the program as users do. The scripts share one cache of
// built bots, and Go's own caches. "exits N PROGRAM ARG..." checks an exit status.
func TestScripts(t *testing.T) {
	cache, release := dirtest.Lease("cache")
	t.Cleanup(release)
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(names)] {
				env.Setenv(names[i], value)
			}
			env.Setenv("DICEARENA_CACHE", cache)
			env.Setenv("PYENV_ROOT", os.Getenv("PYENV_ROOT"))
			env.Setenv("HOME", env.WorkDir+"/.home")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		status = err.Error()
	}
	if status != "exit status "+args[0] {
		ts.Fatalf("got %s, want exit status %s", status, args[0])
	}
}
