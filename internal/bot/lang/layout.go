package lang

import (
	"path/filepath"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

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
	// Venv is set if Source holds a Python virtual environment.
	Venv bool `json:"venv,omitempty"`
	// Python is the version in the .python-version that applies to Source.
	Python string `json:"python,omitempty"`
}

// A Lister lists the file or folder at path under a name in the snapshot. It
// follows no link out of root, and fails once the bot is too large.
type Lister func(root, name, path string) ([]snapshot.File, error)

// Found is what lies at a layout's Source.
type Found struct {
	// Root is the real path of Source.
	Root  string
	Files []snapshot.File
	List  Lister
	// HandedIn is set for an entry: the real path of all that its author handed in, which
	// is Root or lies above it. What is outside it is the organiser's, and no part of the bot.
	HandedIn string
}

// Complete finishes a layout whose Kind and Entry are chosen, and returns the
// files that belong in the snapshot.
func (l *Layout) Complete(found Found) ([]snapshot.File, error) {
	language := l.Kind.language()
	if !language.compiled && found.HandedIn == "" {
		l.Venv = !l.Lone && hasVenv(found.Root)
		l.Python = pinnedPython(found.Root)
	}
	if language.leftovers != nil {
		isLeftover := func(f snapshot.File) bool { return language.leftovers.MatchString(f.Name) }
		found.Files = slices.DeleteFunc(found.Files, isLeftover)
	}
	if language.complete == nil {
		return found.Files, nil
	}
	return language.complete(l, found)
}

// markEntryExecutable restores the bit that archives and Windows lose.
func markEntryExecutable(l *Layout, found Found) ([]snapshot.File, error) {
	snapshot.Named(found.Files, l.Entry).Exec = true
	return found.Files, nil
}

// nearestHolding returns the nearest folder at or above a path that has a plain
// file of this name, or "".
func nearestHolding(path, name string) string {
	for disk.Head(filepath.Join(path, name), 1) == nil {
		parent := filepath.Dir(path)
		if parent == path {
			return ""
		}
		path = parent
	}
	return path
}
