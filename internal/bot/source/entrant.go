// Package source turns an argument into a named, hashed, runnable bot.
//
// [Finder.Resolve] copies a bot into the cache, and everything later works from that
// snapshot, so an edit in mid-tournament changes nothing. [Entrant.Prepare]
// builds the snapshot or finds its interpreter. Neither runs any of the bot's
// code, and neither lets it name files outside its own folder.
package source

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// An Entrant is one version of a bot, under a name.
type Entrant struct {
	Name    string
	Version string
	Builtin bool
	// Arg is the argument as it was typed, or "" if there was none.
	Arg string

	origin origin
	path   string // the absolute path that was named, which may wrap origin.Source; or ""
	shown  string // the bot's path as the user typed it
	stem   string // the default name less the options, or "" if a name was given
	snap   *snapshot.Snapshot
	// earlier is set if the argument asks for a version other than the one at path.
	earlier *earlier
	// borrowed are the real paths of the files that it takes from outside its folder.
	borrowed []string
}

// These kinds of bot are in no language.
const (
	kindBuiltin lang.Kind = "builtin"
	kindBroken  lang.Kind = "broken" // a path that holds no bot
)

// An origin is stored with tournaments, so its JSON names never change.
type origin struct {
	lang.Layout             // a built-in's name is its Entry
	Snapshot    string      `json:"snapshot,omitempty"`
	Options     option.List `json:"options,omitempty"`
	// Items are what a student handed in: paths within a class, or an upload's name.
	Items []string `json:"items,omitempty"`
	// Class is the absolute path of the class, for items that were copied out of it.
	Class string `json:"class,omitempty"`
	// Earlier is the absolute path, or the name, of which an earlier version was asked for.
	Earlier string `json:"earlier,omitempty"`
	// Commit is the git commit at which Source was read.
	Commit string `json:"commit,omitempty"`
	// Problem says why a broken bot is broken.
	Problem string `json:"problem,omitempty"`
	// Warnings tell of what was not taken as it came.
	Warnings []string `json:"warnings,omitempty"`
}

// Origin is the text from which [Reopen] and [Unpack] restore the entrant.
func (e Entrant) Origin() string {
	text, _ := json.Marshal(e.origin) // strings and booleans always encode
	return string(text)
}

func parseOrigin(name, text string) (origin, error) {
	var o origin
	err := json.Unmarshal([]byte(text), &o)
	if err != nil || !isLocal(o.Entry) || !isLocal(o.Package) || !isLocal(o.Snapshot) {
		return o, fmt.Errorf("the stored record of bot %q is damaged", name)
	}
	return o, nil
}

func isLocal(path string) bool { return path == "" || filepath.IsLocal(path) }

// Policy is the name of the built-in that plays, which for NAME=reference is
// not the entrant's own. It is "" for a user's bot.
func (e Entrant) Policy() string {
	if !e.Builtin {
		return ""
	}
	return e.origin.Entry
}

// Path is a user's bot's path as they typed it, and a built-in's own name.
func (e Entrant) Path() string { return e.shown }

// Language is the name of the language, such as "go" or "python", of a bot that
// is given as source, and otherwise "".
func (e Entrant) Language() string { return e.origin.Kind.Language() }

// Options are those that the bot is started with.
func (e Entrant) Options() option.List { return e.origin.Options }

// WithOptions gives a user's bot with other options in place of its own, and so
// with another version and default name. It shares the snapshot, the build and Arg.
func (e Entrant) WithOptions(options option.List) Entrant {
	e.origin.Options = options
	if e.stem != "" {
		e.Name = nameWithOptions(e.stem, options)
	}
	if e.snap != nil {
		e.Version = versionOf(e.snap.Files, e.origin)
	}
	return e
}

// FromEntries reports whether the bot was handed in, as one of a class or as an
// upload. What keeps such a bot from playing never stops the others.
func (e Entrant) FromEntries() bool { return len(e.origin.Items) > 0 }

// Contents says what was made of a user's bot.
type Contents struct {
	// HandedIn is what a student handed in, or nil for a bot that an argument names.
	HandedIn []string `json:"handed_in"`
	// Language is "" for a shell script, a compiled program, and no bot at all.
	Language string `json:"language"`
	// Entry is the file that is run, or "" if all the source is compiled together.
	Entry string `json:"entry"`
	// Files are the names of the files that play.
	Files []string `json:"files"`
}

// Contents describes the snapshot.
func (e Entrant) Contents() Contents {
	c := Contents{HandedIn: e.origin.Items, Language: e.Language(), Files: []string{}}
	if e.snap != nil {
		c.Entry = e.origin.Entry
		for _, f := range e.snap.Files {
			c.Files = append(c.Files, f.Name)
		}
	}
	return c
}

// Problem says why the entrant is no bot at all, or is "".
func (e Entrant) Problem() string { return e.origin.Problem }

// broken gives an entrant that has no files, and fails in Prepare with this cause.
func (e Entrant) broken(cause error) Entrant {
	e.Release()
	e.snap = nil
	e.borrowed = nil
	e.origin.Layout = lang.Layout{Kind: kindBroken, Source: e.origin.Source}
	e.origin.Snapshot = ""
	e.origin.Problem = fmt.Sprintf("%s: %v", e.shown, cause)
	if e.Version == "" && e.FromEntries() { // so that another attempt is another version
		e.Version = fmt.Sprintf("%x", sha256.Sum256([]byte(e.origin.Problem)))
	}
	e.Version = cmp.Or(e.Version, versionOf(nil, e.origin))
	return e
}

func (e *Entrant) warn(format string, args ...any) {
	e.origin.Warnings = append(e.origin.Warnings, fmt.Sprintf(format, args...))
}

// Release lets the cache evict the entrant and its build. Only a process that
// meets ever more bots needs to call it.
func (e Entrant) Release() {
	if e.snap != nil {
		e.snap.Release()
	}
}

// Failure is the error of [Entrant.Prepare] for which the bot is to blame.
type Failure = lang.Failure

// Unavailable is the error of [Entrant.Prepare] for which this machine is.
type Unavailable = lang.Unavailable
