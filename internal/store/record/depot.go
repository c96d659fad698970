package record

import "context"

// A Depot holds what workers need besides the ledger. Like the ledger's, its
// methods can be repeated, and wait for a database that is restarting.
type Depot interface {
	// URL is the address of the PostgreSQL database, password included, or ""
	// for the embedded file. It must reach no output and no bot.
	URL() string
	// Remote lists the unfinished tournaments that workers play, oldest first.
	Remote(ctx context.Context) ([]int64, error)

	// PutBot stores a packed bot, unless its hash is there already, and keeps
	// it at least until the tournament is finished or deleted.
	PutBot(ctx context.Context, id int64, hash string, packed []byte) error
	// Bot gives a stored bot, unverified, or an error that wraps
	// results.ErrNotFound.
	Bot(ctx context.Context, hash string) ([]byte, error)
}

// Depot gives the depot in the same database as the handle's ledger.
func (h *Handle) Depot() Depot { return h.ledger.(Depot) }
