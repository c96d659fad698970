package record

import (
	"context"
	"time"
)

// A Ledger is some of the methods of store.Store, which documents them.
type Ledger interface {
	Create(ctx context.Context, plan *Plan) error
	Plan(ctx context.Context, id int64) (*Plan, error)
	Attend(ctx context.Context, id int64) (leave func(), err error)
	Recorded(ctx context.Context, id int64) (map[Key]bool, error)
	Save(ctx context.Context, plan *Plan, chunks []Chunk, elapsed time.Duration) error
	Disqualify(ctx context.Context, id int64, bot int, why Disqualification) error
	Finish(ctx context.Context, id int64) error
	Kept(ctx context.Context, plan *Plan, match int64) (replays []byte, forfeits []Forfeit, err error)
}

// A Depot is some of the methods of store.Store, which documents them.
type Depot interface {
	URL() string
	Remote(ctx context.Context) ([]int64, error)
	PutBot(ctx context.Context, id int64, hash string, packed []byte) error
	Bot(ctx context.Context, hash string) ([]byte, error)
}

// A Fleet is some of the methods of store.Store, which documents them.
type Fleet interface {
	Migrate(ctx context.Context, migrate func() error) error
	OpenQueue(ctx context.Context, id int64, edition int) error
	Edition(ctx context.Context, id int64) (int, error)
	Sweep(ctx context.Context) error
	Beat(ctx context.Context, worker string, slots int, jobs []int64) error
	Leave(ctx context.Context, worker string) error
	Workers(ctx context.Context, id int64) ([]Worker, error)
	Refuse(ctx context.Context, id int64, worker string, why Refusal) error
	Claim(ctx context.Context, id int64, worker string, lease time.Duration) (term int64, err error)
	Resign(ctx context.Context, id int64, worker string) error
	Rescue(ctx context.Context, id int64, silence time.Duration) (int, error)
	Backlog(ctx context.Context, id int64) (Backlog, error)
	NoteStrike(ctx context.Context, id int64, bot int, cause Disqualification) error
	Conduct(ctx context.Context, id int64) ([]Conduct, error)
}
