package source

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

const maxBots = 1000

// Resolve names, hashes and snapshots the bot that an argument stands for.
// The error is a [*usage.Error] unless the cache is at fault. A path that exists
// but holds no bot resolves, and fails in [Entrant.Prepare], so that one bad
// submission does not stop a contest.
func Resolve(arg string) (Entrant, error) {
	e, err := parse(arg)
	if err != nil || e.Builtin {
		return e, err
	}
	return e.load()
}

// ResolveAll resolves the entrants of one tournament, whose names must differ. One
// that takes another's files fails in [Entrant.Prepare].
func ResolveAll(args []string) ([]Entrant, error) {
	if len(args) > maxBots {
		return nil, usage.Errorf("%d bots are too many: a tournament takes at most 1,000", len(args))
	}
	entrants := make([]Entrant, len(args))
	var err error
	for i, arg := range args {
		if entrants[i], err = parse(arg); err != nil {
			return nil, err
		}
	}
	nameAfterFolders(entrants)
	if err := refuseClashes(entrants); err != nil {
		return nil, err
	}
	for i, e := range entrants {
		if e.Builtin {
			continue
		}
		if entrants[i], err = e.load(); err != nil {
			return nil, err
		}
	}
	warnOfLinks(entrants)
	disqualifyBorrowers(entrants)
	return entrants, nil
}

// nameAfterFolders gives files of one name, as in class/*/player.py, the default
// names of the folders that were typed before them.
func nameAfterFolders(entrants []Entrant) {
	folders := map[string]map[string]bool{}
	for _, e := range entrants {
		if folders[e.Name] == nil {
			folders[e.Name] = map[string]bool{}
		}
		folders[e.Name][filepath.Dir(e.shown)] = true
	}
	for i, e := range entrants {
		if in := folders[e.Name]; e.stem == "" || len(in) == 1 || in["."] || disk.IsDir(e.origin.Source) {
			continue
		}
		if name := DefaultName(filepath.Dir(e.origin.Source), true); nameProblem(name) == "" {
			e.stem = name
			entrants[i] = e.WithOptions(e.origin.Options)
		}
	}
}

func refuseClashes(entrants []Entrant) error {
	taken, argOf := nameSet{}, map[string]string{}
	for _, e := range entrants {
		switch other := taken.like(e.Name); other {
		case "":
			taken.add(e.Name)
			argOf[e.Name] = e.Arg
		case e.Name:
			return usage.Errorf("two bots are named %q (%q and %q); rename one with NAME=PATH, as in %q",
				e.Name, argOf[other], e.Arg, withoutReserved(e.Name)+"2="+e.shown)
		default:
			return usage.Errorf("the names %+q and %+q differ, but look alike; rename one with NAME=PATH, as in %q", other, e.Name, "other="+e.shown)
		}
	}
	return nil
}

func newBuiltin(name, policy, version string) Entrant {
	return Entrant{Name: name, Version: version, Builtin: true, shown: policy, origin: origin{Layout: lang.Layout{Kind: kindBuiltin, Entry: policy}}}
}

// load reads the bot at the entrant's source path into the cache.
func (e Entrant) load() (Entrant, error) {
	c, err := cache.Open()
	if err != nil {
		return Entrant{}, err
	}
	o, files, err := read(e.origin.Source, c.Dir)
	if errors.Is(err, errTooLarge) {
		return Entrant{}, usage.Errorf("the bot %q is too large: %v", e.shown, err)
	}
	if err != nil {
		e.Version = ""
		return e.broken(err), nil
	}
	e.origin.Layout, e.origin.Warnings = o.Layout, o.Warnings
	e.Version, e.borrowed = versionOf(files, e.origin), borrowedFiles(files, e.origin.Source)
	return e.stored(c, files)
}

func (e Entrant) stored(c *cache.Cache, files []snapshot.File) (Entrant, error) {
	snap, err := snapshot.Store(c, files, e.origin.VenvPath())
	if err != nil {
		return Entrant{}, fmt.Errorf("cannot copy the bot %q to the cache: %w", e.shown, err)
	}
	e.snap, e.origin.Snapshot = snap, snap.ID
	return e, nil
}
