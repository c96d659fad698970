package match

import (
	"bytes"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// Turns steps one seat through many matches at once, as [Referee.Begin] and
// [Referee.Move] would step each. The matches must take their turns together:
// for each round and seat, call Begin, then Move while any is asking, then End.
//
// Each step is a short loop that calls nothing, which lets the compiler keep its
// variables in registers, and the processor work on several matches at a time.
type Turns struct {
	// Asking lists the matches that wait for a hold, in the order of Add.
	Asking []int32

	members []member
	open    []member // for BeginWith
	rolls   uint8    // made so far, or 0 if the turns have ended
}

// A member is a match in which the seat may still play, with the number of its draw.
type member struct{ match, draw int32 }

func (m member) drawOf(draws []byte) Draw {
	at := uint(uint32(m.draw)) * DrawSize
	return ReadDraw(draws[at : at+DrawSize : at+DrawSize])
}

// Reset drops all matches.
func (t *Turns) Reset() {
	t.Asking = t.Asking[:0]
	t.members = t.members[:0]
	t.rolls = 0
}

// Add adds a match by its index among the states, and that of its draws.
func (t *Turns) Add(match, draw int32) { t.members = append(t.members, member{match, draw}) }

// Len is the number of matches in which the seat played at the last Begin.
func (t *Turns) Len() int { return len(t.members) }

// Member gives the numbers under which one of those was added.
func (t *Turns) Member(i int) (match, draw int32) { return t.members[i].match, t.members[i].draw }

// Begin makes the first rolls, and drops the matches in which the seat no longer plays.
func (t *Turns) Begin(r *Referee, states []State, round uint16, seat uint8, draws []byte) {
	if r.RollOff(round) {
		t.members = slices.DeleteFunc(t.members, func(m member) bool { return states[m.match].playing>>seat&1 == 0 })
		for _, m := range t.members {
			r.Begin(&states[m.match], m.drawOf(draws))
		}
		return
	}
	t.members = rollFirst(states, t.members, uint(seat), draws)
	t.ask(r, states, t.members)
}

// ask lists those of some matches that have a choice after their first roll.
func (t *Turns) ask(r *Referee, states []State, members []member) {
	asking := slices.Grow(t.Asking[:0], len(t.members))[:len(members)]
	for k, m := range members {
		asking[k] = m.match
	}
	t.Asking = asking
	t.rolls = 1
	if r.rollLimit {
		t.Asking = stillAsking(states, asking)
	}
}

func rollFirst(states []State, members []member, seat uint, draws []byte) []member {
	seat %= hand.MaxPlayers
	bit := uint8(1) << seat
	playing := 0
	for _, m := range members {
		s := &states[m.match]
		if s.playing&bit == 0 {
			continue
		}
		members[playing] = m
		playing++
		own := &s.Seats[seat]
		draw := m.drawOf(draws)
		own.Hand = roll(0, 0, draw.Dice)
		s.afterFirstRoll(own, draw)
	}
	return members[:playing]
}

func stillAsking(states []State, matches []int32) []int32 {
	asking := 0
	for _, i := range matches {
		matches[asking] = i
		asking += int(states[i].RollsLeft+3) >> 2 // 1 if it has any, with no branch
	}
	return matches[:asking]
}

// Move makes a move in each match that is asking, and logs it, plus one, by match.
func (t *Turns) Move(r *Referee, states []State, seat uint8, moves, log []byte) {
	if bytes.IndexByte(moves, ForfeitMove) >= 0 {
		moves = t.forfeit(r, states, moves, log)
	}
	t.rolls++
	if t.rolls < hand.MaxRolls {
		t.Asking = rollAgain(states, t.Asking, uint(seat), moves, log)
		return
	}
	rollLast(states, t.Asking, uint(seat), moves, log)
	t.Asking = t.Asking[:0]
}

// forfeit makes the moves that forfeit, and gives the others.
func (t *Turns) forfeit(r *Referee, states []State, moves, log []byte) (holds []byte) {
	asking := t.Asking[:0]
	for k, i := range t.Asking {
		if moves[k] == ForfeitMove {
			log[i] = ForfeitMove + 1
			r.Forfeit(&states[i])
		} else {
			asking = append(asking, i)
			holds = append(holds, moves[k])
		}
	}
	t.Asking = asking
	return holds
}

func rollAgain(states []State, matches []int32, seat uint, holds, log []byte) (asking []int32) {
	holds = holds[:len(matches)]
	log = log[:len(states)]
	seat %= hand.MaxPlayers
	count := 0
	for k, i := range matches {
		s := &states[i]
		hold := holds[k]
		own := &s.Seats[seat]
		log[i] = hold + 1
		matches[count] = i
		own.Hand = roll(own.Hand, hold, s.dice)
		s.prepareRoll()
		count += int(s.afterHold(own, hold))
	}
	return matches[:count]
}

func rollLast(states []State, matches []int32, seat uint, holds, log []byte) {
	holds = holds[:len(matches)]
	log = log[:len(states)]
	seat %= hand.MaxPlayers
	for k, i := range matches {
		s := &states[i]
		hold := holds[k]
		own := &s.Seats[seat]
		log[i] = hold + 1
		own.Hand = roll(own.Hand, hold, s.dice)
		s.afterHold(own, hold)
	}
}

// End ends the turns, once none is asking.
func (t *Turns) End(r *Referee, states []State, seat uint8) {
	if t.rolls == 0 {
		return
	}
	t.rolls = 0
	for _, i := range r.passAll(states, t.members, seat, t.Asking[:len(t.members)]) {
		r.endRound(&states[i])
	}
}

// passAll ends some turns, and lists in the space the matches whose round is over.
func (r *Referee) passAll(states []State, members []member, seat uint8, space []int32) []int32 {
	seat %= hand.MaxPlayers
	bit := uint8(1) << seat
	ended := 0
	for _, m := range members {
		s := &states[m.match]
		if s.playing&bit == 0 {
			continue // it has forfeited
		}
		own := &s.Seats[seat]
		r.setLimit(s, own)
		s.best = s.best.with(r.strength[own.Turn()], seat)
		if !s.seatAfter(seat) {
			space[ended] = m.match
			ended++
		}
	}
	return space[:ended]
}
