package replay

import (
	"bytes"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// Stored bytes give either an error or a finished match of exactly those moves.
func FuzzStoredReplays(f *testing.F) {
	var plans []*record.Plan
	for i, text := range []string{"standard", "players=3,wins=2,ante=5,roll-limit", "pointy,players=3,rounds=1"} {
		rules, err := sdk.ParseRules(text)
		if err != nil {
			f.Fatal(err)
		}
		names := []string{"a", "b", "c"}[:rules.Players()]
		plan := &record.Plan{Rules: text, Seed: "fuzz", Players: len(names), Seating: []uint16{0, 1, 2}[:len(names)], Sets: 1, Replays: 1}
		for _, name := range names {
			plan.Entrants = append(plan.Entrants, record.Entrant{Name: name})
		}
		plans = append(plans, plan)

		m, err := referee.New(referee.Deal{Rules: rules, Seed: plan.Seed, Names: names})
		for err == nil && !m.Over() {
			err = m.Hold(m.View().Dice.Matching())
		}
		if err != nil {
			f.Fatal(err)
		}
		stored := match.AppendReplay(nil, 1, m.Moves())
		if _, err := rebuild(plan, 1, stored, nil); err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), stored)
		f.Add(uint8(i), stored[:len(stored)-1])
		f.Add(uint8(i), match.AppendReplay(nil, 1, bytes.Repeat([]byte{match.ForfeitMove}, len(names)-1)))
	}
	f.Fuzz(func(t *testing.T, which uint8, stored []byte) {
		m, err := rebuild(plans[int(which)%len(plans)], 1, stored, nil)
		if err != nil {
			return
		}
		moves, _, _ := match.FindReplay(stored, 1)
		if !m.Over() || !slices.Equal(m.Moves(), moves) || len(m.Forfeits) != bytes.Count(moves, []byte{match.ForfeitMove}) {
			t.Errorf("the moves %v became %v, with forfeits %v", moves, m.Moves(), m.Forfeits)
		}
	})
}
