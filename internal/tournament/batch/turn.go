package batch

import (
	"context"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/wire"
)

// A bot's failure to answer is the referee's forfeit, so answers are moves as they stand.
var _ = [1]struct{}{}[process.Failed-match.ForfeitMove]

// playTurn plays one seat's turn in every live match.
//
// Bots are asked one after another, so that a worker keeps one core busy and
// no bot's clock runs while the arena waits for another.
func (e *Engine) playTurn(ctx context.Context, round uint16, seat uint8) error {
	e.beginTurn(round, seat)
	for _, row := range e.moves.rows(hand.MaxRolls - 1) {
		e.pack()
		for _, q := range e.queues {
			e.LastAsked = q.bot
			err := q.bot.Ask(ctx, &q.batch)
			q.strikes += int64(len(q.batch.Strikes))
			if err != nil {
				return err
			}
			e.noteFaults(q, seat)
		}
		e.apply(row)
	}
	return nil
}

// beginTurn makes the first rolls, and lists the matches that ask for a hold.
func (e *Engine) beginTurn(round uint16, seat uint8) {
	e.drawTurn(round, seat)
	clear(e.counts[:len(e.queues)])
	game, states, slots, draws, asking := e.game, e.states, e.slots, e.draws, e.asking[:0]
	for _, i := range e.live {
		s, slot := &states[i], &slots[i]
		if s.Seat != seat || s.Round != round || s.Over() {
			continue
		}
		if game.Begin(s, match.ReadDraw(draws[int(slot.set)*match.DrawSize:])); s.Asking() {
			q := slot.queues[seat%hand.MaxPlayers]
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

// pack fills the queues' batches. It is a pass of its own because reading a view
// that has only just been written stalls the processor. Like apply, it goes
// through the matches in order and not bot by bot, which would miss the cache.
func (e *Engine) pack() {
	for i, q := range e.queues {
		q.batch.Reset(e.game.Rules)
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
		e.cursors[i], e.counts[i] = q.batch.Holds, 0
	}
	game, states, asking, holds, n := e.game, e.states, e.asking, &e.cursors, 0
	for _, ask := range asking {
		s, move := &states[ask.match], holds[ask.queue][0]
		holds[ask.queue], row[ask.match] = holds[ask.queue][1:], move+1
		if game.Move(s, move); s.Asking() {
			asking[n] = ask
			e.counts[ask.queue]++
			n++
		}
	}
	e.asking = asking[:n]
}
