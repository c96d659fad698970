package intake

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake/git"
	"github.com/dicearena/dicearena/internal/usage"
)

// earlier is what an argument such as mybot@previous asks for.
type earlier struct {
	target string // a path, or the name of a rated bot
	wanted string // "previous", the start of a version, or a git revision
	label  string // see [argument]
}

var versionStart = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// A lookup is the search for one earlier version.
type lookup struct {
	draft // as it was parsed
	cache *cache.Cache
	now   draft // what is at the path, with no options; the zero value if nothing is

	db    Versions // or nil
	dbErr error
}

// A Stored is one version of a bot as it was recorded.
type Stored struct{ Name, Version, Origin string }

// Versions is a database of the bots that were rated.
type Versions interface {
	// Versions lists the bots of this name, and those whose versions begin with
	// the prefix unless that is "". The latest come first.
	Versions(name, prefix string) ([]Stored, error)
	// Files gives what [manifest.Manifest.Pack] made of a version.
	Files(version string) ([]byte, error)
}

func (f Finder) loadEarlier(d draft) (draft, error) {
	c, err := cache.Open()
	if err != nil {
		return draft{}, err
	}
	l := &lookup{draft: d, cache: c, db: f.Rated}
	if disk.Exists(d.path) {
		l.now, _ = d.withOptions(nil).load() // an earlier version may be all that can be read
		defer l.now.Release()
	}
	wanted := d.earlier.wanted
	switch {
	case wanted == "":
		return draft{}, l.refuse("write previous, a git revision or the start of a version after the @")
	case wanted == "previous":
		return l.previous()
	case versionStart.MatchString(wanted):
		if matches := l.matching(); len(matches) > 0 {
			return l.oneOf(matches)
		}
	}
	return l.fromGit()
}

func (l *lookup) previous() (draft, error) {
	for _, p := range manifest.PlayedFrom(l.cache, l.path) {
		if p.Version != l.now.Version {
			return l.oneOf([]Stored{{Version: p.Version, Origin: p.Origin}})
		}
	}
	if !disk.Exists(l.path) {
		return draft{}, notFound(l.earlier.target, fs.ErrNotExist)
	}
	return draft{}, l.refuse("no other version has been played from that path; play the bot, then edit it")
}

// names are those that the bot may have been rated under.
func (l *lookup) names() []string {
	return []string{l.earlier.target, l.earlier.label, DefaultName(l.path, disk.IsDir(l.path))}
}

// cached lists the versions that the cache has heard of, the latest first.
func (l *lookup) cached() []Stored {
	var known []Stored
	if l.now.Snapshot != nil {
		known = append(known, Stored{Version: l.now.Version, Origin: l.now.Origin()})
	}
	history := manifest.PlayedFrom(l.cache, l.path)
	for _, name := range l.names() {
		history = append(history, manifest.PlayedAs(l.cache, name)...)
	}
	for _, p := range history {
		known = append(known, Stored{Version: p.Version, Origin: p.Origin})
	}
	return known
}

// rated lists the bot's versions in the database.
func (l *lookup) rated() []Stored {
	if l.db == nil || l.dbErr != nil {
		return nil
	}
	prefix := ""
	if versionStart.MatchString(l.earlier.wanted) {
		prefix = l.earlier.wanted
	}
	var all, known []Stored
	all, l.dbErr = l.db.Versions(DefaultName(l.path, disk.IsDir(l.path)), prefix)
	for _, s := range all {
		record, err := manifest.ParseRecord(s.Name, s.Origin)
		if err != nil || record.SnapshotID == "" {
			continue
		}
		fromPath := record.Source != "" && disk.Within(disk.RealPath(l.path), disk.RealPath(record.Source))
		if fromPath || slices.Contains(l.names(), s.Name) {
			known = append(known, s)
		}
	}
	return known
}

// matching gives the records of versions that begin as wanted, with or without the options typed.
func (l *lookup) matching() []Stored {
	differs := func(p Stored) bool {
		withOptions := manifest.VersionWithOptions(p.Version, l.Options())
		return !strings.HasPrefix(p.Version, l.earlier.wanted) && !strings.HasPrefix(withOptions, l.earlier.wanted)
	}
	if matches := slices.DeleteFunc(l.cached(), differs); len(matches) > 0 {
		return matches
	}
	return slices.DeleteFunc(l.rated(), differs)
}

