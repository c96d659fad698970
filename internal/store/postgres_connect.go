package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// idleLimit is how long the server lets a suspended process hold locks.
	idleLimit      = 20 * time.Second
	connectTimeout = 5 * time.Second
)

// configure adds what every connection needs to the settings of the URL.
func (p *postgresEngine) configure() {
	c := p.config
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, connectTimeout)
	c.RuntimeParams["application_name"] = cmp.Or(c.RuntimeParams["application_name"], "dicearena")
	c.RuntimeParams["client_encoding"] = "UTF8"
	// PgBouncer refuses a search_path among the parameters of a new connection.
	searchPath := c.RuntimeParams["search_path"]
	delete(c.RuntimeParams, "search_path")

	// A server that has become a standby is left, so that the next try can find the new primary.
	staysOpen := c.OnPgError
	c.OnPgError = func(conn *pgconn.PgConn, e *pgconn.PgError) bool {
		return e.Code != readOnlyServer && staysOpen(conn, e)
	}
	c.DialFunc = dialUntil(p.connected, c.DialFunc)
	bare := c.Config.Copy()
	c.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		ctx, cancel := context.WithTimeout(ctx, c.ConnectTimeout)
		defer cancel()
		if p.schema.Load() == nil {
			if err := p.chooseSchema(ctx, conn, bare, searchPath); err != nil {
				return err
			}
		}
		// With one schema on the path, no statement can reach a table of another.
		// Keep-alives free the locks of a machine that vanishes, within a minute.
		// Tables grow faster than their statistics, so a scan that was cheap when a
		// statement was planned soon is not.
		err := conn.Exec(ctx, fmt.Sprintf(`SET search_path = %s; SET idle_in_transaction_session_timeout = %d;
			SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
			SET enable_seqscan = off; SET jit = off`, pgx.Identifier{*p.schema.Load()}.Sanitize(), idleLimit.Milliseconds())).Close()
		if err != nil {
			return err
		}
		return p.chooseEncoding(ctx, conn)
	}
}

// chooseEncoding leaves UTF-8, unless the database has another encoding and results
// of schema 1. Their text is UTF-8 that the server took for its own encoding, and
// reads back whole only in the same way.
func (p *postgresEngine) chooseEncoding(ctx context.Context, conn *pgconn.PgConn) error {
	if encoding := conn.ParameterStatus("server_encoding"); encoding == "UTF8" || encoding == "SQL_ASCII" {
		return nil
	}
	raw, err := firstRow(ctx, conn, `SELECT bool_or(coalesce((to_jsonb(arena) ->> 'raw_text')::bool, last_tournament > 0)) FROM arena`)
	if err != nil && !strings.HasPrefix(sqlState(err), "42") { // that class means no such table of ours
		return err
	}
	p.narrowText.Store(err != nil || string(raw[0]) != "t")
	if p.narrowText.Load() {
		return nil
	}
	_, err = firstRow(ctx, conn, `SELECT set_config('client_encoding', current_setting('server_encoding'), false)`)
	return err
}

// chooseSchema takes the first schema on the search path. PostgreSQL's default
// path begins with "$user", so that creating a schema named as the role would
// hide the role's results: on such a path, the schema of its oldest results is taken.
func (p *postgresEngine) chooseSchema(ctx context.Context, conn *pgconn.PgConn, bare *pgconn.Config, searchPath string) error {
	if searchPath != "" {
		if err := p.checkOwnSession(ctx, conn, bare); err != nil {
			return err
		}
		if _, err := firstRow(ctx, conn, `SELECT set_config('search_path', $1, false)`, []byte(searchPath)); err != nil {
			return err
		}
	}
	found, err := firstRow(ctx, conn, `SELECT coalesce((SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
			WHERE relname = $1 AND nspname = ANY (current_schemas(false)) AND pg_get_userbyid(relowner) = current_user
			AND current_schema() = current_user AND strpos(path, '$user') > 0 ORDER BY c.oid LIMIT 1), current_schema()), path
		FROM current_setting('search_path') AS path`, []byte(versionTable))
	if err != nil {
		return err
	}
	if found[0] == nil {
		return userError{message: fmt.Sprintf("%s has no schema %s that this role may use; "+
			"correct the search_path, or make the schema with CREATE SCHEMA, or GRANT USAGE on it", p.location, found[1])}
	}
	p.schema.CompareAndSwap(nil, new(string(found[0])))
	return nil
}

// checkOwnSession refuses a pooler that is seen to give two clients one session.
// Such a pooler would lose our search path, and hand it to other programs.
func (p *postgresEngine) checkOwnSession(ctx context.Context, conn *pgconn.PgConn, bare *pgconn.Config) error {
	const query = `SELECT pg_backend_pid()`
	mine, err := firstRow(ctx, conn, query)
	if err != nil || string(mine[0]) == fmt.Sprint(conn.PID()) { // a pooler makes up the number that it announces
		return err
	}
	other, err := pgconn.ConnectConfig(ctx, bare)
	if err != nil {
		return err
	}
	defer other.Close(ctx)
	theirs, err := firstRow(ctx, other, query)
	if err == nil && bytes.Equal(mine[0], theirs[0]) {
		return userError{message: p.location + " is behind a pooler that shares sessions; connect directly, or set its pool_mode to session"}
	}
	return err
}

// firstRow runs a query that always gives a row, and gives that as text.
func firstRow(ctx context.Context, conn *pgconn.PgConn, query string, args ...[]byte) ([][]byte, error) {
	result := conn.ExecParams(ctx, query, args, nil, nil, nil).Read()
	if result.Err != nil {
		return nil, result.Err
	}
	return result.Rows[0], nil
}

// dialUntil makes sockets that are closed when connected ends. Cancelling a query
// is not enough: pgx then waits up to 15 s for a silent server to say goodbye.
func dialUntil(connected context.Context, dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if err := connected.Err(); err != nil {
			return nil, err
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(connected, cancel)()
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return socket{conn, context.AfterFunc(connected, func() { _ = conn.Close() })}, nil
	}
}

type socket struct {
	net.Conn
	unregister func() bool
}

func (s socket) Close() error {
	s.unregister()
	return s.Conn.Close()
}
