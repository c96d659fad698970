package authoring

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

func TestTheMachinesFailureIsNotStored(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("needy/go.mod", "module needy\nrequire example.com/never/fetched v1.0.0\n")
	u.Write("needy/main.go", "package main\nimport _ \"example.com/never/fetched\"\nfunc main() {}\n")
	u.Write("exotic", "#!/usr/bin/env no-such-interpreter\n")
	u.Env = append(u.Env, "GOPROXY=off")
	for want, args := range map[string][]string{
		"cannot be downloaded": {"needy"},
		"not installed":        {"exotic"},
		"raise --memory":       {"guide", "--memory", "8MiB"},
	} {
		if r := u.Run(append([]string{"run", "stand", "--matches", "2"}, args...)...).Expect(1); !strings.Contains(r.Stderr, want) {
			t.Errorf("%s: the message does not say %q:\n%s", args, want, r.Stderr)
		}
	}
	if r := u.Run("show", "1"); r.Status == 0 {
		t.Errorf("a tournament was stored:\n%s", r.Stdout)
	}
}

func TestConfinementIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	if _, err := sandbox.Check(sandbox.Require); err != nil {
		t.Skip(err)
	}
	u := newUser(t, "python3")
	u.Write("table", "")
	read := "open('" + u.Dir + "/table')"
	u.Write("early.py", read)
	u.Write("late.py", "import dicearena\ndicearena.serve(lambda view: "+read+")\n")
	for _, bot := range []string{"early.py", "late.py"} {
		r := u.Run("advise", "23455", "--bot", bot, "--start-time", "1m").Expect(1)
		if !strings.Contains(r.Stderr, "confined") || !strings.Contains(r.Stderr, "--allow-read") {
			t.Errorf("%s failed with:\n%s", bot, r.Stderr)
		}
	}
}