// restore finds a record's files in the cache, at their source, or in the database.
func (l *lookup) restore(p Stored) (manifest.Manifest, error) {
	d, err := Reopen(l.Name, p.Version, p.Origin)
	if err != nil && l.db != nil && l.dbErr == nil {
		if packed, missing := l.db.Files(p.Version); missing == nil {
			return manifest.Unpack(l.Name, p.Version, p.Origin, packed)
		}
	}
	return d, err
}

// oneOf gives the entrant that the records describe.
func (l *lookup) oneOf(records []Stored) (draft, error) {
	if i := slices.IndexFunc(records, func(p Stored) bool { return p.Version != records[0].Version }); i >= 0 {
		return draft{}, usage.Errorf("%s could be %.16s or %.16s; give more of the version", l.Shown, records[0].Version, records[i].Version)
	}
	for _, p := range records {
		found, err := l.restore(p)
		if err != nil {
			continue
		}
		d := l.draft
		options := d.Options()
		if len(options) == 0 || p.Name == l.earlier.label {
			options = found.Options()
		}
		d.Record = found.Record
		d.Snapshot = found.Snapshot
		d.Record.Warnings = nil
		// It has an argument of its own now. An entry stays one: it is still somebody else's code.
		d.Record.Items = nil
		d.Record.Class = ""
		d.Record.Earlier = l.earlier.target
		if disk.Exists(l.path) || l.earlier.wanted == "previous" {
			d.Record.Earlier = l.path
		}
		return d.withOptions(options), nil
	}
	return draft{}, l.refuse(fmt.Sprintf("the files of version %.7s are no longer in the cache or the database", records[0].Version))
}

func (l *lookup) fromGit() (draft, error) {
	repository, err := git.Find(l.path)
	var commit string
	if err == nil {
		commit, err = repository.Commit(l.earlier.wanted)
	}
	if err == nil {
		// A virtual environment is not committed, so the one that is there now serves.
		l.Record.Venv = l.now.Record.Venv && l.now.Record.Source == l.path
		l.Record.Python = l.now.Record.Python
		return l.loadCommit(commit)
	}
	if !disk.Exists(l.path) && len(l.cached()) == 0 && len(l.rated()) == 0 && l.dbErr == nil {
		return draft{}, notFound(l.earlier.target+"@"+l.earlier.wanted, fs.ErrNotExist)
	}
	if versionStart.MatchString(l.earlier.wanted) {
		return draft{}, l.refuse("it has no such version in the cache or the database, and " + err.Error())
	}
	return draft{}, l.refuse(err.Error())
}

// loadCommit reads the entrant's source path as it was at a git commit.
func (d draft) loadCommit(commit string) (draft, error) {
	r, err := d.newCopyReader()
	if err != nil {
		return draft{}, err
	}
	defer r.close()
	repository, err := git.Find(d.Record.Source)
	var path string
	if err == nil {
		path, err = repository.Export(commit, r.copyDir)
	}
	if disk.IsMachineFault(err) {
		return d.failed(err)
	}
	if err != nil {
		return draft{}, usage.Errorf("cannot use %s: %v", d.Shown, err)
	}
	d.Record.Commit = commit
	return d.loadFrom(r, path)
}

// refuse gives a cause, and the versions that can be had.
func (l *lookup) refuse(cause string) error {
	const most = 10
	var there []string
	seen := map[string]bool{}
	for _, p := range append(l.cached(), l.rated()...) {
		if seen[p.Version] || len(there) == most {
			continue
		}
		seen[p.Version] = true
		if d, err := l.restore(p); err == nil {
			d.Release()
			there = append(there, fmt.Sprintf("%s@%.7s", l.earlier.target, p.Version))
			if p.Version == l.now.Version {
				there[len(there)-1] += " (as it is now)"
			}
		}
	}
	message := fmt.Sprintf("cannot use %s: %s", l.Shown, cause)
	if l.dbErr != nil {
		message += fmt.Sprintf("\nthe database could not be read: %v", l.dbErr)
	}
	if len(there) > 0 {
		message += "\nthe versions that are there: " + strings.Join(there, ", ")
	}
	if repository, err := git.Find(l.path); err == nil {
		if commits := repository.Recent(); len(commits) > 0 {
			message += "\nits last git commits: " + strings.Join(commits, ", ")
		}
	}
	return usage.Errorf("%s", message)
}
