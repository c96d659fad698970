package store

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dicearena/dicearena/internal/store/record"
)

func (p *postgresEngine) removeStaleLocks() {}

// lockSession opens a session that holds a tournament's lock. Advisory locks span the
// database, so the key includes something that belongs to this schema.
func (p *postgresEngine) lockSession(ctx context.Context, id record.TournamentID) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared('tournaments'::regclass::oid::int, $1)`, id); err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

func (p *postgresEngine) markRunning(ctx context.Context, id record.TournamentID) (func(), error) {
	conn, err := p.lockSession(ctx, id)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var holder sync.WaitGroup
	holder.Go(func() {
		for conn != nil {
			_, _ = conn.WaitForNotification(ctx) // none comes: this returns when the session or ctx ends
			release(conn)
			conn = p.lockAgain(ctx, id)
		}
	})
	return func() {
		stop()
		holder.Wait()
	}, nil
}

// lockAgain tries until the server is back. It gives nil if the context ends first.
func (p *postgresEngine) lockAgain(ctx context.Context, id record.TournamentID) *pgx.Conn {
	for sleep(ctx, 100*time.Millisecond) == nil {
		conn, err := p.lockSession(ctx, id)
		if err == nil {
			return conn
		}
	}
	return nil
}

// release unlocks before closing, since a server ends a session in its own time.
func release(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	_, _ = conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
	_ = conn.Close(ctx)
}

func (p *postgresEngine) running(t *Tx) (map[record.TournamentID]bool, error) {
	ids, err := column[record.TournamentID](t, `SELECT objid::bigint FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND classid = 'tournaments'::regclass
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	live := map[record.TournamentID]bool{}
	for _, id := range ids {
		live[id] = true
	}
	return live, err
}
