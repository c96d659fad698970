package duel

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/view"
)

// sumRolls gives a seat's luck at a table of three or more, where no position's
// value is known.
//
// A roll's luck is the mover's worth after it less the mean over all the ways in
// which it could fall. Each is weighed by a guess, made before the turn, at what
// it does to the seat's chance in the match. So the sum has mean zero however
// poor the guess or the heuristic is: a better one only removes more noise.
func (j Judge) sumRolls(m Match) (s match.State, luck float64) {
	for s = j.referee.Start(); !s.Over(); {
		j.referee.Begin(&s, m.Dice.Draw(m.Set, s.Round, s.Seat))
		if !s.Asking() {
			continue
		}
		expected := j.solver.BeforeRolling(&s.View)
		weight := j.weight(&s.View, int(m.Seat))
		for ; s.Asking(); m.Moves = m.Moves[1:] {
			v := s.View
			move := m.Moves[0]
			luck += weight * (j.solver.Worth(&v, j.solver.Best(&v)) - expected)
			expected = j.solver.Worth(&v, move)
			j.referee.Move(&s, move)
			if v.RollsLeft == 1 && move < hand.Stand {
				luck += weight * (j.solver.AfterRolling(&v, s.Seats[v.Seat].Hand) - expected)
			}
		}
	}
	return s, luck
}

// weight guesses what a unit of the mover's worth adds to a seat's chance in the
// match. It must not read the mover's dice.
func (j Judge) weight(v *view.View, seat int) float64 {
	if j.referee.Rules.HasPoints() {
		return j.pointWeight(v, seat)
	}
	return j.roundWeight(v, seat)
}

// pointWeight takes each seat's chance to grow exponentially with its likely total.
func (j Judge) pointWeight(v *view.View, seat int) float64 {
	rules := j.referee.Rules
	mover := int(v.Seat)
	slope := 0.6 / math.Sqrt(float64(rules.Rounds()-int(v.Round)+1))
	var odds [hand.MaxPlayers]float64
	var total float64
	for i, s := range v.Seats[:rules.Players()] {
		points := j.solver.StartWorth()
		if i < mover {
			points = float64(rules.Ranking().Points[s.Shown()])
		}
		odds[i] = math.Exp(slope * (float64(s.Score) + points - float64(v.Own().Score)))
		total += odds[i]
	}
	if seat == mover {
		return slope * odds[seat] / total * (1 - odds[seat]/total)
	}
	return -slope * odds[seat] / total * odds[mover] / total
}

// oddsToWin approximates a seat's relative chance in the match, by the rounds that it needs.
var oddsToWin = func() (odds [256]float64) {
	odds[0] = 1e6
	for needs := 1; needs < len(odds); needs++ {
		odds[needs] = math.Exp(-2.6 * math.Sqrt(float64(needs)-0.25))
	}
	return odds
}()

// roundWeight compares the mover's taking the round with its going to the hand to
// beat or to a later seat.
func (j Judge) roundWeight(v *view.View, seat int) float64 {
	rules := j.referee.Rules
	mover := int(v.Seat)
	odds := func(i, more int) float64 { return oddsToWin[rules.Wins()-int(v.Seats[i].Score)-more] }
	var total float64
	for i := range rules.Players() {
		total += odds(i, 0)
	}
	chanceIf := func(taker int) float64 {
		own := odds(seat, 0)
		if taker == seat {
			own = odds(seat, 1)
		}
		return own / (total - odds(taker, 0) + odds(taker, 1))
	}
	const draw = 0.005
	shares := draw
	otherwise := draw * odds(seat, 0) / total
	survival := j.solver.Survival(v)
	if best, ok := v.ToBeat(rules.Ranking()); ok {
		leader := 0
		for v.Seats[leader] != best {
			leader++
		}
		shares += survival
		otherwise += survival * chanceIf(leader)
	}
	for later := mover + 1; later < rules.Players(); later++ {
		share := max(1-survival-j.solver.BeforeRolling(v), 0) / float64(rules.Players()-mover-1)
		shares += share
		otherwise += share * chanceIf(later)
	}
	return chanceIf(mover) - otherwise/shares
}
