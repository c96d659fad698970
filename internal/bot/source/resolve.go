package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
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

// ResolveAll resolves the entrants of one tournament, whose names must differ.
func ResolveAll(args []string) ([]Entrant, error) {
	if len(args) > maxBots {
		return nil, usage.Errorf("%d bots are too many: a tournament takes at most 1,000", len(args))
	}
	entrants := make([]Entrant, len(args))
	byName := map[string]string{}
	for i, arg := range args {
		e, err := parse(arg)
		if err != nil {
			return nil, err
		}
		if other, taken := byName[e.Name]; taken {
			return nil, usage.Errorf("two bots are named %q (%q and %q); rename one with NAME=PATH, as in %q",
				e.Name, other, arg, e.Name+"2="+e.shown)
		}
		entrants[i], byName[e.Name] = e, arg
	}
	for i, e := range entrants {
		if e.Builtin {
			continue
		}
		var err error
		if entrants[i], err = e.load(); err != nil {
			return nil, err
		}
	}
	return entrants, nil
}

// parse finds an argument's name and path, and reads no file.
func parse(arg string) (Entrant, error) {
	name, target, named := strings.Cut(arg, "=")
	if !named || disk.Exists(arg) {
		name, target, named = "", arg, false
	}
	name = norm.NFC.String(strings.TrimSpace(name))
	if target == "" {
		return Entrant{}, usage.Errorf("%q names no bot; give a built-in's name, a path, or NAME=PATH", arg)
	}
	if version, ok := builtin.Version(target); ok {
		e := newBuiltin(target, target, version)
		if !named || name == target {
			return e, nil
		}
		e.Name = name
		return e, CheckName(name, target)
	}

	source, err := filepath.Abs(expandHome(target))
	if err != nil {
		return Entrant{}, err
	}
	if _, err := os.Lstat(source); err != nil {
		return Entrant{}, notFound(target, err)
	}
	if !named {
		name = DefaultName(source, disk.IsDir(source))
	}
	return Entrant{Name: name, shown: target, origin: origin{Layout: lang.Layout{Source: source}}}, CheckName(name, target)
}

func newBuiltin(name, policy, version string) Entrant {
	return Entrant{Name: name, Version: version, Builtin: true, shown: policy, origin: origin{Layout: lang.Layout{Kind: kindBuiltin, Entry: policy}}}
}

// expandHome does what most shells leave undone in NAME=~/bot.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") && !disk.Exists(path) {
		return filepath.Join(home, path[2:])
	}
	return path
}

func notFound(target string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return usage.Errorf("cannot read the bot %q: %v", target, disk.Cause(err))
	}
	for _, ext := range []string{".go", ".py", ".js"} {
		if disk.Exists(target + ext) {
			return usage.Errorf("the bot %q does not exist; did you mean %q?", target, target+ext)
		}
	}
	if strings.ContainsAny(target, `/\.`) {
		return usage.Errorf("the bot %q does not exist: no such file or folder", target)
	}
	nearest, distance := "", 3
	for _, name := range builtin.Names() {
		d := levenshtein.ComputeDistance(strings.ToLower(target), name)
		if len(target) >= 3 && strings.HasPrefix(name, target) {
			d = 0
		}
		if d < distance {
			nearest, distance = name, d
		}
	}
	if nearest != "" {
		return usage.Errorf("unknown bot %q: it is no built-in, file or folder; did you mean %q?", target, nearest)
	}
	return usage.Errorf("unknown bot %q: it is no file or folder, and the built-ins are %s", target, strings.Join(builtin.Names(), ", "))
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
		e.origin = origin{Layout: lang.Layout{Kind: kindBroken, Source: e.origin.Source}, Problem: fmt.Sprintf("%s: %v", e.shown, err)}
		e.Version = versionOf(nil, e.origin)
		return e, nil
	}
	e.origin, e.Version = o, versionOf(files, o)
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
