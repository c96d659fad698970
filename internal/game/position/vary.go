package position

import (
	"math/rand/v2"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// NewSeed draws a view's seed.
func NewSeed(random *rand.Rand) uint64 { return SeedOf(random.Uint64()) }

// SeedOf cuts some random bits down to a view's seed.
func SeedOf(bits uint64) uint64 { return bits >> 11 }

// Draw picks a position. The first seat has few, but meets each often, so it
// gets as large a share as any other.
func (x *Index) Draw(random *rand.Rand) Number {
	seat := uint8(random.IntN(x.Rules.Players()))
	for {
		situation := random.IntN(len(x.openings))
		if seat == 0 {
			situation -= situation % x.stageSize()
		} else if x.openings[situation].Seat != seat {
			continue
		}
		n := Number(situation*rowSize + random.IntN(rowSize))
		if x.Exists(n) {
			return n
		}
	}
}

// stageSize is the number of situations that share a round and a lead.
func (x *Index) stageSize() int {
	if x.Kind == WithLead {
		return int(x.byLead)
	}
	return len(x.openings)
}

// Vary gives another view of the same position, in which all else is drawn anew.
// It favours what real matches seldom reach and bots often look for: match
// point, wide leads and late rounds.
func (x *Index) Vary(v view.View, random *rand.Rand) view.View {
	v.Seed = NewSeed(random)
	x.varyRivals(&v, random)
	seats := v.Seats[:x.Rules.Players()]
	switch {
	case x.Kind == WithLead:
		least := min(seats[0].Score, seats[1].Score)
		room := hand.MaxPoints*int(v.Round-1) - int(max(seats[0].Score, seats[1].Score)-least)
		shared := uint16(random.IntN(room + 1))
		for i := range seats {
			seats[i].Score = seats[i].Score - least + shared
		}
	case x.Rules.HasPoints():
		v.Round = x.varyPoints(seats, random)
	default:
		v.Round = x.varyWins(seats, random)
	}
	return v
}

// varyWins draws the scores, and gives a round that fits them.
func (x *Index) varyWins(seats []view.Seat, random *rand.Rand) (round uint16) {
	wins := x.Rules.Wins()
	round = uint16(1 + random.IntN(2)*int(4*random.ExpFloat64())) // draws
	everyone := random.IntN(16)                                   // now and then all have no win, or all have match point
	for i := range seats {
		choice := random.IntN(4)
		if everyone < 2 {
			choice = everyone
		}
		scores := [...]int{0, wins - 1, random.IntN(wins), random.IntN(wins)}
		seats[i].Score = uint16(scores[choice])
		round += seats[i].Score
	}
	return round
}

// varyPoints draws a round, and scores that fit it.
func (x *Index) varyPoints(seats []view.Seat, random *rand.Rand) (round uint16) {
	rounds := x.Rules.Rounds()
	choices := [...]int{rounds, 1 + random.IntN(rounds), 1 + random.IntN(rounds)}
	round = uint16(choices[random.IntN(len(choices))])
	level := random.IntN(8) == 0
	for i := range seats {
		seats[i].Score = seats[0].Score
		if i > 0 && level {
			continue
		}
		// A seat's turns are each the best of so many hands.
		score := 0
		tries := 1 << random.IntN(6)
		const sampled = 8
		for range min(round-1, sampled) {
			var best uint8
			for range tries {
				best = max(best, x.ranking.Points[random.IntN(hand.Count)])
			}
			score += int(best)
		}
		seats[i].Score = uint16(score * max(int(round-1), sampled) / sampled)
	}
	return round
}

// varyRivals tries changes to the earlier seats' turns, and keeps those that leave the position as it is.
func (x *Index) varyRivals(v *view.View, random *rand.Rand) {
	earlier := int(v.Seat)
	if earlier == 0 {
		return
	}
	situation := x.Situation(v)
	for range 6 + 2*earlier {
		changed := *v
		seat := &changed.Seats[random.IntN(earlier)]
		other := &changed.Seats[random.IntN(earlier)]
		choice := random.IntN(32)
		switch {
		case choice == 0:
			seat.Rolls = 0 // it has forfeited
		case choice < 6:
			seat.Hand, other.Hand = other.Hand, seat.Hand
			seat.Rolls, other.Rolls = other.Rolls, seat.Rolls
		case choice < 19:
			seat.Rolls = uint8(1 + random.IntN(hand.MaxRolls))
		default:
			seat.Hand = uint8(random.IntN(hand.Count))
		}
		if x.Situation(&changed) == situation && x.arises(&changed) {
			*v = changed
		}
	}
}
