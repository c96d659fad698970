package results

import (
	"context"

	"github.com/dicearena/dicearena/internal/store"
)

// Copied says what became of one tournament in a [Copy].
type Copied struct {
	From  int64 `json:"from"`  // its number in the source
	To    int64 `json:"to"`    // its number in the target
	Added bool  `json:"added"` // false if the target had it already
	// Updated says that the target had an unfinished copy, which has been brought up to date.
	Updated bool `json:"updated"`
}

// Copy adds to one database, in one transaction, the tournaments of another
// that it lacks, unfinished ones included, and rates its ladders anew. A
// tournament keeps its number unless the target has used that one or a higher;
// in a target with no tournaments, all do. An unfinished copy that the source has
// played further is brought up to date, unless it is being played in the target.
//
// Contests are copied whole, and an earlier copy of one is brought up to date.
func Copy(ctx context.Context, from, to *DB) ([]Copied, error) {
	if from == nil || to == nil {
		return nil, store.ErrNilDB
	}
	done, err := store.Of(from).CopyTo(ctx, store.Of(to))
	if err != nil {
		return nil, err
	}
	copied := []Copied{}
	for _, c := range done {
		copied = append(copied, Copied{From: int64(c.From), To: int64(c.To), Added: c.Added, Updated: c.Updated})
	}
	return copied, nil
}
