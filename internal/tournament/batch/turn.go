package batch

import (
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/wire"
)

// A bot's failure to answer is the referee's forfeit, so answers are moves as they stand.
var _ = [1]struct{}{}[process.Failed-match.ForfeitMove]

// Next gives the next batch with the bot that must answer it, or a nil batch
// once every match is over. The caller fills in the answers before it calls again.
func (e *Engine) Next() (Bot, *process.Batch) {
	for {
		for e.next < len(e.queues) {
			q := e.queues[e.next]
			if e.next++; q.batch.Len() > 0 {
				return q.bot, &q.batch
			}
		}
		if len(e.rows) > 0 {
			e.apply(e.rows[0])
			e.rows = e.rows[1:]
		}
		if len(e.rows) == 0 && !e.nextTurn() {
			return nil, nil
		}
		e.pack()
		e.next = 0
	}
}

// nextTurn begins the next seat's turn, or reports false if no match goes on.
//
// Every match takes a turn before any takes the next. If one of a set ran
// ahead, a bot could remember a rival's dice there and know its own in another.
func (e *Engine) nextTurn() bool {
	if e.seat++; int(e.seat) == e.players {
		if !e.dropFinished(e.round) {
			e.seat--
			return false
		}
		e.round, e.seat = e.round+1, 0
	}
	e.rows = e.moves.rows(hand.MaxRolls - 1)
	e.beginTurn(e.round, e.seat)
	return true
}

// beginTurn plays the turns that a table of holds decides. In the others it
// makes the first roll, and lists the matches that ask for a hold.
func (e *Engine) beginTurn(round uint16, seat uint8) {
	e.drawTurn(round, seat)
	clear(e.counts[:len(e.queues)])
	referee, states, slots, draws, asking := e.referee, e.states, e.slots, e.draws, e.asking[:0]
	firsts, seconds := e.rows[0], e.rows[1]
	for _, i := range e.live {
		s, slot := &states[i], &slots[i]
		if s.Seat != seat || s.Round != round || s.Over() {
			continue
		}
		q, draw := slot.queues[seat%hand.MaxPlayers], match.ReadDraw(draws[int(slot.set)*match.DrawSize:])
		if holds := e.holds[q]; holds != nil {
			if first, second, ok := referee.PlayTurn(s, draw, holds); ok {
				firsts[i], seconds[i] = first+1, second+1
				continue
			}
		}
		if referee.Begin(s, draw); s.Asking() {
			asking = append(asking, question{i, q})
			e.counts[q]++
		}
	}
	e.asking = asking
}

// drawTurn encrypts the turn's dice: in bulk, which is many times faster, until
// few matches are left.
func (e *Engine) drawTurn(round uint16, seat uint8) {
	if len(e.live) > len(e.states)/32 {
		draws := e.draws
		for _, chunk := range e.chunks {
			size := int(chunk.Key.Sets) * match.DrawSize
			chunk.Dice.Draws(draws[:size], chunk.Key.First, round, seat)
			draws = draws[size:]
		}
		return
	}
	chunk, first := 0, int64(0) // the chunk's first set in e.draws
	for _, i := range e.live {
		slot := &e.slots[i]
		for ; chunk < int(slot.chunk); chunk++ {
			first += e.chunks[chunk].Key.Sets
		}
		draw := e.chunks[chunk].Dice.Draw(e.chunks[chunk].Key.First+int64(slot.set)-first, round, seat)
		draw.Put(e.draws[int(slot.set)*match.DrawSize:])
	}
}

// pack fills the queues' batches. It is a pass of its own because reading a view
// that has only just been written stalls the processor. Like apply, it goes
// through the matches in order and not bot by bot, which would miss the cache.
func (e *Engine) pack() {
	for i, q := range e.queues {
		q.batch.Reset(e.referee.Rules)
		e.cursors[i] = q.batch.Extend(int(e.counts[i]))
	}
	size, states, spaces := wire.ViewSize(e.players), e.states, &e.cursors
	for _, ask := range e.asking {
		space := spaces[ask.queue]
		wire.Pack(space[:size], &states[ask.match].View)
		spaces[ask.queue] = space[size:]
	}
}

// apply makes the batches' moves, and keeps on the list the matches that ask again.
func (e *Engine) apply(row []byte) {
	for i, q := range e.queues {
		e.noteFaults(q, e.seat)
		e.cursors[i], e.counts[i] = q.batch.Holds, 0
	}
	referee, states, asking, holds, n := e.referee, e.states, e.asking, &e.cursors, 0
	for _, ask := range asking {
		s, move := &states[ask.match], holds[ask.queue][0]
		holds[ask.queue], row[ask.match] = holds[ask.queue][1:], move+1
		if referee.Move(s, move); s.Asking() {
			asking[n] = ask
			e.counts[ask.queue]++
			n++
		}
	}
	e.asking = asking[:n]
}
