package match

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
)

// NoMove stands for the second hold of a turn that had only one. Adding 1 to it gives 0.
const NoMove = 0xff

// PlayTurn plays a whole turn from a table, as [Referee.Begin] and [Referee.Hold]
// would, and gives its holds. It does nothing, and reports false, if the turn
// offers no choice, or meets an unknown hold or a view that is in the sample.
//
// A turn that stands rolls on with all five dice held, because that is quicker
// than a branch which the processor cannot predict.
func (r *Referee) PlayTurn(s *State, draw Draw, holds *position.Holds) (first, second uint8, ok bool) {
	seed := draw.Seed >> seedShift
	if s.limit == 1 || r.RollOff(s.Round) || holds.InSample(seed) || holds.InSample(nextSeed(seed)) {
		return 0, 0, false
	}
	short := s.limit == 2
	row := holds.Row(holds.SituationOf(&s.View, s.best.turn(), short))
	h, dice := roll(hand.Nothing, draw.Dice)
	first = row.Hold(1, h)
	h, dice = roll(hand.Kept[h][first&hand.Stand], dice)
	// Adding 1 to a hold carries into the sixth bit only if it stands.
	stood := (first + 1) >> 5
	ended := -stood // NoMove or 0
	if short {
		ended = NoMove
	}
	second = row.Hold(2, h) | ended
	if first|second&^ended > hand.Stand {
		return 0, 0, false
	}
	h, _ = roll(hand.Kept[h][second&hand.Stand], dice)
	turn := *s.Own()
	turn.Hand, turn.Rolls = h, hand.MaxRolls-stood-(second&hand.Stand+1)>>5
	*s.Own() = turn
	r.endTurn(s, turn)
	return first, second, true
}
