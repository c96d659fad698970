package intake

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake/download"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

const maxBots = 1000

// A Finder turns what a user names into manifests. The zero value is ready to use.
type Finder struct {
	// Rated, which may be nil, is where a version such as mybot@fa28e00 is looked for after the cache.
	Rated Versions
	// DBFlag names that database in the commands that are printed for a bot.
	DBFlag string
	// AsEntries makes an entry of every bot, as a contest does.
	AsEntries bool
	// NoLinks makes an argument that is a link fail in [manifest.Manifest.Prepare], as a link in a class does.
	NoLinks bool
	// SameNames lets bots that will not meet share a name.
	SameNames bool
	// KeepRejected gives what is no bot its [manifest.Manifest.Rejected] files.
	KeepRejected bool
	// Notice, which may be nil, is told how a class was read, and what in it is nobody's submission.
	Notice func(string)
}

// Resolve is [Finder.Resolve] with the defaults.
func Resolve(arg string) (manifest.Manifest, error) { return Finder{}.Resolve(arg) }

// Resolve names, hashes and snapshots the bot that an argument stands for.
// The error is a [*usage.Error] unless the cache is at fault. A path that exists
// but holds no bot resolves, and fails in [manifest.Manifest.Prepare], so that one bad
// submission does not stop a contest.
func (f Finder) Resolve(arg string) (manifest.Manifest, error) {
	d, err := parse(arg)
	if err == nil {
		d, err = f.load(d)
	}
	if err != nil {
		return manifest.Manifest{}, err
	}
	d.DBFlag = f.DBFlag
	return d.finish(), nil
}

// ResolveAll resolves the entrants of one tournament: the arguments, whose names
// must differ, and then each student of the classes, which are folders, archives or lists.
// One that takes another's files fails in [manifest.Manifest.Prepare].
func (f Finder) ResolveAll(args, classes []string) ([]manifest.Manifest, error) {
	if len(args) > maxBots {
		return nil, tooMany(len(args))
	}
	entrants := make([]draft, len(args))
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
	links := linksAmong(entrants)
	for i, d := range entrants {
		if links[i] != "" && f.NoLinks {
			entrants[i] = d.broken(download.ErrLink)
			continue
		}
		entrants[i], err = f.load(d)
		if err == nil && links[i] == "" && d.earlier == nil {
			err = f.keepRejected(&entrants[i], download.Item{Name: filepath.Base(d.path), Path: d.path})
		}
		if err != nil {
			return nil, err
		}
	}
	judgeLinks(entrants, links)
	entrants, err = f.addClasses(entrants, classes)
	if err != nil {
		return nil, err
	}
	disqualifyBorrowers(entrants)
	manifests := make([]manifest.Manifest, len(entrants))
	for i, d := range entrants {
		d.DBFlag = f.DBFlag
		manifests[i] = d.finish()
	}
	return manifests, nil
}

// withClassHint adds to a refusal of arguments that look like class/*.
func withClassHint(err error, args []string) error {
	const few = 4
	folder := filepath.Dir(filepath.Clean(args[0]))
	isElsewhere := func(arg string) bool { return !disk.Exists(arg) || filepath.Dir(filepath.Clean(arg)) != folder }
	if len(args) <= few || slices.ContainsFunc(args, isElsewhere) {
		return err
	}
	return fmt.Errorf("%w\nto take a whole class as it comes, use --entries %s", err, text.ShellWord(folder))
}

func tooMany(bots int) error {
	return usage.Errorf("%s bots are too many: a tournament takes at most 1,000", text.Count(bots))
}

// nameAfterFolders gives files of one name, as in class/*/player.py, the default
// names of the nearest typed folders that tell them apart.
func nameAfterFolders(entrants []draft) {
	namesakes := map[string][]*draft{}
	for i, d := range entrants {
		if d.Stem != "" && !disk.IsDir(d.path) {
			namesakes[d.Name] = append(namesakes[d.Name], &entrants[i])
		}
	}
	for _, group := range namesakes {
		for i, folder := range foldersThatDiffer(group) {
			group[i].nameAfter(folder)
		}
	}
}

// foldersThatDiffer gives each file's folder at the nearest level where those are not all
// of one name, or nil if what was typed has no such level.
func foldersThatDiffer(files []*draft) []string {
	folders := make([]string, len(files))
	for i, d := range files {
		folders[i] = d.Shown
	}
	for {
		differ := false
		for i := range folders {
			folders[i] = filepath.Dir(folders[i])
			name := filepath.Base(folders[i])
			if name == "." || !filepath.IsLocal(name) {
				return nil
			}
			if name != filepath.Base(folders[0]) {
				differ = true
			}
		}
		if differ {
			return folders
		}
	}
}

func (d *draft) nameAfter(folder string) {
	d.Stem = FitName(DefaultName(folder, true))
	if d.earlier != nil {
		d.Stem += "@" + d.earlier.wanted
	}
	*d = d.withOptions(d.Record.Options)
}

func refuseClashes(entrants []draft) error {
	taken := nameSet{}
	argOf := map[string]string{}
	for _, d := range entrants {
		switch other := taken.like(d.Name); other {
		case "":
			taken.add(d.Name)
			argOf[d.Name] = d.Arg
		case d.Name:
			return usage.Errorf("two bots are named %q (%q and %q); rename one with NAME=PATH, as in %q",
				d.Name, argOf[other], d.Arg, withoutReserved(d.Name)+"2="+d.Shown)
		default:
			return usage.Errorf("the names %+q and %+q differ, but look alike; rename one with NAME=PATH, as in %q", other, d.Name, "other="+d.Shown)
		}
	}
	return nil
}
