package source

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/git"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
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
	Entrant // as it was parsed
	cache   *cache.Cache
	now     Entrant // what is at the path, with no options; the zero value if nothing is

	dbTarget string
	db       *store.Store // nil until it is needed
	dbErr    error
}

func (f Finder) loadEarlier(e Entrant) (Entrant, error) {
	c, err := cache.Open()
	if err != nil {
		return Entrant{}, err
	}
	l := &lookup{Entrant: e, cache: c, dbTarget: cmp.Or(f.DB, store.DefaultTarget())}
	defer l.close()
	if disk.Exists(e.path) {
		l.now, _ = e.WithOptions(nil).load() // an earlier version may be all that can be read
	}
	switch wanted := e.earlier.wanted; {
	case wanted == "":
		return Entrant{}, l.refuse("write previous, a git revision or the start of a version after the @")
	case wanted == "previous":
		return l.previous()
	case versionStart.MatchString(wanted):
		if matches := l.matching(); len(matches) > 0 {
			return l.oneOf(matches)
		}
	}
	return l.fromGit()
}

func (l *lookup) close() {
	l.now.Release()
	if l.db != nil {
		_ = l.db.Close()
	}
}

func (l *lookup) previous() (Entrant, error) {
	history := withoutVersion(readHistory(l.cache, historyOfPath(l.path)), l.now.Version)
	switch {
	case len(history) == 0 && !disk.Exists(l.path):
		return Entrant{}, notFound(l.earlier.target, fs.ErrNotExist)
	case len(history) == 0:
		return Entrant{}, l.refuse("no other version has been played from that path; play the bot, then edit it")
	}
	return l.oneOf(history[:1])
}

// names are those that the bot may have been rated under.
func (l *lookup) names() []string {
	return []string{l.earlier.target, l.earlier.label, DefaultName(l.path, disk.IsDir(l.path))}
}

// cached lists the versions that the cache has heard of, the latest first.
func (l *lookup) cached() (known []played) {
	if l.now.snap != nil {
		known = []played{{Version: l.now.Version, Origin: l.now.Origin()}}
	}
	known = append(known, readHistory(l.cache, historyOfPath(l.path))...)
	for _, name := range l.names() {
		known = append(known, readHistory(l.cache, historyOfName(name))...)
	}
	return known
}

// store opens the database, or returns nil.
func (l *lookup) store() *store.Store {
	if l.db == nil && l.dbErr == nil {
		l.db, l.dbErr = store.Open(context.Background(), l.dbTarget, false)
	}
	return l.db
}

// rated lists the bot's versions in the database.
func (l *lookup) rated() (known []played) {
	if l.store() == nil {
		return nil
	}
	prefix := ""
	if versionStart.MatchString(l.earlier.wanted) {
		prefix = l.earlier.wanted
	}
	var entered []record.Entrant
	entered, l.dbErr = l.db.Versions(context.Background(), l.names()[2], prefix)
	for _, e := range entered {
		o, err := parseOrigin(e.Name, e.Origin)
		fromPath := o.Source != "" && disk.Within(realPath(l.path), realPath(o.Source))
		if err == nil && o.Snapshot != "" && (fromPath || slices.Contains(l.names(), e.Name)) {
			known = append(known, played{e.Version, e.Origin, e.Name})
		}
	}
	return known
}

// matching gives the records of versions that begin as wanted, with or without the options typed.
func (l *lookup) matching() []played {
	differs := func(p played) bool {
		return !strings.HasPrefix(p.Version, l.earlier.wanted) && !strings.HasPrefix(versionWithOptions(p.Version, l.Options()), l.earlier.wanted)
	}
	if matches := slices.DeleteFunc(l.cached(), differs); len(matches) > 0 {
		return matches
	}
	return slices.DeleteFunc(l.rated(), differs)
}

// restore finds a record's files in the cache, at their source, or in the database.
func (l *lookup) restore(p played) (Entrant, error) {
	e, err := Reopen(l.Name, p.Version, p.Origin)
	if err != nil && l.store() != nil {
		if packed, missing := l.db.Bot(context.Background(), p.Version); missing == nil {
			return Unpack(l.Name, p.Version, p.Origin, packed)
		}
	}
	return e, err
}

// oneOf gives the entrant that the records describe.
func (l *lookup) oneOf(records []played) (Entrant, error) {
	if i := slices.IndexFunc(records, func(p played) bool { return p.Version != records[0].Version }); i >= 0 {
		return Entrant{}, usage.Errorf("%s could be %.16s or %.16s; give more of the version", l.shown, records[0].Version, records[i].Version)
	}
	for _, p := range records {
		found, err := l.restore(p)
		if err != nil {
			continue
		}
		e := l.Entrant
		options := e.Options()
		if len(options) == 0 || p.name == l.earlier.label {
			options = found.Options()
		}
		e.origin = found.origin
		e.snap = found.snap
		e.origin.Warnings = nil
		e.origin.Items = nil
		e.origin.Class = "" // it is named now, like any bot
		e.origin.Earlier = l.earlier.target
		if disk.Exists(l.path) || l.earlier.wanted == "previous" {
			e.origin.Earlier = l.path
		}
		return e.WithOptions(options), nil
	}
	return Entrant{}, l.refuse(fmt.Sprintf("the files of version %.7s are no longer in the cache or the database", records[0].Version))
}

func (l *lookup) fromGit() (Entrant, error) {
	repository, err := git.Find(l.path)
	var commit string
	if err == nil {
		commit, err = repository.Commit(l.earlier.wanted)
	}
	if err == nil {
		// A virtual environment is not committed, so the one that is there now serves.
		l.origin.Venv, l.origin.Python = l.now.origin.Venv && l.now.origin.Source == l.path, l.now.origin.Python
		return l.loadCommit(commit)
	}
	if !disk.Exists(l.path) && len(l.cached()) == 0 && len(l.rated()) == 0 && l.dbErr == nil {
		return Entrant{}, notFound(l.earlier.target+"@"+l.earlier.wanted, fs.ErrNotExist)
	}
	if versionStart.MatchString(l.earlier.wanted) {
		return Entrant{}, l.refuse("it has no such version in the cache or the database, and " + err.Error())
	}
	return Entrant{}, l.refuse(err.Error())
}

// loadCommit reads the entrant's source path as it was at a git commit.
func (e Entrant) loadCommit(commit string) (Entrant, error) {
	r, err := e.newReader()
	if err != nil {
		return Entrant{}, err
	}
	defer r.close()
	if err := r.startCopy(); err != nil {
		return Entrant{}, err
	}
	repository, err := git.Find(e.origin.Source)
	var path string
	if err == nil {
		path, err = repository.Export(commit, r.copyDir)
	}
	if disk.IsMachineFault(err) {
		return e.failed(err)
	} else if err != nil {
		return Entrant{}, usage.Errorf("cannot use %s: %v", e.shown, err)
	}
	e.origin.Commit = commit
	return e.loadFrom(r, path)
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
		if e, err := l.restore(p); err == nil {
			e.Release()
			there = append(there, fmt.Sprintf("%s@%.7s", l.earlier.target, p.Version))
			if p.Version == l.now.Version {
				there[len(there)-1] += " (as it is now)"
			}
		}
	}
	message := fmt.Sprintf("cannot use %s: %s", l.shown, cause)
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
