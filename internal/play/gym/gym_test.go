package gym

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
)

// A steadyRival makes the same move in every position.
type steadyRival uint8

func (r steadyRival) Ask(_ context.Context, batch *process.Batch) error {
	batch.Holds = slices.Repeat([]uint8{uint8(r)}, batch.Len())
	return nil
}

func newGym(t *testing.T, asked settings) *gym {
	t.Helper()
	g, _, err := asked.parse()
	if err != nil {
		t.Fatal(err)
	}
	if g.referee.Rules.Players() > 1 {
		g.rival = steadyRival(hand.Stand)
	}
	if err := g.reset(t.Context(), "1"); err != nil {
		t.Fatal(err)
	}
	return g
}

// An outcome is the first match of one place: how it ended, and all that was paid for it.
type outcome struct {
	episode
	paid int
}

// standToTheEnd plays the first match of each place, reading rewards and ends as the learner does.
func standToTheEnd(t *testing.T, g *gym) []outcome {
	t.Helper()
	count := len(g.episodes)
	outcomes := make([]outcome, count)
	for open := count; open > 0; {
		if err := g.step(t.Context(), slices.Repeat([]byte{hand.Stand}, count)); err != nil {
			t.Fatal(err)
		}
		data := g.report(nil)
		rewards := data[len(data)-3*count:]
		ends := data[len(data)-count:]
		for i := range outcomes {
			if outcomes[i].ended() {
				continue
			}
			outcomes[i].paid += int(int16(binary.LittleEndian.Uint16(rewards[2*i:])))
			if ends[i] == 1 {
				outcomes[i].episode = g.episodes[i]
				open--
			}
		}
	}
	return outcomes
}

func TestRewardsAddUpToTheResult(t *testing.T) {
	lead := func(o outcome) int {
		return int(o.state.Seats[o.seat].Score) - int(o.state.Seats[1-o.seat].Score)
	}
	sign := func(o outcome) int { return max(-1, min(1, lead(o))) }
	points := func(o outcome) int { return int(o.state.Seats[0].Score) }
	for _, c := range []struct {
		rules, reward string
		want          func(outcome) int
	}{
		{"standard", "match", sign},
		{"standard", "round", lead},
		{"roll-limit,wins=1", "match", sign}, // the second seat never decides
		{"pointy,players=1", "match", points},
		{"pointy,players=1", "round", points},
	} {
		g := newGym(t, settings{Matches: 50, Rules: c.rules, Reward: c.reward})
		for i, o := range standToTheEnd(t, g) {
			if o.paid != c.want(o) {
				t.Errorf("%s by %s: match %d paid %d, want %d", c.rules, c.reward, i, o.paid, c.want(o))
			}
		}
	}
}

func TestAPlacesDiceDoNotDependOnTheOthers(t *testing.T) {
	few := standToTheEnd(t, newGym(t, settings{Matches: 3}))
	many := standToTheEnd(t, newGym(t, settings{Matches: 40}))
	if !slices.Equal(few, many[:3]) {
		t.Errorf("three places alone give %v, and among forty %v", few, many[:3])
	}
	for seat := range uint8(2) {
		if !slices.ContainsFunc(many, func(o outcome) bool { return o.seat == seat }) {
			t.Errorf("the learner never has seat %d", seat)
		}
	}
}
