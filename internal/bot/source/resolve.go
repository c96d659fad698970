package source

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/class"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

const maxBots = 1000

// A Finder turns what a user names into entrants. The zero value is ready to use.
type Finder struct {
	// DB is the database in which versions such as mybot@fa28e00 are looked for,
	// or "" for the default one.
	DB string
	// NoLinks makes an argument that is a link fail in [Entrant.Prepare], as a link in a class does.
	NoLinks bool
	// SameNames lets bots that will not meet share a name.
	SameNames bool
	// Notice, which may be nil, is told of what in a class is nobody's submission.
	Notice func(string)
}

// Resolve is [Finder.Resolve] with the defaults.
func Resolve(arg string) (Entrant, error) { return Finder{}.Resolve(arg) }

// ResolveAll is [Finder.ResolveAll] with the defaults, and no class.
func ResolveAll(args []string) ([]Entrant, error) { return Finder{}.ResolveAll(args, nil) }

// Resolve names, hashes and snapshots the bot that an argument stands for.
// The error is a [*usage.Error] unless the cache is at fault. A path that exists
// but holds no bot resolves, and fails in [Entrant.Prepare], so that one bad
// submission does not stop a contest.
func (f Finder) Resolve(arg string) (Entrant, error) {
	e, err := parse(arg)
	if err != nil {
		return Entrant{}, err
	}
	return f.load(e)
}

// ResolveAll resolves the entrants of one tournament: the arguments, whose names
// must differ, and then each student of the classes, which are folders or archives.
// One that takes another's files fails in [Entrant.Prepare].
func (f Finder) ResolveAll(args, classes []string) ([]Entrant, error) {
	if len(args) > maxBots {
		return nil, tooMany(len(args))
	}
	entrants := make([]Entrant, len(args))
	var err error
	for i, arg := range args {
		entrants[i], err = parse(arg)
		if err != nil {
			return nil, withClassHint(err, args)
		}
	}
	nameAfterFolders(entrants)
	if err := refuseClashes(entrants); err != nil && !f.SameNames {
		return nil, withClassHint(err, args)
	}
	for i, target := range linksAmong(entrants) {
		e := entrants[i]
		if target != "" && f.NoLinks {
			entrants[i] = e.broken(class.ErrLink)
			continue
		}
		entrants[i], err = f.load(e)
		if err != nil {
			return nil, err
		}
		if target != "" {
			entrants[i].warn("%s is a link, and what plays under this name is %s; --entries follows no links", e.shown, target)
		}
	}
	entrants, err = f.addClasses(entrants, classes)
	if err != nil {
		return nil, err
	}
	disqualifyBorrowers(entrants)
	return entrants, nil
}

// withClassHint adds to a refusal of arguments that look like class/*.
func withClassHint(err error, args []string) error {
	const few = 4
	folder := filepath.Dir(filepath.Clean(args[0]))
	if len(args) <= few || slices.ContainsFunc(args, func(arg string) bool { return !disk.Exists(arg) || filepath.Dir(filepath.Clean(arg)) != folder }) {
		return err
	}
	return fmt.Errorf("%w\nto take a whole class as it comes, use --entries %s", err, text.ShellWord(folder))
}

func tooMany(bots int) error {
	return usage.Errorf("%s bots are too many: a tournament takes at most 1,000", text.Count(bots))
}

// nameAfterFolders gives files of one name, as in class/*/player.py, the default
// names of the nearest typed folders that tell them apart.
func nameAfterFolders(entrants []Entrant) {
	namesakes := map[string][]*Entrant{}
	for i, e := range entrants {
		if e.stem != "" && !disk.IsDir(e.path) {
			namesakes[e.Name] = append(namesakes[e.Name], &entrants[i])
		}
	}
	for _, group := range namesakes {
		folders := make([]string, len(group))
		for i, e := range group {
			folders[i] = filepath.Dir(e.shown)
		}
		hasName := func(folder string) bool {
			return filepath.IsLocal(filepath.Base(folder)) && filepath.Base(folder) != "."
		}
		for !slices.ContainsFunc(folders, func(folder string) bool { return !hasName(folder) }) {
			if slices.ContainsFunc(folders, func(folder string) bool { return filepath.Base(folder) != filepath.Base(folders[0]) }) {
				for i, e := range group {
					e.nameAfter(folders[i])
				}
				break
			}
			for i := range folders {
				folders[i] = filepath.Dir(folders[i])
			}
		}
	}
}

func (e *Entrant) nameAfter(folder string) {
	e.stem = FitName(DefaultName(folder, true))
	if e.earlier != nil {
		e.stem += "@" + e.earlier.wanted
	}
	*e = e.WithOptions(e.origin.Options)
}

func refuseClashes(entrants []Entrant) error {
	taken := nameSet{}
	argOf := map[string]string{}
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
