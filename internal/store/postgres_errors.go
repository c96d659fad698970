package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// These are SQLSTATE codes.
const (
	readOnlyServer = "25006"
	notPermitted   = "42501"
	notInEncoding  = "22P05"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

func (p *postgresEngine) transient(err error) bool {
	if p.connected.Err() != nil {
		return false
	}
	switch code := sqlState(err); code {
	case "57P01", "57P02", "57P03", "57P05", // the server or the session is stopping or starting
		readOnlyServer,   // a failover is under way
		"25P03",          // idleLimit
		"53300",          // too many connections
		"40001", "40P01": // a conflict with another transaction
		return true
	case "":
		return isLostConnection(err)
	default:
		return strings.HasPrefix(code, "08") // connection exceptions
	}
}

func isLostConnection(err error) bool {
	for _, lost := range []error{io.EOF, io.ErrUnexpectedEOF, pgconn.ErrConnClosed, driver.ErrBadConn, sql.ErrConnDone} {
		if errors.Is(err, lost) {
			return true
		}
	}
	_, cannotConnect := errors.AsType[*pgconn.ConnectError](err)
	_, networkFailed := errors.AsType[*net.OpError](err)
	return cannotConnect || networkFailed || pgconn.SafeToRetry(err)
}

func (p *postgresEngine) explain(err error) error {
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return connectError{failed}
	}
	switch sqlState(err) {
	case notPermitted:
		return fmt.Errorf("%w; use the role that owns the tables, or ask its holder for a GRANT", err)
	case notInEncoding:
		return fmt.Errorf("%w; use a database made with createdb --encoding=UTF8", err)
	}
	return err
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
	if strings.Contains(text, "tls") { // the server has answered
		return "cannot connect: " + text
	}
	return "cannot connect: " + text + "; is PostgreSQL running there?"
}

func (p *postgresEngine) notOursError(table string) error {
	return userError{message: fmt.Sprintf("%s is not a Dice Arena database (it holds the table %q); %s", p.location, table, ownSchemaAdvice)}
}

const ownSchemaAdvice = "use an empty database, or create a schema and add ?search_path=SCHEMA to the URL"
