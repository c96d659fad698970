// Package position lists and numbers the positions in which a bot can be asked,
// for trying one on all of them and for keeping its answers.
package position

import (
	"iter"
	"math/rand/v2"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// ViewsPerMatch estimates how often one seat is asked in a match.
func ViewsPerMatch(rules hand.Rules) float64 {
	const viewsPerTurn = 1.8
	if rules.HasPoints() {
		return viewsPerTurn * float64(rules.Rounds())
	}
	return viewsPerTurn * (1 + 0.9*float64(rules.Players()*(rules.Wins()-1)))
}

// A moment is a point in a round at which a bot can be asked.
type moment struct{ seat, rollsUsed, rollsLeft uint8 }

func moments(rules hand.Rules) (all []moment) {
	for seat := range uint8(rules.Players()) {
		all = append(all, moment{seat, 1, 2}, moment{seat, 2, 1})
		if seat > 0 && rules.Has(hand.RollLimit) {
			all = append(all, moment{seat, 1, 1})
		}
	}
	return all
}

// EveryHand gives each hand at each moment. Like EveryPairing it is shuffled, so
// that a slow bot which is asked only the first few meets all kinds, and is the
// same every time.
func EveryHand(rules hand.Rules) iter.Seq[view.View] {
	return func(yield func(view.View) bool) {
		random := rand.New(rand.NewPCG(1, 1))
		moments := moments(rules)
		for _, i := range random.Perm(len(moments) * hand.Count) {
			if !yield(inMatch(rules, moments[i/hand.Count], uint8(i%hand.Count), random)) {
				return
			}
		}
	}
}

// EveryPairing gives each hand at each moment of the last seat, against each
// hand of the first.
func EveryPairing(rules hand.Rules) iter.Seq[view.View] {
	return func(yield func(view.View) bool) {
		var last []moment
		for _, m := range moments(rules) {
			if m.seat > 0 && int(m.seat) == rules.Players()-1 {
				last = append(last, m)
			}
		}
		random := rand.New(rand.NewPCG(2, 2))
		for _, i := range random.Perm(len(last) * hand.Count * hand.Count) {
			v := inMatch(rules, last[i/hand.Count/hand.Count], uint8(i%hand.Count), random)
			v.Seats[0].Hand = uint8(i / hand.Count % hand.Count)
			if !yield(v) {
				return
			}
		}
	}
}

// inMatch puts a hand in a match whose round, scores and rivals are random.
func inMatch(rules hand.Rules, at moment, own uint8, random *rand.Rand) view.View {
	v := view.View{Seed: NewSeed(random), Seat: at.seat, RollsLeft: at.rollsLeft, Round: 1 + uint16(random.IntN(2))}
	if rules.Rounds() > 0 {
		v.Round = 1 + uint16(random.IntN(rules.Rounds()))
	}
	limited := rules.Has(hand.RollLimit)
	allowed := at.rollsUsed + at.rollsLeft
	for seat := range uint8(rules.Players()) {
		s := &v.Seats[seat]
		if rules.HasPoints() {
			for range v.Round - 1 {
				s.Score += uint16(rules.Ranking().Points[random.IntN(hand.Count)])
			}
		} else {
			s.Score = uint16(random.IntN(rules.Wins()))
			v.Round += s.Score
		}
		switch {
		case seat == at.seat:
			s.Hand = own
			s.Rolls = at.rollsUsed
		case seat > at.seat:
		case seat == 0 && limited:
			s.Hand = uint8(random.IntN(hand.Count))
			s.Rolls = allowed
		case rules.Players() > 2 && seat+1 == at.seat && random.IntN(16) == 0:
			// It has forfeited, so it shows no dice although its turn has passed.
		default:
			s.Hand = uint8(random.IntN(hand.Count))
			s.Rolls = 1 + uint8(random.IntN(int(allowed)))
		}
	}
	return v
}

// HandCount is the number of views in [EveryHand].
func HandCount(rules hand.Rules) int { return len(moments(rules)) * hand.Count }
