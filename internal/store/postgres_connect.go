package store

import (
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

// sessionSettings takes the schema and [idleLimit].
//   - With one schema on the path, no statement can reach a table of another.
//   - Keep-alives free the locks of a machine that vanishes, within a minute.
//   - Tables grow faster than their statistics, so a scan that was cheap when a
//     statement was planned soon is not.
const sessionSettings = `SET search_path = %s; SET idle_in_transaction_session_timeout = %d;
	SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
	SET enable_seqscan = off; SET jit = off`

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
			if err := p.checkOwnSession(ctx, conn, bare); err != nil {
				return err
			}
			if err := p.chooseSchema(ctx, conn, searchPath); err != nil {
				return err
			}
		}
		schema := pgx.Identifier{*p.schema.Load()}.Sanitize()
		err := conn.Exec(ctx, fmt.Sprintf(sessionSettings, schema, idleLimit.Milliseconds())).Close()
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
	encoding := conn.ParameterStatus("server_encoding")
	if encoding == "UTF8" || encoding == "SQL_ASCII" {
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
