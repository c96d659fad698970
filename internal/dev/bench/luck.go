package main

import (
	"encoding/json"
	"fmt"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/sdk"
)

// luck compares variances: the matches needed for a precision are in proportion to them.
func (b *bench) luck() {
	const count = 100_000
	var rules hand.Rules
	dice := match.NewDice("bench", rules, nil)
	judge := duel.NewJudge(rules)
	evidence := duel.NewEvidence(rules)
	var results duel.Set
	wins := inProcess([2]sdk.Bot{bots.Guide, bots.LargestGroup}, dice, 0, count, func(set int64, seat uint8, moves []byte) {
		results[seat] = judge.Result(duel.Match{Dice: dice, Set: set, Moves: moves, Seat: seat})
		if seat == 1 {
			evidence.Add(&results)
		}
	})
	rate := float64(wins) / (2 * count)
	atLeast("guide against largest-group: plain ÷ adjusted", rate*(1-rate)/(2*evidence.Variance()), 10)

	seed := 0
	under("the same under wins=3: median matches of compare", medians(101, func() float64 {
		seed++
		var c struct{ Matches float64 }
		check(json.Unmarshal(b.command(0, "compare", "guide", "largest-group", "--rules", "wins=3", "--seed", fmt.Sprint(seed), "--format", "json").output, &c))
		return c.Matches
	})[0], 28_000)
}
