package record

import (
	"context"
	"errors"
	"time"
)

// ErrIncomplete is the answer to finishing a tournament that has sets to play.
var ErrIncomplete = errors.New("the tournament has sets left to play")

// A Ledger stores tournaments as they are played. Several processes may write
// one tournament at once: every method can be repeated with no further effect,
// and waits for a database that is restarting.
type Ledger interface {
	// Create stores a new tournament and sets the plan's ID.
	Create(ctx context.Context, plan *Plan) error
	// Plan loads a tournament with its current strikes and disqualifications.
	// ID 0 means the latest that is not finished.
	Plan(ctx context.Context, id int64) (*Plan, error)
	// Attend shows the tournament as running until leave is called or the
	// process ends, however it ends.
	Attend(ctx context.Context, id int64) (leave func(), err error)

	// Recorded gives the keys of the stored chunks, true for the split ones.
	Recorded(ctx context.Context, id int64) (map[Key]bool, error)
	// Save stores, in one transaction, those chunks whose keys are new, and
	// adds elapsed to the tournament's playing time. It does nothing to a
	// finished tournament.
	Save(ctx context.Context, plan *Plan, chunks []Chunk, elapsed time.Duration) error
	// Disqualify takes an entrant out. The first reason given stands.
	Disqualify(ctx context.Context, id int64, bot int, why Disqualification) error
	// Finish computes the standings and brings the ladder up to date, or
	// returns ErrIncomplete if a table that counts lacks sets.
	Finish(ctx context.Context, id int64) error

	// Kept gives what is stored of one match: the Replays of the chunk that
	// holds it, and its kept forfeits by seat. Either may be empty.
	Kept(ctx context.Context, plan *Plan, match int64) (replays []byte, forfeits []Forfeit, err error)
}

// A Handle carries a ledger inside results.DB, which is declared as a Handle:
// our packages reach the ledger by conversion, and others cannot.
type Handle struct{ ledger Ledger }

// NewHandle wraps a ledger.
func NewHandle(ledger Ledger) *Handle { return &Handle{ledger} }

// Ledger unwraps the handle.
func (h *Handle) Ledger() Ledger { return h.ledger }
