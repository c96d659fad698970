package source

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

const (
	maxNameLength = 64
	reservedRunes = "=@:/"
)

// DefaultName is the name of the bot at an absolute path, if it is given none.
func DefaultName(path string, isDir bool) string {
	name := filepath.Base(path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	switch {
	case isDir && !isArchiveOrSource(name):
	case !isDir && (name == "run" || stem != name && (stem == "main" || stem == "bot")):
		name = filepath.Base(filepath.Dir(path))
	case stem != "":
		name = stem
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if strings.ContainsRune(reservedRunes, r) {
			return '-'
		}
		return r
	}, name))
}

// isArchiveOrSource tells a folder's extension from the rest of a dotted name:
// j.smith and j.jones are two students, and bot-1.2 is not bot-1.
func isArchiveOrSource(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".go", ".py", ".js", ".bot", ".d", ".git", ".zip", ".tar":
		return true
	}
	return false
}

// CheckName refuses a name that a user's bot at this path cannot have.
func CheckName(name, path string) error {
	problem := ""
	switch _, taken := builtin.Version(name); {
	case strings.TrimSpace(name) == "":
		problem = "is empty"
	case !utf8.ValidString(name) || strings.ContainsFunc(name, isControl):
		problem = "has a control character"
	case utf8.RuneCountInString(name) > maxNameLength:
		problem = "is longer than 64 characters"
	case strings.ContainsAny(name, reservedRunes):
		problem = "has one of = @ : /, which are reserved"
	case taken:
		problem = "belongs to a built-in bot"
	default:
		return nil
	}
	return usage.Errorf("the name %.80q %s; choose another with NAME=PATH, as in %q", name, problem, "mine="+path)
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
