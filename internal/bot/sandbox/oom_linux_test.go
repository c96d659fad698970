package sandbox

import (
	"errors"
	"os"
	"testing"
)

func TestAKillForMemoryIsTheMachinesFailure(t *testing.T) {
	t.Parallel()
	const rose, stood = -1, 1 << 62 // counts at the start, which any real count is above and below
	for name, c := range map[string]struct {
		script string
		build  bool
		count  int64
		want   error
	}{
		"the program is killed":    {script: "kill -KILL $$", count: rose, want: errNoMemory},
		"its child is killed":      {script: "exit 137", count: rose, want: errNoMemory},
		"a compiler's step fails":  {script: "exit 1", build: true, count: rose, want: errNoMemory},
		"a build succeeds":         {script: "exit 0", build: true, count: rose},
		"it fails in another way":  {script: "exit 1", count: rose},
		"it kills itself":          {script: "kill -KILL $$", count: stood},
		"the arena kills it later": {count: rose},
	} {
		input, feed, err := os.Pipe()
		must(t, err)
		spec := shell("read -r line; " + c.script)
		spec.Stdin = input
		if c.build {
			spec.Write = []string{t.TempDir()}
		}
		p, err := Start(spec)
		must(t, err)
		p.mu.Lock()
		p.group.oomKills = c.count
		p.mu.Unlock()
		if c.script == "" {
			p.Kill()
		}
		must(t, errors.Join(feed.Close(), input.Close()))
		<-p.Done()
		if got := p.MachineFailure(); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
