// Package source turns an argument into a named, hashed, runnable bot.
//
// [Resolve] copies a bot into the cache, and everything later works from that
// snapshot, so an edit in mid-tournament changes nothing. [Entrant.Prepare]
// builds the snapshot or finds its interpreter. Neither runs any of the bot's
// code, and neither lets it name files outside its own folder.
package source

import (
	"encoding/json"
	"fmt"
	"path/filepath"
)

// An Entrant is one version of a bot, under a name.
type Entrant struct {
	Name    string
	Version string
	Builtin bool

	origin origin
	shown  string // the bot's path as the user typed it
	snap   *snapshot
}

// A kind says how a bot is run.
type kind string

const (
	kindBuiltin kind = "builtin"
	kindGo      kind = "go"
	kindPython  kind = "python"
	kindNode    kind = "node"
	kindScript  kind = "script"  // starts with #!
	kindProgram kind = "program" // machine code
	kindBroken  kind = "broken"  // a path that holds no bot
)

// An origin is stored with tournaments, so its JSON names never change.
type origin struct {
	Kind kind `json:"kind"`
	// Entry is the file to run, a built-in's name, or "" for a Go package.
	Entry string `json:"entry,omitempty"`
	// Source is the absolute path that the snapshot was taken of.
	Source   string `json:"source,omitempty"`
	Snapshot string `json:"snapshot,omitempty"`
	// Lone is set if Source is a file.
	Lone bool `json:"lone,omitempty"`
	// Package is the bot's folder within a larger Go module that it draws on.
	Package string `json:"package,omitempty"`
	// Venv is set if Source holds a working virtual environment.
	Venv bool `json:"venv,omitempty"`
	// Problem says why a broken bot is broken.
	Problem string `json:"problem,omitempty"`
	// Warnings tell of what the snapshot lacks.
	Warnings []string `json:"warnings,omitempty"`
}

// venv is the path of the bot's own virtual environment, or "".
func (o origin) venv() string {
	if !o.Venv {
		return ""
	}
	return filepath.Join(o.Source, ".venv")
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

// Language is "go", "python" or "javascript" for a bot that is given as source
// in one of those, and otherwise "".
func (e Entrant) Language() string {
	return map[kind]string{kindGo: "go", kindPython: "python", kindNode: "javascript"}[e.origin.Kind]
}

// Release lets the cache evict the entrant and its build. Only a process that
// meets ever more bots needs to call it.
func (e Entrant) Release() {
	if e.snap != nil {
		e.snap.release()
	}
}

// A Failure is a bot that cannot play, through its own fault.
type Failure struct {
	Reason string // "build" or "start"
	Detail string
}

func (f *Failure) Error() string { return "does not " + f.Reason + ": " + f.Detail }

// Unavailable is a bot that this machine cannot run, though another might.
type Unavailable struct{ Detail string }

func (u *Unavailable) Error() string { return u.Detail }

func unavailablef(format string, args ...any) error {
	return &Unavailable{fmt.Sprintf(format, args...)}
}
