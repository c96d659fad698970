// Package match is the referee's core: the rules of a match as a small state
// that its caller steps, and the keyed dice. It does no I/O and no allocation.
//
// Tournaments step it directly; package referee wraps it for everyone else.
package match

import (
	"math/bits"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Nobody is the winner of a drawn round, and of a forfeited solitaire.
const Nobody = -1

// A Referee applies one set of rules to matches.
type Referee struct {
	Rules hand.Rules

	ranking      *hand.Ranking
	strength     [view.Turns]best // of each turn, as the last of eight seats would have it
	players      int
	wins, rounds uint16
	rollLimit    bool
}

// NewReferee prepares the rules.
func NewReferee(rules hand.Rules) *Referee {
	r := &Referee{
		Rules:     rules,
		ranking:   rules.Ranking(),
		players:   rules.Players(),
		wins:      uint16(rules.Wins()),
		rounds:    uint16(rules.Rounds()),
		rollLimit: rules.Has(hand.RollLimit),
	}
	for turn := range r.strength {
		r.strength[turn] = best(r.ranking.Strength[turn>>8][uint8(turn)])<<bestStrength | best(turn)
	}
	return r
}

// A State is one match. Until it is over, its caller begins the turn of
// Round and Seat, then gives holds while it is asking.
type State struct {
	view.View
	// Taker is the seat that took the last round, or Nobody.
	Taker int8
	// Winner is the seat that won the match, or Nobody.
	Winner int8

	playing uint8  // a bit for each seat that still takes turns
	limit   uint8  // of a turn's rolls in this round, plus noLimit until one is set
	best    best   // of the hands that this round's turns have ended on
	dice    uint64 // the rest of the turn's rolls, as the digits of a fraction
}

const noLimit = 4

// A best is the strongest of some hands, and who has it. From the highest bits
// down it holds the strength, a bit that is set if another seat has as much,
// the seat's distance from the last of eight, and the turn.
type best uint32

const (
	bestSeat     = 10
	bestTied     = 13
	bestStrength = 14
)

// with counts the hand of a later seat. It does not branch: who leads is luck,
// so a branch would be mispredicted half the time.
func (b best) with(turn best, seat uint8) best {
	other := turn | best(^seat%hand.MaxPlayers)<<bestSeat
	most := max(b, other)
	if b^other < 1<<bestStrength {
		most |= 1 << bestTied
	}
	return most
}

// seat gives the one that has the hand alone, or Nobody.
func (b best) seat() int8 { return int8(^b>>bestSeat%hand.MaxPlayers) | -int8(b>>bestTied&1) }

// Start gives a match before its first turn.
func (r *Referee) Start() State {
	return State{
		View:    view.View{Round: 1},
		Taker:   Nobody,
		Winner:  Nobody,
		playing: uint8(1<<r.players - 1),
		limit:   noLimit + hand.MaxRolls,
	}
}

// Over reports whether the match has ended.
func (s *State) Over() bool { return s.playing == 0 }

// Asking reports whether the match waits for a hold.
func (s *State) Asking() bool { return s.RollsLeft > 0 }

// RollOff reports whether a round is one in which Pointy's leaders roll one die
// each. Such a turn leaves the face in its seat's Hand.
func (r *Referee) RollOff(round uint16) bool { return r.rounds > 0 && round > r.rounds }

// Begin makes the first roll of a turn, which ends at once if it offers no choice.
func (r *Referee) Begin(s *State, draw Draw) {
	own := s.Own()
	if r.RollOff(s.Round) {
		face, _ := bits.Mul64(draw.Dice, 6)
		own.Hand = uint8(face) + 1
		own.Rolls = 1
		r.pass(s)
		return
	}
	own.Hand = roll(0, 0, draw.Dice)
	if s.afterFirstRoll(own, draw) == 0 {
		r.endTurn(s)
	}
}

// afterFirstRoll gives the number of rolls that are left.
func (s *State) afterFirstRoll(own *view.Seat, draw Draw) uint8 {
	left := s.limit%noLimit - 1
	s.Seed = draw.Seed >> seedShift
	s.dice = draw.Dice * fiveDigits
	s.RollsLeft = left
	own.Rolls = 1
	return left
}

// Hold keeps some dice of a match that is asking, and rolls the others.
func (r *Referee) Hold(s *State, hold uint8) {
	own := s.Own()
	own.Hand = roll(own.Hand, hold, s.dice)
	if s.afterHold(own, hold&hand.Stand) > 0 {
		s.prepareRoll()
	} else {
		r.endTurn(s)
	}
}

// afterHold counts the roll that followed a hold, unless that stood, and gives the
// number that are left.
func (s *State) afterHold(own *view.Seat, hold uint8) uint8 {
	rolled := rolledAfter(hold)
	left := (s.RollsLeft - 1) & rolled
	own.Rolls -= rolled
	s.RollsLeft = left
	return left
}

// rolledAfter gives all ones, or 0 if the hold stands. It does not branch, since
// the processor cannot predict a bot.
func rolledAfter(hold uint8) uint8 { return uint8(int8(hold-hand.Stand) >> 7) }

func (s *State) prepareRoll() {
	s.Seed = nextSeed(s.Seed)
	s.dice *= fiveDigits
}

// endTurn follows the last roll of the seat to move.
func (r *Referee) endTurn(s *State) {
	own := s.Own()
	r.setLimit(s, own)
	s.best = s.best.with(r.strength[own.Turn()], s.Seat)
	r.pass(s)
}

func (r *Referee) setLimit(s *State, own *view.Seat) {
	if r.rollLimit && s.limit > noLimit {
		s.limit = own.Rolls
	}
}

// Forfeit takes the seat that is being asked out of the match.
func (r *Referee) Forfeit(s *State) {
	own := s.Own()
	own.Rolls = 0
	s.RollsLeft = 0
	if r.rounds > 0 {
		own.Score = 0
	}
	s.playing &^= 1 << s.Seat
	if bits.OnesCount8(s.playing) > 1 {
		r.pass(s)
		return
	}
	s.Taker = Nobody
	s.Winner = only(s.playing)
	s.playing = 0
}

// pass gives the turn to the next seat, or ends the round.
func (r *Referee) pass(s *State) {
	if !s.seatAfter(s.Seat) {
		r.endRound(s)
	}
}

// seatAfter gives the turn to a later seat, or reports false if none plays.
func (s *State) seatAfter(seat uint8) bool {
	later := uint(s.playing) & (^uint(1) << (seat % hand.MaxPlayers))
	if later == 0 {
		return false
	}
	s.Seat = uint8(bits.TrailingZeros(later))
	return true
}

func (r *Referee) endRound(s *State) {
	if r.rounds > 0 {
		r.endRoundOfPoints(s)
	} else {
		r.endRoundOfWins(s)
	}
	if s.Over() {
		return
	}
	s.Seats[0].Rolls = 0
	s.Seats[1].Rolls = 0
	for i := 2; i < r.players; i++ {
		s.Seats[i%hand.MaxPlayers].Rolls = 0
	}
	s.Round++
	s.Seat = uint8(bits.TrailingZeros8(s.playing))
	s.limit = noLimit + hand.MaxRolls
	s.best = 0
}

func (r *Referee) endRoundOfWins(s *State) {
	s.Taker = s.best.seat()
	if s.Taker == Nobody {
		return
	}
	taker := &s.Seats[s.Taker&7]
	taker.Score++
	if taker.Score == r.wins {
		s.Winner = s.Taker
		s.playing = 0
	}
}

func (r *Referee) endRoundOfPoints(s *State) {
	if r.RollOff(s.Round) {
		s.Taker = Nobody
		s.playing = s.leaders(func(seat view.Seat) int { return int(seat.Hand) })
	} else {
		s.Taker = s.best.seat()
		for i, seat := range s.Seats[:r.players] {
			if seat.Rolls > 0 {
				s.Seats[i].Score += uint16(r.ranking.Points[seat.Hand])
			}
		}
		if s.Round < r.rounds {
			return
		}
		s.playing = s.leaders(func(seat view.Seat) int { return int(seat.Score) })
	}
	s.Winner = only(s.playing)
	if s.Winner != Nobody {
		s.playing = 0
	}
}

// leaders gives a bit for each playing seat that has the most of something.
func (s *State) leaders(measure func(view.Seat) int) uint8 {
	var most int
	var leaders uint
	for rest := uint(s.playing); rest != 0; rest &= rest - 1 {
		has := measure(s.Seats[bits.TrailingZeros(rest)&7])
		// Who leads is luck, so a branch here would be mispredicted half the time.
		ahead := uint((most - has) >> 63)
		behind := uint((has - most) >> 63)
		leaders = leaders&^ahead | rest&-rest&^behind
		most += (has - most) & int(ahead)
	}
	return uint8(leaders)
}

// only gives the seat of a single bit, and otherwise Nobody.
func only(seats uint8) int8 {
	if seats == 0 || seats&(seats-1) != 0 {
		return Nobody
	}
	return int8(bits.TrailingZeros8(seats))
}
