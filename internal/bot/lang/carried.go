package lang

import (
	"context"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// cachedCopy returns the folder of the cache that holds source which the arena carries.
func cachedCopy(ctx context.Context, r *Request, source sdkcopy.Tree) (string, error) {
	name := "carried-" + source.Hash[:32]
	dir, _, err := r.Find(name)
	if err != nil || source.IsIn(dir) {
		return dir, err
	}
	unlock, err := r.Cache.Lock(ctx, "carried")
	if err != nil {
		return "", err
	}
	defer unlock()
	if source.IsIn(dir) {
		return dir, nil
	}
	return dir, refill(r.Cache, name, source.Write)
}
