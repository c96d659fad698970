package store

import "context"

// MarkRunning shows the tournament as running until leave is called or the
// process ends, however it ends.
func (s *Store) MarkRunning(ctx context.Context, id int64) (leave func(), err error) {
	if err := s.checkWritable(); err != nil {
		return nil, err
	}
	err = s.retry(ctx, s.retryTime, func() error {
		leave, err = s.engine.markRunning(ctx, id)
		return err
	})
	return leave, err
}

// Running gives the tournaments for which a live process has called [Store.MarkRunning].
func (t *Tx) Running() (map[int64]bool, error) { return t.store.engine.running(t) }
