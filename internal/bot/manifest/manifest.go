// Package manifest describes one bot: who it is, which files it has, and how they
// are built and started.
//
// Package intake works a manifest out once, from what a user names or hands in.
// Everything later goes by the manifest and its snapshot of the files, so neither an
// edit in mid-tournament nor a later release's rules change what plays.
package manifest

import (
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/student"
)

// MaxNameLength is the most characters in a bot's name.
const MaxNameLength = 64

// A Manifest is one version of a bot, under a name. Its Name, Version and
// [Manifest.Origin] are what is stored; the other fields last for one command.
type Manifest struct {
	Name    string
	Version string
	Builtin bool
	Record  Record
	// Snapshot holds the files. It is nil for a built-in, and for what is no bot.
	Snapshot *snapshot.Snapshot
	// Rejected holds the files of what is no bot, as they came, if they were asked for.
	Rejected *snapshot.Snapshot
	// By is who handed it in, if it came as one of a class. It is kept out of the
	// record, which goes to workers.
	By student.Entrant

	// Arg is the argument that names the bot, or "" if there is none.
	Arg string
	// DBFlag is what a printed command needs to find a version that Arg names.
	DBFlag string
	// Shown is the bot's path as the user typed it, or a built-in's own name.
	Shown string
	// Stem is the default name without the options, or "" if a name was given.
	Stem string
	// At is the absolute path at which the bot lay when it was named. It is "" for an
	// earlier version, and for a bot that was restored from a record.
	At string
}

// OfBuiltin gives the manifest of a built-in under its own name, or false if there is none.
func OfBuiltin(name string) (Manifest, bool) {
	version, ok := builtin.Version(name)
	record := Record{Layout: lang.Layout{Kind: kindBuiltin, Entry: name}}
	return Manifest{Name: name, Version: version, Builtin: true, Record: record, Arg: name, Shown: name}, ok
}

// IsEntry reports whether this is somebody else's bot: one that came by --entries, into
// a contest, or to a worker. Any other is one that the user named, or a built-in.
func (m Manifest) IsEntry() bool { return m.Record.IsEntry }

// AsEntry gives the bot as an entry. A built-in is the arena's own wherever it plays.
func (m Manifest) AsEntry() Manifest {
	m.Record.IsEntry = !m.Builtin
	return m
}

// HandedIn reports whether the bot came as one of a class or as an upload, and
// not by an argument of its own.
func (m Manifest) HandedIn() bool { return len(m.Record.Items) > 0 }

// Policy is the name of the built-in that plays, which for NAME=reference is
// not the bot's own. It is "" for a user's bot.
func (m Manifest) Policy() string {
	if !m.Builtin {
		return ""
	}
	return m.Record.Entry
}

// Language is the name of the language, such as "go" or "python", of a bot that
// is given as source, and otherwise "".
func (m Manifest) Language() string { return m.Record.Kind.Language() }

// Problem says why the files are no bot at all, or is "".
func (m Manifest) Problem() string { return m.Record.Problem }

// Options are those that the bot is started with.
func (m Manifest) Options() option.List { return m.Record.Options }

// WithOptions gives a user's bot with other options in place of its own, and so
// with another version and default name. It shares the snapshot, the build and Arg.
func (m Manifest) WithOptions(options option.List) Manifest {
	m.Record.Options = options
	if m.Stem != "" {
		m.Name = nameWithOptions(m.Stem, options)
	}
	if m.Snapshot != nil {
		m.Version = m.Record.Version(m.Snapshot.Files)
	}
	return m
}

// nameWithOptions adds options to a default name. Their reserved characters keep
// it apart from every name that a user can give.
func nameWithOptions(stem string, options option.List) string {
	name := stem
	if len(options) > 0 {
		name += ":" + options.String()
	}
	if runes := []rune(name); len(runes) > MaxNameLength {
		name = string(runes[:MaxNameLength-8]) + "…" + cache.Key(name)[:7]
	}
	return strings.ReplaceAll(name, "/", "-")
}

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
	// Students are those who handed it in, and Late is set if their platform marked it so.
	Students []student.Printed `json:"students"`
	Late     bool              `json:"late"`
}

// Contents describes the snapshot.
func (m Manifest) Contents() Contents {
	c := Contents{HandedIn: m.Record.Items, Language: m.Language(), Files: []string{}}
	c.Students = student.ToPrint(m.By.Students)
	c.Late = m.Record.Late
	if m.Snapshot != nil {
		c.Entry = m.Record.Entry
		for _, f := range m.Snapshot.Files {
			c.Files = append(c.Files, f.Name)
		}
	}
	return c
}

// Release lets the cache evict the bot's files and its build. Only a process that
// meets ever more bots needs to call it.
func (m Manifest) Release() {
	if m.Snapshot != nil {
		m.Snapshot.Release()
	}
	if m.Rejected != nil {
		m.Rejected.Release()
	}
}
