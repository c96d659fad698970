package position

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A Kind says which parts of a view make up a position.
type Kind uint8

const (
	// Usual is the dice, the rolls used and left, the seat and the hand to beat.
	// Under fewer-rolls that hand includes the rolls that it took.
	Usual Kind = iota
	// WithRivalRolls adds those rolls under any rules. It is for two players.
	WithRivalRolls
	// WithLead is what decides the best hold in two-player Pointy: it adds the
	// round and the lead, and has only the points of the hand to beat.
	WithLead
)

// mostRounds bounds WithLead, whose positions grow with the square of the rounds.
const mostRounds = 10

// Suits reports whether the kind differs from Usual under the rules, with few
// enough positions for a table. Usual suits all rules.
func (k Kind) Suits(rules hand.Rules) bool {
	switch k {
	case WithRivalRolls:
		return rules.Players() == 2 && !rules.Has(hand.FewerRolls|hand.RollLimit)
	case WithLead:
		return rules.Aim() == hand.WinMatch && 1 < rules.Rounds() && rules.Rounds() <= mostRounds
	}
	return k == Usual
}

// An Index numbers the situations of some rules. A situation is the part of a
// position that stays the same through a turn: all but the dice and the rolls used.
type Index struct {
	Rules hand.Rules
	Kind  Kind

	ranking *hand.Ranking
	// A position's number is the sum of a term for each of its parts.
	bySeat   [hand.MaxPlayers]Number
	byTarget [view.Turns]Number
	byShort  Number  // for a turn that is limited to two rolls
	byRound  []int32 // WithLead: at a lead of 0
	byLead   int32

	// openings has the simplest view of each situation, before its dice are set.
	// Its round is 0 if the situation cannot arise.
	openings []view.View
}

// NewIndex numbers the situations of a kind, which must suit the rules.
func NewIndex(rules hand.Rules, kind Kind) *Index {
	x := &Index{Rules: rules, Kind: kind, ranking: rules.Ranking()}
	targets := x.numberTargets()
	perSeat := targets
	if rules.Has(hand.RollLimit) {
		x.byShort = Number(targets) * rowSize
		perSeat = 2 * targets
	}
	count := int32(1) // the first seat has nothing to beat, and no limit
	for seat := 1; seat < rules.Players(); seat++ {
		x.bySeat[seat] = Number(count) * rowSize
		count += perSeat
	}
	if kind != WithLead {
		x.openings = make([]view.View, count)
		x.addOpenings(view.View{Round: 1})
		return x
	}
	x.byLead = count
	x.byRound = make([]int32, rules.Rounds()+1)
	for round := 1; round <= rules.Rounds(); round++ {
		reach := hand.MaxPoints * (round - 1)
		x.byRound[round] = int32(len(x.openings)) + int32(reach)*count
		x.openings = append(x.openings, make([]view.View, (2*reach+1)*int(count))...)
		for lead := -reach; lead <= reach; lead++ {
			v := view.View{Round: uint16(round)}
			v.Seats[0].Score = uint16(max(lead, 0))
			v.Seats[1].Score = uint16(max(-lead, 0))
			x.addOpenings(v)
		}
	}
	return x
}

// numberTargets numbers the hands to beat from 1, and counts them and "none".
func (x *Index) numberTargets() (count int32) {
	for rolls := int32(1); rolls <= hand.MaxRolls; rolls++ {
		for h := range int32(hand.Count) {
			number := 1 + h
			if x.Kind == WithLead {
				number = 1 + int32(x.ranking.Points[h])
			} else if x.Kind == WithRivalRolls || x.Rules.Has(hand.FewerRolls) {
				number += (rolls - 1) * hand.Count
			}
			x.byTarget[rolls<<8|h] = Number(number) * rowSize
			count = max(count, number+1)
		}
	}
	return count
}

// addOpenings lists the situations of one round and score.
func (x *Index) addOpenings(start view.View) {
	weakest := x.ranking.Weakest()
	limited := x.Rules.Has(hand.RollLimit)
	add := func(v view.View, limit uint8) {
		v.Own().Rolls = 1
		v.RollsLeft = limit - 1
		opening := &x.openings[x.Situation(&v)]
		if opening.Round == 0 && x.arises(&v) {
			*opening = v
		}
	}
	for seat := range uint8(x.Rules.Players()) {
		start.Seat = seat
		add(start, hand.MaxRolls) // any earlier seats have forfeited
		for limit := uint8(hand.MaxRolls); seat > 0 && limit > 1; limit-- {
			v := start
			for earlier := range seat {
				v.Seats[earlier].Hand = weakest
				v.Seats[earlier].Rolls = limit
			}
			for rolls := limit; rolls > 0; rolls-- {
				holder := &v.Seats[0]
				if limited && rolls < limit {
					holder = &v.Seats[seat-1] // the first seat's rolls are the limit
				}
				before := *holder
				for h := range uint8(hand.Count) {
					holder.Hand = h
					holder.Rolls = rolls
					add(v, limit)
				}
				*holder = before
			}
			if !limited {
				break
			}
		}
	}
}

