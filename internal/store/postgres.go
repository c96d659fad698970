package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// idleLimit is how long the server lets a suspended process hold locks.
	idleLimit      = 20 * time.Second
	connectTimeout = 5 * time.Second
	// migrationLock is the first half of an advisory key; the schema is the second.
	migrationLock = 0x64696365
)

// postgresEngine is the engine of a PostgreSQL schema.
type postgresEngine struct {
	*Store
	config *pgx.ConnConfig
}

func connectPostgres(target string) (*Store, error) {
	config, err := parseURL(target)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "dicearena"
	}
	// Keep-alives free the locks of a machine that vanishes, within a minute.
	// Tables grow faster than their statistics, so a scan that was cheap when a
	// statement was planned soon is not.
	settings := fmt.Sprintf(`SET idle_in_transaction_session_timeout = %d; SET enable_seqscan = off; SET jit = off;
		SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3`, idleLimit.Milliseconds())
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error { return conn.Exec(ctx, settings).Close() }

	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(4)
	pool.SetMaxIdleConns(4)
	pool.SetConnMaxIdleTime(time.Minute)
	s := &Store{
		pool: pool, location: describe(config), url: target, dialect: goose.DialectPostgres,
		batch: 64, writers: make(chan struct{}, 2), retryTime: playRetryTime,
	}
	s.engine = postgresEngine{s, config}
	return s, nil
}

// parseURL quotes nothing of the URL in its error. A password that was not
// escaped spills into the other parts, so those are checked for its end.
func parseURL(target string) (*pgx.ConnConfig, error) {
	parsed, err := pgxpool.ParseConfig(target)
	if err == nil {
		c := parsed.ConnConfig
		parts := append(slices.Collect(maps.Keys(c.RuntimeParams)), c.Host, c.Database)
		if _, fragment, _ := strings.Cut(target, "#"); !strings.Contains(strings.Join(parts, ""), "@") &&
			(c.Password != "" || !strings.Contains(fragment, "@")) {
			return c, nil
		}
	}
	return nil, errors.New("the database URL is not valid: write it like postgres://USER:PASSWORD@HOST:5432/NAME?sslmode=require, " +
		"with any of @ / ? # % in the password as %40 %2F %3F %23 %25")
}

// describe writes a URL from those parts of a configuration that are no secret.
func describe(c *pgx.ConnConfig) string {
	u := url.URL{Scheme: "postgres", User: url.User(c.User), Path: "/" + c.Database}
	port := strconv.Itoa(int(c.Port))
	var query []string
	if strings.HasPrefix(c.Host, "/") {
		query = append(query, "host="+c.Host, "port="+port)
	} else {
		u.Host = net.JoinHostPort(c.Host, port)
	}
	if schema := c.RuntimeParams["search_path"]; schema != "" {
		query = append(query, "search_path="+url.QueryEscape(schema))
	}
	u.RawQuery = strings.Join(query, "&")
	return u.String()
}

func (p postgresEngine) transient(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch e.Code {
		case "57P01", "57P02", "57P03", "57P05", // the server or the session is stopping or starting
			"25P03",          // idleLimit
			"53300",          // too many connections
			"40001", "40P01": // a conflict with another transaction
			return true
		}
		return strings.HasPrefix(e.Code, "08") // connection exceptions
	}
	return errors.As(err, new(*pgconn.ConnectError)) || errors.As(err, new(*net.OpError)) || pgconn.SafeToRetry(err) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
}

func (p postgresEngine) openRetryTime() time.Duration { return 0 }

func (p postgresEngine) notOursError(table string) error {
	return userError{message: fmt.Sprintf("%s is not a Dice Arena database (it holds the table %q); "+
		"use an empty database, or create a schema and add ?search_path=SCHEMA to the URL", p.location, table)}
}

func (p postgresEngine) tableNames(ctx context.Context) ([]string, error) {
	names, err := p.names(ctx, `SELECT relname FROM pg_class c
		WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind IN ('r', 'p')
		AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
		ORDER BY relname`)
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return nil, connectError{failed}
	}
	return names, err
}

// A connectError tells on one line what pgx lists for each address and mode.
type connectError struct{ *pgconn.ConnectError }

func (e connectError) Unwrap() error { return e.ConnectError }

func (e connectError) Error() string {
	if refused, ok := errors.AsType[*pgconn.PgError](e.ConnectError); ok {
		return "cannot connect: " + refused.Message
	}
	cause := e.ConnectError.Unwrap()
	if dial, ok := errors.AsType[*net.OpError](cause); ok {
		cause = dial.Err
	}
	text, _, _ := strings.Cut(strings.TrimPrefix(cause.Error(), "connect: "), "\n")
	return "cannot connect: " + text + "; is PostgreSQL running there?"
}

func (p postgresEngine) migrating(ctx context.Context, migrate func() error) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx) // which releases the lock
	locked, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1, oid::int) FROM pg_namespace WHERE nspname = current_schema()`, migrationLock)
	if err != nil {
		return err
	}
	if locked.RowsAffected() == 0 {
		return errors.New("its search_path names no schema that you may use; make one with CREATE SCHEMA")
	}
	return migrate()
}

func (p postgresEngine) initialise(context.Context) error { return nil }

func (p postgresEngine) removeStaleLocks() {}

// lockSession opens a session that holds a tournament's lock. Advisory locks span the
// database, so the key includes something that belongs to this schema.
func (p postgresEngine) lockSession(ctx context.Context, id int64) (*pgx.Conn, error) {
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

func (p postgresEngine) markRunning(ctx context.Context, id int64) (func(), error) {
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
			for conn = nil; conn == nil && sleep(ctx, 100*time.Millisecond) == nil; {
				conn, _ = p.lockSession(ctx, id)
			}
		}
	})
	return func() {
		stop()
		holder.Wait()
	}, nil
}

// release unlocks before closing, since a server ends a session in its own time.
func release(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_, _ = conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
	_ = conn.Close(ctx)
}

func (p postgresEngine) running(t *Tx) (map[int64]bool, error) {
	ids, err := column[int64](t, `SELECT objid::bigint FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND classid = 'tournaments'::regclass
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	live := map[int64]bool{}
	for _, id := range ids {
		live[id] = true
	}
	return live, err
}
