package store

import (
	"errors"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// parseURL quotes nothing of the URL in its error but the paths of TLS files.
func parseURL(target string) (*pgxpool.Config, error) {
	parsed, err := pgxpool.ParseConfig(target)
	if err == nil && !passwordSpills(target, parsed.ConnConfig) {
		return parsed, nil
	}
	if err != nil && strings.Contains(err.Error(), "failed to configure TLS") {
		settingNames := strings.NewReplacer("read CA file", "read sslrootcert", "read cert", "read sslcert",
			"unable to add CA to cert pool", "sslrootcert holds no certificate")
		cause := errors.Unwrap(err).Error()
		return nil, errors.New("the database's TLS settings are not valid: " + settingNames.Replace(cause))
	}
	return nil, errors.New("the database URL is not valid: write it like postgres://USER:PASSWORD@HOST:5432/NAME?sslmode=require, " +
		"with any of @ / ? # % in the password as %40 %2F %3F %23 %25")
}

// passwordSpills reports whether a password that was not escaped has been read as
// other parts of the URL, which messages show. The @ that ends it is then among them.
func passwordSpills(target string, c *pgx.ConnConfig) bool {
	parts := slices.Collect(maps.Keys(c.RuntimeParams))
	parts = append(parts, c.Host, c.Database)
	if c.Password == "" {
		_, fragment, _ := strings.Cut(target, "#")
		parts = append(parts, fragment)
	}
	return strings.Contains(strings.Join(parts, ""), "@")
}

// describe writes a short URL that says which database and schema are meant.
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
		query = append(query, "search_path="+url.PathEscape(schema))
	}
	u.RawQuery = strings.Join(query, "&")
	return u.String()
}

// withoutPasswords gives a valid URL as it was typed, less its passwords. It
// divides the URL as libpq does, which allows more than package url.
func withoutPasswords(target string) string {
	scheme, rest, _ := strings.Cut(target, "://")
	kept := scheme + "://"
	if end := strings.IndexAny(rest, "@/"); end >= 0 && rest[end] == '@' {
		user, _, _ := strings.Cut(rest[:end], ":")
		kept = kept + user + "@"
		rest = rest[end+1:]
	}
	address, query, _ := strings.Cut(rest, "?")
	settings := slices.DeleteFunc(strings.Split(query, "&"), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		name, _ = url.PathUnescape(name)
		return strings.Contains(strings.ToLower(name), "password")
	})
	return strings.TrimSuffix(kept+address+"?"+strings.Join(settings, "&"), "?")
}
