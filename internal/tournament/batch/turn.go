package batch

import (
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
)

// A bot's failure to answer is the referee's forfeit, so answers are moves as they stand.
var _ = [1]struct{}{}[process.Failed-match.ForfeitMove]

// Next gives the next batch with the bot that must answer it, or a nil batch
// once every match is over. The caller fills in the answers before it calls again.
//
// One bot's turns are played to their end before the next bot's begin, so that
// their matches and its table stay in the processor's cache.
func (e *Engine) Next() (Answerer, *process.Batch) {
	for {
		if e.asked != nil {
			e.move(e.asked)
		} else if !e.nextBot() {
			return nil, nil
		}
		q := e.queues[e.next-1]
		if turns := &q.seats[e.seat]; len(turns.Asking) == 0 {
			turns.End(e.referee, e.states, e.seat)
			e.asked = nil
			continue
		}
		e.asked = q
		q.prepare(e.referee.Rules, e.states, e.seat)
		return q.bot, &q.batch
	}
}

// nextBot begins the turns of the next bot, or reports false if no match goes on.
func (e *Engine) nextBot() bool {
	if e.next == len(e.queues) && !e.nextSeat() {
		return false
	}
	if q := e.queues[e.next]; q.holds == nil {
		q.seats[e.seat].Begin(e.referee, e.states, e.round, e.seat, e.draws)
	} else {
		q.seats[e.seat].BeginWith(q.holds, e.referee, e.states, e.round, e.seat, e.draws, e.rows)
	}
	e.next++
	e.roll = 0
	return true
}

// nextSeat moves on to the next seat's turn, or reports false if no match goes on.
//
// Every match takes a turn before any takes the next. If one of a set ran
// ahead, a bot could remember a rival's dice there and know its own in another.
func (e *Engine) nextSeat() bool {
	if int(e.seat)+1 < e.players {
		e.seat++
	} else {
		playing := 0
		for seat := range uint8(e.players) {
			playing += e.playing(seat)
		}
		if playing == 0 {
			return false
		}
		if e.round > 0 {
			e.settle()
		}
		e.round++
		e.seat = 0
	}
	e.rows = e.moves.rows(hand.MaxRolls - 1)
	e.next = 0
	e.drawTurn()
	return true
}

// playing is the number of matches in which a seat took its last turn.
func (e *Engine) playing(seat uint8) (matches int) {
	for _, q := range e.queues {
		matches += q.seats[seat].Len()
	}
	return matches
}

// drawTurn encrypts the turn's dice: in bulk, which is many times faster, until
// few matches are left.
func (e *Engine) drawTurn() {
	if e.playing(e.seat) > len(e.states)/32 {
		for j, chunk := range e.chunks {
			chunk.Dice.Draws(e.draws[int(e.sets[j])*match.DrawSize:][:chunk.Key.Sets*match.DrawSize], chunk.Key.First, e.round, e.seat)
		}
		return
	}
	for _, q := range e.queues {
		for k := range q.seats[e.seat].Len() {
			i, set := q.seats[e.seat].Member(k)
			j := e.slots[i].chunk
			draw := e.chunks[j].Dice.Draw(e.chunks[j].Key.First+int64(set-e.sets[j]), e.round, e.seat)
			draw.Put(e.draws[int(set)*match.DrawSize:])
		}
	}
}

// move makes the moves of a bot whose batch is answered.
func (e *Engine) move(q *queue) {
	e.noteFaults(q, e.seat)
	q.seats[e.seat].Move(e.referee, e.states, e.seat, q.batch.Holds, e.rows[e.roll])
	e.roll++
}
