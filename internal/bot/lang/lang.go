// Package lang knows how a bot in each language is recognised, built and started.
//
// A language is one file, whose function is listed in languages. Recognising and
// preparing a bot run none of its code.
package lang

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A Kind names a language in stored records, so its text never changes.
type Kind string

// A language is one way to turn a bot's files into a running program.
type language struct {
	kind Kind
	// name is what users call it, or "" if it is no language of source.
	name string

	// A file is recognised by its extension, or else by its first bytes.
	extensions []string
	recognise  func(f *snapshot.File, head []byte) bool
	// compiled is set if all the source in a folder makes one program.
	compiled bool
	// claims, if set, reports whether a file makes its folder a bot in this
	// language, whatever scripts lie beside it.
	claims func(f *snapshot.File) bool

	// complete, if set, changes what is copied to the snapshot. See [Layout.Complete].
	complete func(l *Layout, root string, files []snapshot.File, list Lister) ([]snapshot.File, error)
	// versionText, if set, is [Kind.VersionText].
	versionText func(f *snapshot.File) (string, bool)

	prepare func(ctx context.Context, b *Bot) (process.Program, error)
	// Shell scripts start this language's interpreter by a name that begins with
	// command. Given such a name or path, interpreter finds it.
	command     string
	interpreter func(ctx context.Context, b *Bot, name string) (interpreter, error)
}

// languages is in the order in which they are tried.
func languages() []language {
	return []language{golang(), python(), javascript(), machineCode(), script()}
}

// find returns the first language that matches, or the zero language.
func find(matches func(language) bool) language {
	for _, l := range languages() {
		if matches(l) {
			return l
		}
	}
	return language{}
}

func (k Kind) language() language { return find(func(l language) bool { return l.kind == k }) }

// Language is what users call the kind, or "" for a script or machine code.
func (k Kind) Language() string { return k.language().name }

// Compiled reports whether all of a folder's source of this kind is one program,
// so that no one file of it is the entry point.
func (k Kind) Compiled() bool { return k.language().compiled }

// VersionText returns what stands for a file in the hash that is a bot's version,
// or false if, as for most files, that is its name and content.
func (k Kind) VersionText(f *snapshot.File) (string, bool) {
	if text := k.language().versionText; text != nil {
		return text(f)
	}
	return "", false
}

// ByExtension gives the kind of a file of source, or "".
func ByExtension(f *snapshot.File) Kind {
	return find(func(l language) bool { return slices.Contains(l.extensions, f.Ext()) }).kind
}

// Of says how a file would be run, or "" if it cannot be. The executable bit is
// not needed, since archives and Windows lose it.
func Of(f *snapshot.File) Kind {
	if k := ByExtension(f); k != "" {
		return k
	}
	head := f.Head(headerSize)
	return find(func(l language) bool { return l.recognise != nil && l.recognise(f, head) }).kind
}

// Claim gives the kind of a folder that is one program whatever scripts it holds,
// such as a Go main package, or "". The files are those at its top.
func Claim(top []*snapshot.File) Kind {
	return find(func(l language) bool { return l.claims != nil && slices.ContainsFunc(top, l.claims) }).kind
}

// A Layout says how a bot's files are run. It is stored with tournaments, so its
// JSON names never change.
type Layout struct {
	Kind Kind `json:"kind"`
	// Entry is the file to run, or "" if all the source is compiled together.
	Entry string `json:"entry,omitempty"`
	// Source is the absolute path that the snapshot was taken of.
	Source string `json:"source,omitempty"`
	// Lone is set if Source is a file.
	Lone bool `json:"lone,omitempty"`
	// Package is the bot's folder within a larger Go module that it draws on.
	Package string `json:"package,omitempty"`
	// Venv is set if Source holds a working Python virtual environment.
	Venv bool `json:"venv,omitempty"`
}

// A Lister lists the file or folder at path under a name in the snapshot. It
// follows no link out of root, and fails once the bot is too large.
type Lister func(root, name, path string) ([]snapshot.File, error)

// Complete finishes a layout whose Kind and Entry are chosen. It returns the files
// that belong in the snapshot, given those found at root, the real path of Source.
func (l *Layout) Complete(root string, files []snapshot.File, list Lister, warn func(format string, args ...any)) ([]snapshot.File, error) {
	if !l.Lone && !l.Kind.Compiled() {
		l.Venv = hasVenv(root, warn)
	}
	if complete := l.Kind.language().complete; complete != nil {
		return complete(l, root, files, list)
	}
	return files, nil
}

// A Bot is a snapshot that is about to be prepared.
type Bot struct {
	Layout
	*snapshot.Snapshot
	// Shown is the bot's path as the user typed it.
	Shown string
	// Notice is told of slow builds.
	Notice func(string)
}

// Prepare builds a bot or finds its interpreter. The error is a [*Failure] if the
// bot is to blame, an [*Unavailable] if this machine is, or the context's.
func Prepare(ctx context.Context, b *Bot) (process.Program, error) {
	prepare := b.Kind.language().prepare
	if prepare == nil {
		return process.Program{}, Unavailablef("%s is a kind of bot (%q) that this release cannot run", b.Shown, b.Kind)
	}
	p, err := prepare(ctx, b)
	switch {
	case ctx.Err() != nil:
		return process.Program{}, ctx.Err()
	case err == nil || errors.As(err, new(*Failure)) || errors.As(err, new(*Unavailable)):
		return p, err
	}
	return process.Program{}, Unavailablef("cannot build %s: %v", b.Shown, err)
}

func (b *Bot) entryPath() string { return filepath.Join(b.Dir, b.Entry) }

// program runs a command in the bot's snapshot.
func (b *Bot) program(lines bool, command ...string) process.Program {
	return process.Program{Path: command[0], Args: command, Dir: b.Dir, Read: []string{b.Dir}, Lines: lines}
}

// markEntryExecutable restores the bit that archives and Windows lose.
func markEntryExecutable(l *Layout, _ string, files []snapshot.File, _ Lister) ([]snapshot.File, error) {
	snapshot.Named(files, l.Entry).Exec = true
	return files, nil
}
