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
		if err := work(&Tx{ctx: ctx, inner: inner, store: s, exactText: a == creating}); err != nil {
			return err
		}
		return inner.Commit()
	})
}

// Read runs work in a transaction that sees one moment of the database, and
// again after a transient error. If there are no tables yet, the result is ifBlank.
func (s *Store) Read(ctx context.Context, ifBlank error, work func(*Tx) error) error {
	return s.transact(ctx, readingForUser, ifBlank, work)
}

// update runs work in a transaction that holds a tournament's lock, and with
// withArena the lock of lockArena too. It does nothing to a finished tournament.
func (s *Store) update(ctx context.Context, id record.TournamentID, withArena bool, work func(*Tx) error) error {
	return s.transact(ctx, writing, s.deleted(id), func(t *Tx) error {
		if withArena {
			if _, err := t.lockArena(); err != nil {
				return err
			}
		}
		var finished bool
		err := t.One(`UPDATE tournaments SET finished = finished WHERE id = $1 RETURNING finished`, Row{id}, &finished)
		if errors.Is(err, sql.ErrNoRows) {
			return s.deleted(id)
		} else if err != nil || finished {
			return err
		}
		return work(t)
	})
}
