package main

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// inProcess plays standard sets with the arena's referee and dice. It gives the first
// bot's wins, and shows each match to watch.
func inProcess(pair [2]sdk.Bot, dice *match.Dice, first, sets int64, watch func(set int64, seat uint8, moves []byte)) (wins int64) {
	game := match.NewReferee(hand.Rules{})
	view := sdkview.Expand(hand.Rules{}, &view.View{})
	moves := make([]byte, 0, 256)
	for set := first; set < first+sets; set++ {
		for seat := range uint8(2) {
			s := game.Start()
			for moves = moves[:0]; !s.Over(); {
				bot := pair[(s.Seat^seat)&1]
				for game.Begin(&s, dice.Draw(set, s.Round, s.Seat)); s.Asking(); {
					sdkview.Refill(&view, &s.View)
					hold := bot(view)
					move := hand.Mask((*[5]bool)(&hold))
					game.Hold(&s, move)
					moves = append(moves, move)
				}
			}
			if s.Winner == int8(seat) {
				wins++
			}
			watch(set, seat, moves)
		}
	}
	return wins
}
