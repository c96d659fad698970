package manifest

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/option"
)

// These kinds of bot are in no language.
const (
	kindBuiltin lang.Kind = "builtin"
	// KindBroken is that of files which hold no bot.
	KindBroken lang.Kind = "broken"
)

// A Record is the part of a manifest that is stored, as JSON, with tournaments and
// with a contest's entries. It may gain fields, but its JSON names never change.
type Record struct {
	lang.Layout // a built-in's name is its Entry
	// SnapshotID finds the files in the cache.
	SnapshotID string      `json:"snapshot,omitempty"`
	Options    option.List `json:"options,omitempty"`
	// IsEntry is [Manifest.IsEntry].
	IsEntry bool `json:"is_entry,omitempty"`
	// Items are what a student handed in: paths within a class, or an upload's name.
	Items []string `json:"items,omitempty"`
	// Platform is the one whose download they came in. Time sorts its submissions from the
	// earliest to the latest if it tells, and Late is set if it marked this one so.
	Platform string `json:"platform,omitempty"`
	Time     string `json:"time,omitempty"`
	Late     bool   `json:"late,omitempty"`
	// Class is the absolute path of the class, for items that cannot be read without it.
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

// Origin is the record as it is stored.
func (m Manifest) Origin() string {
	text, _ := json.Marshal(m.Record) // strings and booleans always encode
	return string(text)
}

// ParseRecord reads what [Manifest.Origin] gave for the bot of this name.
func ParseRecord(name, origin string) (Record, error) {
	var r Record
	err := json.Unmarshal([]byte(origin), &r)
	if err != nil || !isLocal(r.Entry) || !isLocal(r.Package) || !isLocal(r.SnapshotID) {
		return r, fmt.Errorf("the stored record of bot %q is damaged", name)
	}
	if len(r.Items) > 0 {
		r.IsEntry = true
	}
	return r, nil
}

func isLocal(path string) bool { return path == "" || filepath.IsLocal(path) }

// HasFiles is false for a built-in, and for what is no bot.
func (r Record) HasFiles() bool { return r.Kind != kindBuiltin && r.Kind != KindBroken }

// Shown is how messages call the bot's files, where no argument named them.
func (r Record) Shown() string {
	switch len(r.Items) {
	case 0:
		return r.Source
	case 1:
		return r.Items[0]
	}
	return fmt.Sprintf("%s and %d more", r.Items[0], len(r.Items)-1)
}

// Parse gives a stored manifest without its snapshot.
func Parse(name, version, origin string) (Manifest, error) {
	r, err := ParseRecord(name, origin)
	if err != nil {
		return Manifest{}, err
	}
	if r.Kind != kindBuiltin {
		return Manifest{Name: name, Version: version, Record: r, Shown: r.Shown()}, nil
	}
	m, _ := OfBuiltin(r.Entry)
	if m.Version != version {
		return Manifest{}, lang.Unavailablef("the bot %q was entered by a release of dicearena whose built-in %q plays differently", name, r.Entry)
	}
	m.Name = name
	m.Arg = ""
	return m, nil
}

// Argument gives what to type for a stored bot: its path with its options, and its
// version if that was an earlier one or was handed in. It is "" for a damaged record.
func Argument(name, version, origin string) string {
	r, err := ParseRecord(name, origin)
	if err != nil {
		return ""
	}
	options := ""
	if len(r.Options) > 0 {
		options = ":" + r.Options.String()
	}
	switch {
	case len(r.Items) > 0:
		return fmt.Sprintf("%s@%.7s", name, version)
	case r.Earlier != "":
		return fmt.Sprintf("%s%s@%.7s", r.Earlier, options, version)
	case r.Commit != "":
		return r.Source + "@" + r.Commit + options
	case r.Source == "":
		return r.Entry // a built-in
	}
	return r.Source + options
}
