package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/dicearena/dicearena/internal/store/record"
)

// An access says what a transaction is for.
type access int

const (
	readingForUser access = iota // reading, for someone who waits
	reading                      // reading, for a tournament in play
	writing
	creating // writing, to a database that may be blank
)

// transact runs work in a transaction, and again from the start after a
// transient error. Reading sees one moment of the database. If the database is
// blank, and may stay so, the result is ifBlank.
func (s *Store) transact(ctx context.Context, a access, ifBlank error, work func(*Tx) error) error {
	if a >= writing {
		if err := s.checkWritable(); err != nil {
			return err
		}
	}
	retryTime := s.retryTime
	if a == readingForUser {
		retryTime = min(retryTime, readRetryTime)
	}
	return s.retry(ctx, retryTime, func() error {
		err := s.prepare(ctx, a == creating)
		if errors.Is(err, errBlank) {
			return ifBlank
		}
		if err != nil {
			return err
		}
		options := &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
		if a >= writing {
			options = &sql.TxOptions{Isolation: sql.LevelReadCommitted}
			select {
			case s.writers <- struct{}{}:
				defer func() { <-s.writers }()
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		inner, err := s.pool.BeginTx(ctx, options)
		if err != nil {
			return err
		}
		defer func() { _ = inner.Rollback() }()
		t := &Tx{ctx: ctx, inner: inner, store: s, irreplaceable: a == creating}
		if err := work(t); err != nil {
			return err
		}
		if err := inner.Commit(); err != nil || !t.irreplaceable {
			return err
		}
		// Matches can be played again, but what a person gave us cannot.
		return s.engine.flush()
	})
}

// Read runs work in a transaction that sees one moment of the database, and
// again after a transient error. If there are no tables yet, the result is ifBlank.
func (s *Store) Read(ctx context.Context, ifBlank error, work func(*Tx) error) error {
	return s.transact(ctx, readingForUser, ifBlank, work)
}

// update runs work in a transaction that holds a tournament's lock. It does nothing to a finished tournament.
func (s *Store) update(ctx context.Context, id record.TournamentID, work func(*Tx) error) error {
	return s.transact(ctx, writing, s.deleted(id), func(t *Tx) error { return t.whileUnfinished(id, work) })
}

// updateWithArena is update for work that needs the lock of [Tx.lockArena] too.
func (s *Store) updateWithArena(ctx context.Context, id record.TournamentID, work func(*Tx) error) error {
	return s.transact(ctx, writing, s.deleted(id), func(t *Tx) error {
		if _, err := t.lockArena(); err != nil {
			return err
		}
		return t.whileUnfinished(id, work)
	})
}

// whileUnfinished locks a tournament, and calls work unless it is finished.
func (t *Tx) whileUnfinished(id record.TournamentID, work func(*Tx) error) error {
	var finished bool
	err := t.One(`UPDATE tournaments SET finished = finished WHERE id = $1 RETURNING finished`, Row{id}, &finished)
	if errors.Is(err, sql.ErrNoRows) {
		return t.store.deleted(id)
	}
	if err != nil || finished {
		return err
	}
	return work(t)
}

// autocommit runs statements that are each their own transaction, so that a worker
// which is suspended holds no lock, and a heartbeat never waits behind a save.
func (s *Store) autocommit(ctx context.Context, work func(*Tx) error) error {
	return s.retry(ctx, s.retryTime, func() error { return work(s.alone(ctx)) })
}

func (s *Store) execAlone(ctx context.Context, query string, args ...any) error {
	return s.autocommit(ctx, func(t *Tx) error { return t.exec(query, args...) })
}
