package lockstep

import (
	"context"

	"github.com/dicearena/dicearena/internal/botproc"
	"github.com/dicearena/dicearena/internal/hand"
	"github.com/dicearena/dicearena/internal/match"
	"github.com/dicearena/dicearena/internal/wire"
)

// A bot's failure to answer is the referee's forfeit, so answers are moves as they stand.
var _ = [1]struct{}{}[botproc.Failed-match.ForfeitMove]

// playTurn plays one seat's turn in every live match.
//
// Bots are asked one after another, so that a worker keeps one core busy and
// no bot's clock runs while the arena waits for another.
func (e *Engine) playTurn(ctx context.Context, round uint16, seat uint8) error {
	e.beginTurn(round, seat)
	rows := e.moves.rows(hand.MaxRolls - 1)
	for _, q := range e.queues {
		for roll := 0; len(q.matches) > 0; roll++ {
			e.pack(q)
			e.LastAsked = q.bot
			err := q.bot.Ask(ctx, &q.batch)
			q.strikes += int64(len(q.batch.Strikes))
			if err != nil {
				return err
			}
			e.noteFaults(q, seat)
			e.apply(q, rows[roll])
		}
	}
	return nil
}

// beginTurn makes the first rolls, and queues each match for its bot.
func (e *Engine) beginTurn(round uint16, seat uint8) {
	e.drawTurn(round, seat)
	for _, q := range e.queues {
		q.matches = q.matches[:0]
	}
	game, states, slots, draws, queues := e.game, e.states, e.slots, e.draws, e.queues
	for _, i := range e.live {
		s, slot := &states[i], &slots[i]
		if s.Seat != seat || s.Round != round || s.Over() {
			continue
		}
		if game.Begin(s, match.ReadDraw(draws[int(slot.set)*match.DrawSize:])); s.Asking() {
			q := queues[slot.queues[seat%hand.MaxPlayers]]
			q.matches = append(q.matches, i)
		}
	}
}

// drawTurn encrypts the turn's dice: in bulk, which is many times faster, until
// few matches are left.
func (e *Engine) drawTurn(round uint16, seat uint8) {
	if len(e.live) > len(e.states)/32 {
		draws := e.draws
		for _, job := range e.jobs {
			size := int(job.Key.Sets) * match.DrawSize
			job.Dice.Draws(draws[:size], job.Key.First, round, seat)
			draws = draws[size:]
		}
		return
	}
	job, first := 0, int64(0) // the job's first set in e.draws
	for _, i := range e.live {
		slot := &e.slots[i]
		for ; job < int(slot.job); job++ {
			first += e.jobs[job].Key.Sets
		}
		draw := e.jobs[job].Dice.Draw(e.jobs[job].Key.First+int64(slot.set)-first, round, seat)
		draw.Put(e.draws[int(slot.set)*match.DrawSize:])
	}
}

// pack fills a queue's batch. It is a pass of its own because reading a view
// that has only just been written stalls the processor.
func (e *Engine) pack(q *queue) {
	q.batch.Reset(e.game.Rules)
	space, size, states := q.batch.Extend(len(q.matches)), wire.ViewSize(e.players), e.states
	for _, i := range q.matches {
		states[i].Pack(space[:size])
		space = space[size:]
	}
}

// apply makes a batch's moves, and keeps in the queue the matches that ask again.
func (e *Engine) apply(q *queue, row []byte) {
	game, states, matches, holds, n := e.game, e.states, q.matches, q.batch.Holds, 0
	for view, i := range matches {
		s, move := &states[i], holds[view]
		row[i] = move + 1
		if game.Move(s, move); s.Asking() {
			matches[n] = i
			n++
		}
	}
	q.matches = matches[:n]
}