// arises reports whether the earlier seats' turns fit the rules.
func (x *Index) arises(v *view.View) bool {
	limit := v.Own().Rolls + v.RollsLeft
	played := 0
	for _, seat := range v.Seats[:v.Seat] {
		if seat.Rolls == 0 {
			continue
		}
		setsLimit := played == 0 && x.Rules.Has(hand.RollLimit)
		if seat.Rolls > limit || setsLimit && seat.Rolls != limit {
			return false
		}
		played++
	}
	if played > 0 {
		return true
	}
	// The earlier seats may all have forfeited, as long as a rival is still to come.
	goesOn := v.Seat == 0 || int(v.Seat) < x.Rules.Players()-1
	return goesOn && limit == hand.MaxRolls
}

// Situations is one more than the highest number of a situation.
func (x *Index) Situations() int { return len(x.openings) }

// Situation gives that of a view.
func (x *Index) Situation(v *view.View) int { return int(x.Of(v) / rowSize) }

// A Number stands for a position: it is made of a situation, the rolls used and the hand.
type Number int32

// NextRoll is what a roll adds to a position's number.
const NextRoll = 256

// rowSize is the room for the positions of one situation.
const rowSize = 2 * NextRoll

// Of gives a view's position.
func (x *Index) Of(v *view.View) Number {
	own := v.Own()
	moment := x.Moment(v.Seat, own.Rolls, v.RollsLeft)
	return moment + x.Target(x.toBeat(v)) + x.Stage(v) + Number(own.Hand)
}

// toBeat is that of [view.View.ToBeat], for a view of a match: there only the earlier seats have played.
func (x *Index) toBeat(v *view.View) (best view.Turn) {
	var strongest uint16
	for i := range v.Seat % hand.MaxPlayers {
		seat := &v.Seats[i]
		if strength := x.ranking.Strength[seat.Rolls][seat.Hand]; strength > strongest {
			strongest = strength
			best = seat.Turn()
		}
	}
	return best
}

// Moment is what the seat and its rolls add to a position's number. That is the
// sum of this, [Index.Target], [Index.Stage] and the hand.
func (x *Index) Moment(seat, rollsUsed, rollsLeft uint8) Number {
	n := x.bySeat[seat%hand.MaxPlayers] + Number(rollsUsed-1)*NextRoll
	if rollsUsed+rollsLeft < hand.MaxRolls {
		n += x.byShort
	}
	return n
}

// Target is what the hand to beat adds to a position's number.
func (x *Index) Target(toBeat view.Turn) Number { return x.byTarget[toBeat%view.Turns] }

// Stage is what the round and the lead add to a position's number.
func (x *Index) Stage(v *view.View) Number {
	if x.Kind != WithLead {
		return 0
	}
	return Number(x.byRound[v.Round]+x.byLead*(int32(v.Seats[0].Score)-int32(v.Seats[1].Score))) * rowSize
}

// In gives the position of a situation that has these rolls used and this hand.
func In(situation int, rolls, h uint8) Number {
	return Number(situation*rowSize + int(rolls-1)*NextRoll + int(h))
}

// End is one more than the highest number of a position.
func (x *Index) End() Number { return Number(len(x.openings) * rowSize) }

// Hand gives the mover's, in a position.
func (n Number) Hand() uint8 { return uint8(n % NextRoll) }

// rerolls counts the rolls that the mover has used after its first.
func (n Number) rerolls() uint8 { return uint8(n % rowSize / NextRoll) }

// Row gives the position that differs only in having the first hand.
func (n Number) Row() Number { return n - n%NextRoll }

// Exists reports whether a number below [Index.End] is that of a position.
func (x *Index) Exists(n Number) bool {
	opening := &x.openings[n/rowSize]
	return opening.Round > 0 && n.Hand() < hand.Count && n.rerolls() < opening.RollsLeft
}

// Count is the number of positions.
func (x *Index) Count() (count int) {
	for i := range x.openings {
		count += int(x.openings[i].RollsLeft) * hand.Count
	}
	return count
}

// View gives the simplest view of a position: as early in a match as it can be, with a seed of 0.
func (x *Index) View(n Number) view.View {
	v := x.openings[n/rowSize]
	rerolls := n.rerolls()
	own := v.Own()
	own.Hand = n.Hand()
	own.Rolls = 1 + rerolls
	v.RollsLeft -= rerolls
	return v
}
