// Package sdkview converts between the views that bots see and the compact
// ones that the referee, the wire and the solver use.
package sdkview

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/sdk"
)

// Expand gives a view in the form that bots see.
func Expand(rules hand.Rules, compact *view.View) sdk.View {
	v := sdk.View{Rules: sdk.Rules(rules), Rivals: make([]sdk.Rival, rules.Players()-1)}
	Refill(&v, compact)
	return v
}

// Refill is [Expand] into a view that it gave for the same rules.
func Refill(v *sdk.View, compact *view.View) {
	own := compact.Own()
	v.Seed = compact.Seed
	v.Round = int(compact.Round)
	v.Seat = int(compact.Seat)
	v.RollsLeft = int(compact.RollsLeft)
	v.RollsUsed = int(own.Rolls)
	v.Score = int(own.Score)
	v.Dice = hand.Faces[own.Hand]
	for i := range v.Rivals {
		rival := &v.Rivals[i]
		rival.Seat = i
		if i >= v.Seat {
			rival.Seat++
		}
		seat := compact.Seats[rival.Seat%hand.MaxPlayers]
		rival.Score = int(seat.Score)
		rival.RollsUsed = int(seat.Rolls)
		rival.Dice = hand.Faces[seat.Shown()]
	}
}

// Compact is the inverse of [Expand]. Rolled dice with no RollsUsed, as in a
// view written by hand, count as having taken the rolls that are not left.
func Compact(v *sdk.View) view.View {
	compact := view.View{Seed: v.Seed, Round: uint16(max(v.Round, 1)), Seat: uint8(v.Seat), RollsLeft: uint8(v.RollsLeft)}
	for i := range v.Rivals {
		rival := &v.Rivals[i]
		compact.Seats[rival.Seat%hand.MaxPlayers] = seat(&rival.Dice, rival.Score, rival.RollsUsed, 0)
	}
	*compact.Own() = seat(&v.Dice, v.Score, v.RollsUsed, v.RollsLeft)
	return compact
}

func seat(dice *sdk.Dice, score, rollsUsed, rollsLeft int) view.Seat {
	h, rolled := hand.Of((*[5]int)(dice))
	if !rolled {
		return view.Seat{Score: uint16(score)}
	}
	if rollsUsed < 1 {
		rollsUsed = max(hand.MaxRolls-rollsLeft, 1)
	}
	return view.Seat{Score: uint16(score), Hand: h, Rolls: uint8(min(rollsUsed, hand.MaxRolls))}
}
