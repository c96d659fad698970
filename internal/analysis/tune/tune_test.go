package tune

import (
	"context"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func TestAnInterruptedSearchGivesItsBestSoFar(t *testing.T) {
	bottest.Need(t, "python3")
	bottest.Tree{"idle.py": bottest.EchoPython}.Enter(t)
	h, err := host.New(process.Limits{Workers: 1, PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}, nil, nil)
	bottest.Check(t, err)
	defer h.Close()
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
