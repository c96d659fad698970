package intake

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// An argument names a bot, as [NAME=]TARGET[@VERSION][:OPTIONS].
type argument struct {
	name    string
	named   bool
	target  string // a path, or a built-in's name
	version string // with its @
	options string // with its colon
	// label is all but a hash at the end, as the name that ratings print before one.
	label string
}

// split takes an argument apart. A path may have any of the separators in it, so
// the longest one that exists wins.
func split(arg string) argument {
	a, found := splitTarget(arg)
	if name, rest, ok := strings.Cut(arg, "="); ok && (!found || strings.Contains(a.version, "=")) {
		// In "gone.py:risk=1" the sign belongs to an option.
		if b, named := splitTarget(rest); named || !found && !strings.Contains(name, ":") {
			a = b
			a.name = name
			a.named = true
		}
	}
	return a
}

func splitTarget(typed string) (a argument, found bool) {
	for end := len(typed); end > 0; end = strings.LastIndexAny(typed[:end], ":@") {
		if _, ok := builtin.Version(typed[:end]); ok || disk.Exists(expandHome(typed[:end])) {
			return splitAt(typed, end), true
		}
	}
	start := min(len(filepath.VolumeName(typed))+1, len(typed))
	if end := strings.IndexAny(typed[start:], ":@"); end >= 0 {
		return splitAt(typed, start+end), false
	}
	return argument{target: typed}, false
}

// Ratings print a version after the whole of a name, which may have options or a version of its own.
var lastVersion = regexp.MustCompile(`@(previous|[0-9a-f]{7,64})$`)

func splitAt(typed string, end int) argument {
	last := lastVersion.FindString(typed[end:])
	rest := strings.TrimSuffix(typed[end:], last)
	version, _, _ := strings.Cut(rest, ":")
	return argument{target: typed[:end], version: cmp.Or(last, version), options: rest[len(version):], label: typed[:end] + rest}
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
	bot = a.target + a.version
	if a.named {
		bot = a.name + "=" + bot
	}
	return bot, options, err
}

// parse finds an argument's name, path and options, and reads no file.
func parse(arg string) (draft, error) {
	a := split(arg)
	if a.target == "" {
		return draft{}, usage.Errorf("%q names no bot; give a built-in's name, a path, or NAME=PATH", arg)
	}
	name := norm.NFC.String(strings.TrimSpace(a.name))
	options, optionsErr := a.parseOptions()
	if own, ok := manifest.OfBuiltin(a.target); ok {
		if a.version == "@" || !strings.HasPrefix("@"+own.Version, a.version) {
			return draft{}, usage.Errorf("the built-in %q has only the version %.7s", a.target, own.Version)
		}
		d := draft{Manifest: own}
		d.Arg = arg
		if !a.named || name == a.target {
			return d, optionsErr
		}
		d.Name = name
		return d, errors.Join(optionsErr, CheckName(name, a.target))
	}

	source, err := filepath.Abs(expandHome(a.target))
	if err != nil {
		return draft{}, err
	}
	if _, err := os.Lstat(source); err != nil && a.version == "" {
		return draft{}, notFound(a.target, err)
	}
	if optionsErr != nil {
		return draft{}, optionsErr
	}
	d := draft{Manifest: manifest.Manifest{Name: name, Arg: arg, Shown: a.target + a.version}, path: source}
	d.Record.Source = source
	if a.version != "" {
		d.earlier = &earlier{target: a.target, wanted: a.version[1:], label: a.label}
	}
	if a.named {
		return d.withOptions(options), CheckName(name, d.Shown)
	}
	name = DefaultName(source, disk.IsDir(source) || !disk.Exists(source) && filepath.Ext(source) == "")
	d.Stem = name + a.version
	if !utf8.ValidString(a.version) || strings.ContainsFunc(a.version, text.Hidden) {
		return draft{}, usage.Errorf("the version %q has a control character", a.version)
	}
	return d.withOptions(options), CheckName(name, d.Shown)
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
	for _, ext := range []string{".go", ".py", ".js", ".ipynb"} {
		if disk.Exists(target + ext) {
			return usage.Errorf("the bot %q does not exist; did you mean %q?", target, target+ext)
		}
	}
	if strings.ContainsAny(target, `/\.`) {
		return usage.Errorf("the bot %q does not exist: no such file or folder", target)
	}
	nearest := ""
	distance := 3
	for _, name := range builtin.Names() {
		d := levenshtein.ComputeDistance(strings.ToLower(target), name)
		if len(target) >= 3 && strings.HasPrefix(name, target) {
			d = 0
		}
		if d < distance {
			nearest = name
			distance = d
		}
	}
	if nearest != "" {
		return usage.Errorf("unknown bot %q: it is no built-in, file or folder; did you mean %q?", target, nearest)
	}
	return usage.Errorf("unknown bot %q: it is no file or folder, and the built-ins are %s", target, strings.Join(builtin.Names(), ", "))
}
