package source

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/ui/text"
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
	case !isDir && isNamedAfterFolder(name):
		name = filepath.Base(filepath.Dir(path))
	case stem != "":
		name = stem
	}
	return withoutReserved(name)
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

// nameWithOptions adds options to a default name. Their reserved characters keep
// it apart from every name that a user can give.
func nameWithOptions(stem string, options option.List) string {
	name := stem
	if len(options) > 0 {
		name += ":" + options.String()
	}
	if runes := []rune(name); len(runes) > maxNameLength {
		name = string(runes[:maxNameLength-8]) + "…" + cache.Key(name)[:7]
	}
	return strings.ReplaceAll(name, "/", "-")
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
	problem := nameProblem(name)
	if problem == "" {
		return nil
	}
	return usage.Errorf("the name %.80q %s; choose another with NAME=PATH, as in %q", name, problem, "mine="+path)
}

func nameProblem(name string) string {
	switch _, taken := builtin.Version(name); {
	case visible(name) == "":
		return "is empty"
	case !utf8.ValidString(name) || strings.ContainsFunc(name, text.Hidden):
		return "has a control character"
	case utf8.RuneCountInString(name) > maxNameLength:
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
