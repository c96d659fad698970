package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

// An argument names a bot, as [NAME=]TARGET[:OPTIONS].
type argument struct {
	name    string
	named   bool
	target  string // a path, or a built-in's name
	options string // with its colon
}

// split takes an argument apart. A path may have any of the separators in it, so
// the longest one that exists wins.
func split(arg string) argument {
	a, found := splitTarget(arg)
	if name, rest, ok := strings.Cut(arg, "="); ok && !found {
		// In "gone.py:risk=1" the sign belongs to an option.
		if b, found := splitTarget(rest); found || !strings.Contains(name, ":") {
			a = b
			a.name, a.named = name, true
		}
	}
	return a
}

func splitTarget(typed string) (a argument, found bool) {
	for end := len(typed); end > 0; end = strings.LastIndex(typed[:end], ":") {
		if _, ok := builtin.Version(typed[:end]); ok || disk.Exists(expandHome(typed[:end])) {
			return argument{target: typed[:end], options: typed[end:]}, true
		}
	}
	volume := len(filepath.VolumeName(typed))
	if end := strings.Index(typed[volume:], ":"); end >= 0 {
		return argument{target: typed[:volume+end], options: typed[volume+end:]}, false
	}
	return argument{target: typed}, false
}

func (a argument) parseOptions() (option.List, error) {
	if a.options == "" {
		return nil, nil
	}
	if _, ok := builtin.Version(a.target); ok {
		return nil, usage.Errorf("the built-in %q takes no options; for a bot of your own with that name, write NAME=./%[1]s%s", a.target, a.options)
	}
	return option.Parse(a.options[1:])
}

// SplitOptions takes the options off the end of an argument.
func SplitOptions(arg string) (bot string, options option.List, err error) {
	a := split(arg)
	options, err = a.parseOptions()
	return strings.TrimSuffix(arg, a.options), options, err
}

// parse finds an argument's name, path and options, and reads no file.
func parse(arg string) (Entrant, error) {
	a := split(arg)
	if a.target == "" {
		return Entrant{}, usage.Errorf("%q names no bot; give a built-in's name, a path, or NAME=PATH", arg)
	}
	name := norm.NFC.String(strings.TrimSpace(a.name))
	options, optionsErr := a.parseOptions()
	if version, ok := builtin.Version(a.target); ok {
		e := newBuiltin(a.target, a.target, version)
		if e.Arg = arg; !a.named || name == a.target {
			return e, optionsErr
		}
		e.Name = name
		return e, errors.Join(optionsErr, CheckName(name, a.target))
	}

	source, err := filepath.Abs(expandHome(a.target))
	if err != nil {
		return Entrant{}, err
	}
	if _, err := os.Lstat(source); err != nil {
		return Entrant{}, notFound(a.target, err)
	}
	if optionsErr != nil {
		return Entrant{}, optionsErr
	}
	e := Entrant{Name: name, Arg: arg, shown: a.target, origin: origin{Layout: lang.Layout{Source: source}}}
	if !a.named {
		name = DefaultName(source, disk.IsDir(source))
		e.stem = name
	}
	return e.WithOptions(options), CheckName(name, a.target)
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
