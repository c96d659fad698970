package coach

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/wire"
)

// A Measure is what the values of holds count.
type Measure string

// The measures.
const (
	RoundChance Measure = "round"  // Dice Poker: the chance to take the round, draws replayed
	MatchChance Measure = "match"  // two-player Pointy: the chance to win the match
	TurnPoints  Measure = "points" // other Pointy: the turn's mean points
)

func measureOf(rules hand.Rules) Measure {
	return [...]Measure{hand.TakeRound: RoundChance, hand.WinMatch: MatchChance, hand.MostPoints: TurnPoints}[rules.Aim()]
}

// A Position sums up a view, for reports.
type Position struct {
	Dice      []int `json:"dice"`
	RollsLeft int   `json:"rolls_left"`
	// ToBeat is the best hand of the earlier seats, and nil in the first.
	ToBeat []int `json:"to_beat"`
	// RivalRolls is the rolls that ToBeat took.
	RivalRolls int `json:"rival_rolls"`
	// Seat counts from 0.
	Seat  int `json:"seat"`
	Round int `json:"round"`
	// The scores are those before this round. RivalScore is the highest of the rivals'.
	Score      int `json:"score"`
	RivalScore int `json:"rival_score"`
}

// Whole is what a [Position] leaves out.
type Whole struct {
	// RivalScores are in the order of the seats.
	RivalScores []int `json:"rival_scores"`
	// View is the line of the line protocol.
	View string `json:"view"`
}

func wholeOf(rules hand.Rules, v *view.View) Whole {
	return Whole{RivalScores: rivalScores(rules, v), View: wire.Line(rules, v)}
}

func rivalScores(rules hand.Rules, v *view.View) []int {
	scores := []int{}
	for seat, rival := range v.Seats[:rules.Players()] {
		if seat != int(v.Seat) {
			scores = append(scores, int(rival.Score))
		}
	}
	return scores
}

func positionOf(rules hand.Rules, v *view.View) Position {
	own := v.Own()
	p := Position{
		Dice: hand.Keep(own.Hand).Faces(), RollsLeft: int(v.RollsLeft),
		Seat: int(v.Seat), Round: int(v.Round), Score: int(own.Score),
	}
	p.RivalScore = highest(rivalScores(rules, v))
	if best, ok := v.ToBeat(rules.Ranking()); ok {
		p.ToBeat = hand.Keep(best.Hand).Faces()
		p.RivalRolls = int(best.Rolls)
	}
	return p
}
