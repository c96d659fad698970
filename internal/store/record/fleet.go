package record

import (
	"context"
	"strconv"
	"time"
)

// QueuePrefix begins the name of each of the arena's River queues.
const QueuePrefix = "dicearena_"

// QueueName names the River queue of a tournament.
func QueueName(id int64) string { return QueuePrefix + strconv.FormatInt(id, 10) }

// A Fleet holds what workers know of each other and of River's jobs. It needs
// PostgreSQL, whose clock is the only one that it reads. Like the ledger's, its
// methods can be repeated, and wait for a database that is restarting.
type Fleet interface {
	// Migrate creates the arena's tables if need be, and calls migrate while no
	// other process migrates.
	Migrate(ctx context.Context, migrate func() error) error

	// OpenQueue lets the workers of one edition join an unfinished tournament.
	OpenQueue(ctx context.Context, id int64, edition int) error
	// Edition is that of a tournament's queue, or 0 if it is not open.
	Edition(ctx context.Context, id int64) (int, error)
	// Sweep removes the jobs of tournaments that are finished or deleted.
	Sweep(ctx context.Context) error

	// Beat shows that a worker is alive and still holds these jobs.
	Beat(ctx context.Context, worker string, slots int, jobs []int64) error
	// Leave forgets a worker.
	Leave(ctx context.Context, worker string) error
	// Workers lists those that have beaten lately, with their refusals of a tournament.
	Workers(ctx context.Context, id int64) ([]Worker, error)
	// Refuse records why a worker stays out of a tournament. The zero Refusal
	// says that it no longer does.
	Refuse(ctx context.Context, id int64, worker string, why Refusal) error

	// Claim makes a worker the feeder of a queue, unless another has claimed it
	// within the lease. It gives 0, or else a term that stays the same for as
	// long as no other worker has been the feeder.
	Claim(ctx context.Context, id int64, worker string, lease time.Duration) (term int64, err error)
	// Resign ends a worker's claim, if it has one.
	Resign(ctx context.Context, id int64, worker string) error
	// Rescue offers again the jobs that no beat has named for some time, and counts them.
	Rescue(ctx context.Context, id int64, silence time.Duration) (int, error)
	// Backlog says how much work is left.
	Backlog(ctx context.Context, id int64) (Backlog, error)

	// NoteStrike keeps the cause of a bot's latest strike.
	NoteStrike(ctx context.Context, id int64, bot int, cause Disqualification) error
	// Conduct lists the entrants that have strikes or are disqualified.
	Conduct(ctx context.Context, id int64) ([]Conduct, error)
}

// Fleet gives the fleet in the same database as the handle's ledger.
func (h *Handle) Fleet() Fleet { return h.ledger.(Fleet) }

// A Worker is a live process that plays remote tournaments.
type Worker struct {
	Name    string
	Slots   int // how many jobs it plays at once
	Refusal Refusal
}

// A Refusal says why a worker cannot play a tournament.
type Refusal struct {
	Bot    string // "" if no one bot is the cause
	Reason string
}

// A Backlog is what a remote tournament still needs.
type Backlog struct {
	Matches          int64
	Waiting, Running int // jobs
}

// Conduct is how an entrant has behaved on all the workers.
type Conduct struct {
	Bot     int
	Strikes int64
	Out     bool
	// Cause is that of the disqualification, or else of the latest strike.
	Cause Disqualification
}
