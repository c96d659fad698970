package store

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// chooseSchema settles the one schema that every connection of the store will use.
func (p *postgresEngine) chooseSchema(ctx context.Context, conn *pgconn.PgConn, searchPath string) error {
	if searchPath != "" {
		if _, err := firstRow(ctx, conn, `SELECT set_config('search_path', $1, false)`, []byte(searchPath)); err != nil {
			return err
		}
	}
	session, err := firstRow(ctx, conn, `SELECT current_setting('search_path'), current_schema(), current_user`)
	if err != nil {
		return err
	}
	path := string(session[0])
	schema := string(session[1])
	role := string(session[2])
	if schema == "" {
		return userError{message: fmt.Sprintf("%s has no schema %s that this role may use; "+
			"correct the search_path, or make the schema with CREATE SCHEMA, or GRANT USAGE on it", p.location, path)}
	}
	// PostgreSQL's default path begins with "$user". Creating a schema with the
	// role's name must not hide the results that the role has further on.
	if schema == role && strings.Contains(path, "$user") {
		used, err := schemasWithResults(ctx, conn)
		if err != nil {
			return err
		}
		if len(used) > 1 {
			return userError{message: fmt.Sprintf("%s has this role's results in the schemas %s; choose one with search_path=SCHEMA in the URL",
				p.location, strings.Join(used, " and "))}
		}
		if len(used) == 1 {
			schema = used[0]
		}
	}
	p.schema.CompareAndSwap(nil, &schema)
	return nil
}

// schemasWithResults lists those on the search path in which the role owns an arena's tables.
func schemasWithResults(ctx context.Context, conn *pgconn.PgConn) ([]string, error) {
	const query = `SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relname = $1 AND nspname = ANY (current_schemas(false)) AND pg_get_userbyid(relowner) = current_user
		ORDER BY nspname`
	result := conn.ExecParams(ctx, query, [][]byte{[]byte(versionTable)}, nil, nil, nil).Read()
	var schemas []string
	for _, row := range result.Rows {
		schemas = append(schemas, string(row[0]))
	}
	return schemas, result.Err
}

// checkOwnSession refuses a pooler that is seen to give two clients one session. Such a
// pooler would lose our search path and our locks, and hand them to other programs.
func (p *postgresEngine) checkOwnSession(ctx context.Context, conn *pgconn.PgConn, bare *pgconn.Config) error {
	const query = `SELECT pg_backend_pid()`
	mine, err := firstRow(ctx, conn, query)
	if err != nil {
		return err
	}
	if string(mine[0]) == fmt.Sprint(conn.PID()) {
		return nil // there is no pooler: one makes up the number that it announces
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
