package store

import (
	"context"

	"github.com/dicearena/dicearena/internal/store/record"
)

// MarkRunning shows the tournament as running until leave is called or the
// process ends, however it ends.
func (s Tournaments) MarkRunning(ctx context.Context, id record.TournamentID) (leave func(), err error) {
	if err := s.store.checkWritable(); err != nil {
		return nil, err
	}
	err = s.store.retry(ctx, s.store.retryTime, func() error {
		leave, err = s.store.engine.markRunning(ctx, id)
		return err
	})
	return leave, err
}

// Running gives the tournaments for which a live process has called [Tournaments.MarkRunning].
func (t *Tx) Running() (map[record.TournamentID]bool, error) { return t.store.engine.running(t) }

// Running is [Tx.Running] by itself.
func (s Tournaments) Running(ctx context.Context) (running map[record.TournamentID]bool, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		running, err = t.Running()
		return err
	})
	return running, err
}
