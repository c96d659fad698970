package results

import (
	"context"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/store"
)

// Copied says what became of one tournament in a [Copy].
type Copied struct {
	From  int64 `json:"from"`  // its number in the source
	To    int64 `json:"to"`    // its number in the target
	Added bool  `json:"added"` // false if the target had it already
}

// Copy adds to one database, in one transaction, the tournaments of another
// that it lacks, unfinished ones included, and rates its ladders anew. A
// tournament keeps its number unless the target has used that one or a higher;
// in a target with no tournaments, all do. Nothing in the target is overwritten,
// not even an unfinished copy of a tournament that the source has finished.
//
// Contests are copied whole, and an earlier copy of one is brought up to date.
func Copy(ctx context.Context, from, to *DB) ([]Copied, error) {
	if from == nil || to == nil {
		return nil, store.ErrNilDB
	}
	numbers, added, err := store.Of(from).CopyTo(ctx, store.Of(to))
	if err != nil {
		return nil, err
	}
	copied := []Copied{}
	for _, id := range slices.Sorted(maps.Keys(numbers)) {
		copied = append(copied, Copied{From: int64(id), To: int64(numbers[id]), Added: added[id]})
	}
	return copied, nil
}
