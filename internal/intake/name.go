package intake

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake/download"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

const reservedRunes = "=@:/"

// DefaultName is the name of the bot at an absolute path, if it is given none.
func DefaultName(path string, isDir bool) string {
	name := filepath.Base(path)
	if !isDir && isNamedAfterFolder(name) {
		return withoutReserved(filepath.Base(filepath.Dir(path)))
	}
	return withoutReserved(download.Stem(name, isDir))
}

// isNamedAfterFolder matches the names of files that say nothing of whose they are.
func isNamedAfterFolder(file string) bool {
	stem := strings.TrimSuffix(file, filepath.Ext(file))
	return file == "run" || stem != file && (stem == "main" || stem == "bot")
}

func withoutReserved(name string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if strings.ContainsRune(reservedRunes, r) {
			return '-'
		}
		return r
	}, name))
}

// FitName makes any text, such as a person's name, into a name that a bot may have.
// Two long names stay distinct.
func FitName(given string) string {
	name := strings.Map(func(r rune) rune {
		if text.Hidden(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(given, "-"))
	name = strings.Join(strings.Fields(withoutStrayInvisibles(strings.Join(strings.Fields(name), " "))), " ")
	name = withoutReserved(name)
	if visible(name) == "" {
		return "unnamed"
	}
	if utf8.RuneCountInString(name) > manifest.MaxNameLength {
		name = withSuffix(string([]rune(name)[:40]), cache.Key(name)[:4])
	}
	if nameProblem(name) != "" {
		name = withSuffix(name, "2")
	}
	if nameProblem(name) != "" {
		return "unnamed-" + cache.Key(name)[:4]
	}
	return name
}

// withSuffix adds to a name, which gives way if the whole would be too long.
func withSuffix(name, suffix string) string {
	runes := []rune(name)
	return strings.TrimSpace(string(runes[:min(len(runes), manifest.MaxNameLength-1-len(suffix))])) + "-" + suffix
}

// CheckName refuses a name that a user's bot at this path cannot have.
func CheckName(name, path string) error {
	problem := nameProblem(name)
	if problem == "" {
		return nil
	}
	return usage.Errorf("the name %.80q %s; choose another with NAME=PATH, as in %q", name, problem, "mine="+path)
}

func nameProblem(name string) string {
	_, taken := builtin.Version(name)
	switch {
	case visible(name) == "":
		return "is empty"
	case !utf8.ValidString(name) || strings.ContainsFunc(name, text.Hidden):
		return "has a control character"
	case utf8.RuneCountInString(name) > manifest.MaxNameLength:
		return "is longer than 64 characters"
	case strings.ContainsAny(name, reservedRunes):
		return "has one of = @ : /, which are reserved"
	case taken:
		return "belongs to a built-in bot"
	case builtinLike(name) != "":
		return fmt.Sprintf("(%+q) only looks like that of the built-in %q", name, builtinLike(name))
	case withoutStrayInvisibles(name) != name:
		return fmt.Sprintf("has an invisible character, and so only looks like %q", withoutStrayInvisibles(name))
	}
	return ""
}
