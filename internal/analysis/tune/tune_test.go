package tune

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

// hostOfIdle gives a host, in a folder that has the bot idle.py.
func hostOfIdle(t *testing.T, notice func(string)) *host.Host {
	t.Helper()
	bottest.Need(t, "python3")
	bottest.Tree{"idle.py": bottest.EchoPython}.Enter(t)
	patient := limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}
	h, err := host.New(process.Limits{Workers: 1, PerBot: patient}, notice, nil)
	bottest.Check(t, err)
	t.Cleanup(func() { h.Close() })
	return h
}

func TestATimeTooShortForTheMatchesIsTold(t *testing.T) {
	var notices []string
	h := hostOfIdle(t, func(text string) { notices = append(notices, text) })

	r, err := Run(t.Context(), h, "idle.py:depth=1..9", Options{MaxTime: time.Millisecond, Matches: 1e9})
	bottest.Check(t, err)
	if len(r.Trials) != 1 || r.Why != whySlow {
		t.Errorf("got %+v", r)
	}
	if !strings.Contains(strings.Join(notices, "\n"), "of one candidate's 1,000,000,000 matches") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestAnInterruptedSearchGivesItsBestSoFar(t *testing.T) {
	h := hostOfIdle(t, nil)
	rules, err := hand.ParseRules("pointy,players=1")
	bottest.Check(t, err)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()

	r, err := Run(ctx, h, "idle.py:risk=0..1.0", Options{Rules: rules, MaxTime: time.Hour, Progress: func(float64, string) { interrupt() }})
	bottest.Check(t, err)
	if !r.Interrupted || !r.Exact || len(r.Trials) != 1 || r.Argument != "idle.py:risk=0.5" || r.Points >= 0 {
		t.Errorf("got %+v", r)
	}
}
