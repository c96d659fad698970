package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// closeTime is how long connections get to close in good order.
	closeTime = 500 * time.Millisecond
	// migrationLock is the first half of an advisory key; the schema is the second.
	migrationLock = 0x64696365
)

// postgresEngine is the engine of a PostgreSQL schema.
type postgresEngine struct {
	*Store
	config    *pgx.ConnConfig // of every connection
	queuePool *pgxpool.Pool
	schema    atomic.Pointer[string] // nil until the first connection

	// Every socket is closed when connected ends.
	connected  context.Context
	disconnect context.CancelFunc
}

func connectPostgres(target string) (*Store, error) {
	config, err := parseURL(target)
	if err != nil {
		return nil, err
	}
	p := &postgresEngine{config: config.ConnConfig}
	p.Store = &Store{
		engine: p, location: describe(p.config), dialect: goose.DialectPostgres,
		batch: 64, writers: make(chan struct{}, 2), retryTime: playRetryTime,
	}
	p.connected, p.disconnect = context.WithCancel(context.Background())
	p.configure()

	// Neither pool connects until it is used.
	config.MaxConns = 2
	config.MinConns = 0
	config.MinIdleConns = 0
	config.MaxConnIdleTime = time.Minute
	p.queuePool, err = pgxpool.NewWithConfig(p.connected, config)
	if err != nil {
		return nil, err
	}
	p.pool = stdlib.OpenDB(*p.config)
	p.pool.SetMaxOpenConns(4)
	p.pool.SetMaxIdleConns(4)
	p.pool.SetConnMaxIdleTime(time.Minute)
	return p.Store, nil
}

func (p *postgresEngine) close() error {
	defer p.disconnect()
	defer time.AfterFunc(closeTime, p.disconnect).Stop()
	p.queuePool.Close()
	return p.pool.Close()
}

func (p *postgresEngine) flush() error { return nil } // a commit does

func (p *postgresEngine) openRetryTime() time.Duration { return 0 }

func (p *postgresEngine) tableNames(ctx context.Context) ([]string, error) {
	return column[string](p.alone(ctx), `SELECT relname FROM pg_class c
		WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind IN ('r', 'p')
		AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
		ORDER BY relname`)
}

func (p *postgresEngine) migrating(ctx context.Context, migrate func() error) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer release(conn)
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1, oid::int) FROM pg_namespace WHERE nspname = current_schema()`, migrationLock); err != nil {
		return err
	}
	return migrate()
}

func (p *postgresEngine) initialise(context.Context) error { return nil }

func (s *Store) postgres() *postgresEngine { return s.engine.(*postgresEngine) }

// DisconnectIfSilent closes every connection for good unless the database answers
// in time. All that waits for the database then fails at once.
func (s *Store) DisconnectIfSilent(limit time.Duration) {
	p := s.postgres()
	ctx, cancel := context.WithTimeout(p.connected, limit)
	defer cancel()
	if err := s.execAlone(ctx, `SELECT 1`); err != nil {
		p.disconnect()
	}
}

// Disconnected is closed once [Store.DisconnectIfSilent] or [Store.Close] has closed the connections.
func (s *Store) Disconnected() <-chan struct{} { return s.postgres().connected.Done() }
