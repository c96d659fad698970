package referee_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

func parse(t *rapid.T, words ...string) sdk.Rules {
	rules, err := sdk.ParseRules(strings.Join(words, ","))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestRulesHaveOneName(t *testing.T) {
	gametest.Check(t, 100, func(t *rapid.T) {
		words := gametest.Words(t)
		rules := parse(t, words...)
		shuffled := strings.ToUpper(strings.Join(rapid.Permutation(words).Draw(t, "order"), " , "))
		if parse(t, rules.String()) != rules || parse(t, shuffled) != rules {
			t.Fatalf("%v does not come back from its name, or from %q", rules, shuffled)
		}
	})
}

func TestHandsAreTotallyOrdered(t *testing.T) {
	gametest.Check(t, 100, func(t *rapid.T) {
		rules := parse(t, gametest.Words(t)...)
		hands := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) sdk.Hand {
			dice := rapid.SliceOfN(rapid.IntRange(1, 6), 5, 5).Draw(t, "dice")
			return rules.RankAfter(sdk.Dice(dice), rapid.IntRange(1, 3).Draw(t, "rolls"))
		}), 2, 20).Draw(t, "hands")
		slices.SortFunc(hands, func(a, b sdk.Hand) int { return a.Strength() - b.Strength() })
		for i, a := range hands {
			for _, b := range hands[i:] {
				if a.Beats(b) || b.Beats(a) != (b.Strength() > a.Strength()) || !a.Beats(sdk.Hand{}) {
					t.Fatalf("%v and %v are out of order", a, b)
				}
			}
		}
	})
}

func TestAnyMatchFollowsTheRules(t *testing.T) {
	gametest.Check(t, 100, func(t *rapid.T) {
		d := referee.Deal{Rules: parse(t, gametest.Words(t)...), Seed: rapid.String().Draw(t, "seed"), Set: rapid.Int64Range(0, 1e12).Draw(t, "set")}
		m, err := referee.New(d)
		random := sdk.View{Seed: rapid.Uint64().Draw(t, "holds")}.NewRand()
		forfeitOneIn := rapid.SampledFrom([]int{1 << 30, 40, 5}).Draw(t, "forfeitOneIn")
		for moves := 0; err == nil && !m.Over(); moves++ {
			v := m.View()
			if moves > 10_000 || v.RollsLeft < 1 || v.RollsUsed < 1 || v.RollsUsed+v.RollsLeft > 3 || v.Seed >= 1<<53 || !slices.IsSorted(v.Dice[:]) {
				t.Fatalf("move %d has the view %v", moves, v)
			}
			if chips := sum(m.Chips()) + m.Pot(); chips != 0 {
				t.Fatalf("the chips %v and the pot %d sum to %d", m.Chips(), m.Pot(), chips)
			}
			if random.IntN(forfeitOneIn) == 0 {
				err = m.Forfeit()
				continue
			}
			var hold sdk.Hold
			for i := range hold {
				hold[i] = random.IntN(4) > 0
			}
			err = m.Hold(hold)
		}
		if err != nil {
			t.Fatal(err)
		}
		audit(t, m)
		again, err := referee.Replay(d, m.Moves())
		if err != nil || !reflect.DeepEqual(again.Rounds(), m.Rounds()) || again.Winner() != m.Winner() || !slices.Equal(again.Chips(), m.Chips()) {
			t.Fatalf("the replay differs from its match: %v", err)
		}
	})
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// audit works a finished match out again from its dice, as the rulebook reads.
func audit(t *rapid.T, m *referee.Match) {
	rules := m.Rules()
	scores := make([]int, rules.Players())
	chips := make([]int, rules.Players())
	out := map[int]bool{}
	pot := 0
	for _, round := range m.Rounds() {
		if round.RollOff {
			continue
		}
		var best sdk.Hand
		taker := referee.Nobody
		limit := 0
		for _, turn := range round.Turns {
			auditTurn(t, turn, limit, out)
			if turn.Forfeited {
				out[turn.Seat] = true
				continue
			}
			if rules.RollLimit() && limit == 0 {
				limit = len(turn.Steps)
			}
			if turn.Hand.Beats(best) {
				best = turn.Hand
				taker = turn.Seat
			} else if !best.Beats(turn.Hand) {
				taker = referee.Nobody
			}
		}
		abandoned := len(out) >= max(1, rules.Players()-1)
		if abandoned {
			taker = referee.Nobody
		}
		for _, turn := range round.Turns {
			switch {
			case rules.Pointy() && turn.Forfeited:
				scores[turn.Seat] = 0
			case rules.Pointy() && !abandoned:
				scores[turn.Seat] += turn.Hand.Points()
			case turn.Seat == taker:
				scores[taker]++
			}
		}
		for seat := range chips {
			chips[seat] -= rules.Ante()
			pot += rules.Ante()
		}
		if taker != referee.Nobody {
			chips[taker] += pot
			pot = 0
		}
		if round.Winner != taker || !slices.Equal(round.Scores, scores) {
			t.Fatalf("a round has winner %d and scores %v, want %d and %v", round.Winner, round.Scores, taker, scores)
		}
	}
	winner := m.Winner()
	if len(out) == rules.Players() && winner == referee.Nobody {
		return
	}
	chips[winner] += pot
	if out[winner] || !slices.Equal(m.Chips(), chips) || sum(chips) != 0 || m.Pot() != 0 {
		t.Fatalf("winner %d, forfeits %v, chips %v, want %v", winner, out, m.Chips(), chips)
	}
	if len(out) < rules.Players()-1 && (scores[winner] != slices.Max(scores) || !rules.Pointy() && scores[winner] != rules.Wins()) {
		t.Fatalf("seat %d won with the scores %v", winner, scores)
	}
}

func auditTurn(t *rapid.T, turn referee.Turn, limit int, out map[int]bool) {
	if len(turn.Steps) > 3 || limit > 0 && len(turn.Steps) > limit || out[turn.Seat] {
		t.Fatalf("seat %d rolled %d times, with a limit of %d and forfeits %v", turn.Seat, len(turn.Steps), limit, out)
	}
	for i, step := range turn.Steps[1:] {
		before := turn.Steps[i]
		var kept sdk.Dice
		copy(kept[:], before.Dice.Kept(before.Hold))
		for face := 1; face <= 6; face++ {
			if !before.Held || before.Hold == sdk.Stand() || step.Dice.Count(face) < kept.Count(face) {
				t.Fatalf("%v followed keeping %v", step.Dice, kept)
			}
		}
	}
}
