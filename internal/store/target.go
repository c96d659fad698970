package store

import (
	"cmp"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
)

// DefaultTarget is the database of a command that is given no --db.
func DefaultTarget() string { return cmp.Or(os.Getenv("DICEARENA_DB"), "dicearena.db") }

// mistypedURL matches what was meant for PostgreSQL, and must not become the name of a file.
var mistypedURL = regexp.MustCompile(`(?i)^postgres(ql)?:|password=|dbname=`)

// urlOf gives the PostgreSQL URL that a target is, or "" for the path of a file.
func urlOf(target string) (string, error) {
	scheme, rest, isURL := strings.Cut(target, "://")
	scheme = strings.ToLower(strings.TrimSpace(scheme))
	switch {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return scheme + "://" + strings.TrimSpace(rest), nil
	case target == "", isURL, mistypedURL.MatchString(target):
		// The target is not quoted: it may hold a password.
		return "", errors.New("a database is the path of a file, or a URL like postgres://USER:PASSWORD@HOST/NAME")
	}
	return "", nil
}

func connect(target string) (*Store, error) {
	url, err := urlOf(target)
	switch {
	case err != nil:
		return nil, err
	case url == "":
		return connectSQLite(target)
	}
	return connectPostgres(url)
}

// DBFlag is what to append to a printed command so that it opens a database: " --db TARGET", quoted
// for a shell and less any password. It is "" for the default, and for a target that is not
// valid, since nothing tells which part of that is the password.
func DBFlag(target string) string {
	url, err := urlOf(target)
	switch {
	case err != nil, target == DefaultTarget():
		return ""
	case url == "":
		return " --db " + text.ShellWord(target)
	}
	if _, err := parseURL(url); err != nil {
		return ""
	}
	return " --db " + text.ShellWord(withoutPasswords(url))
}
