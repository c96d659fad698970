package main

import (
	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/analysis/compare"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/sdk"
)

// luck compares variances: the matches needed for a precision are in proportion to them.
func (b *bench) luck() {
	const count = 100_000
	var rules hand.Rules
	dice, judge, sets := match.NewDice("bench", rules, nil), compare.NewJudge(rules), make([]compare.Set, count)
	wins := inProcess([2]sdk.Bot{bots.Guide, bots.LargestGroup}, dice, 0, count, func(set int64, seat uint8, moves []byte) {
		judge.Add(&sets[set], dice, set, moves, seat)
	})
	evidence := compare.NewEvidence(rules)
	for _, set := range sets {
		evidence.Add(set)
	}
	_, perSet := evidence.Adjusted()
	rate := float64(wins) / (2 * count)
	atLeast("guide against largest-group: plain ÷ adjusted", rate*(1-rate)/(2*perSet), 10)
}
