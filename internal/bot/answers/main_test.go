package answers

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// patient has limits that no machine is too slow for.
var patient = process.Limits{PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Hour}}

func newHost(t *testing.T, limits process.Limits) *host.Host {
	t.Helper()
	bottest.Need(t, "python3")
	h := must(host.New(limits, nil, nil))
	t.Cleanup(h.Close)
	return h
}

// script writes a Python bot that keeps what is paired, unless a statement changes that.
func script(t *testing.T, statement string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bot.py")
	bottest.Check(t, os.WriteFile(path, fmt.Appendf(nil, `# %s
import json, os, random, sys, zlib
calls = 0
for line in sys.stdin:
    v = json.loads(line)
    dice, calls = v["dice"], calls + 1
    keep = [face for face in dice if dice.count(face) > 1]
    %s
    print(json.dumps(keep), flush=True)
`, t.Name(), statement), 0o644))
	return path
}

func prepared(h *host.Host, arg, rules string) *host.Bot {
	return must(h.Prepare(context.Background(), must(intake.Resolve(arg)), gametest.Parse(rules), h.Limits))
}

// play plays a bot against built-ins, from its table unless that is nil, and counts its strikes.
func play(bot *host.Bot, table *Table, seed string, sets int64) (record.Chunk, int64, error) {
	rules := bot.Spec.Rules
	strikes := host.Allow(1 << 30)
	c := bot.Borrow(strikes)
	defer c.Return()
	chunk := batch.Chunk{Key: record.Key{Sets: sets}, Dice: match.NewDice(seed, rules, nil), Bots: []batch.Answerer{c}, Replays: 1 << 30}
	if table != nil {
		chunk.Bots[0] = table.Through(c)
	}
	for seat := 1; seat < rules.Players(); seat++ {
		rival := prepared(must(host.New(patient, nil, nil)), []string{"guide", "largest-group", "reference"}[seat%3], rules.String())
		chunk.Bots = append(chunk.Bots, OfBuiltin(rival).Through(rival.Borrow(nil)))
	}
	for i := range chunk.Bots {
		chunk.Entrants = append(chunk.Entrants, i)
	}
	results, err := batch.New(rules).Play(context.Background(), []batch.Chunk{chunk})
	if err != nil {
		return record.Chunk{}, 0, err
	}
	return results[0], strikes.Count.Load(), nil
}
