package batch

import (
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/wire"
)

// A tabulated bot lets the engine look its holds up, which needs no batch. It is
// asked only in a turn that meets an unknown hold, or a view that is in the sample.
type tabulated interface {
	Holds() *position.Holds
}

// A queue is one bot's part of the matches.
type queue struct {
	bot   Answerer
	seats [hand.MaxPlayers]match.Turns
	batch process.Batch
	holds *position.Holds // of a tabulated bot
}

func (q *queue) reset(bot Answerer) {
	q.bot = bot
	q.holds = nil
	if t, ok := bot.(tabulated); ok {
		q.holds = t.Holds()
	}
	for seat := range q.seats {
		q.seats[seat].Reset()
	}
}

// prepare fills the batch with the views that the bot must answer.
func (q *queue) prepare(rules hand.Rules, states []match.State, seat uint8) {
	matches := q.seats[seat].Asking
	q.batch.Reset(rules)
	pack(q.batch.Extend(len(matches)), wire.ViewSize(rules.Players()), states, matches)
}

// pack writes the views of some matches. It copies pieces of a fixed size, which
// may overlap, because a call to copy a few bytes takes longer than the copying.
func pack(space []byte, size int, states []match.State, matches []int32) {
	const pieceSize = 16 // no view is smaller
	type piece = [pieceSize]byte
	if size == wire.ViewSize(2) {
		const size = 20
		for k, i := range matches {
			from := wire.Whole(&states[i].View)
			to := (*[size]byte)(space[k*size : k*size+size : k*size+size])
			*(*piece)(to[:]) = piece(from[:])
			*(*[size - pieceSize]byte)(to[pieceSize:]) = [size - pieceSize]byte(from[pieceSize:])
		}
		return
	}
	for k, i := range matches {
		from := wire.Whole(&states[i].View)[:size]
		to := space[k*size:][:size]
		*(*piece)(to) = piece(from)
		*(*piece)(to[size-pieceSize:]) = piece(from[size-pieceSize:])
		if size > 2*pieceSize {
			*(*piece)(to[pieceSize:]) = piece(from[pieceSize:])
		}
	}
}
