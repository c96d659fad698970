// Package entrypoint picks, among a bot's files, the one that is run.
//
// The rules are the table in docs/reference/bots.md, a function for each row. They go by the
// files' names and kinds, and by what a script imports and whether it answers at all. Where
// two things fit one row, it refuses and names both.
package entrypoint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
)

// A Choice says how a bot's files are run, or where among them the bot is.
type Choice struct {
	Kind lang.Kind
	// Entry is the file to run, or "" if all the source is compiled together.
	Entry string
	// Inside, if set, is the subfolder or archive that is the bot, in place of these files.
	Inside string
	// Note, if set, tells of another file that the author may have meant.
	Note string

	doubtful bool // it does not seem to be a bot, and there is nothing better
}

func toRun(f *snapshot.File) Choice { return Choice{Kind: lang.Of(f), Entry: f.Name} }

// OfFile chooses for a lone file, and may correct its name. The error says what
// the file is instead of a bot.
func OfFile(f *snapshot.File) (Choice, error) {
	if lang.Of(f) == "" {
		f.Name = WithoutTxt(f.Name)
		f.Exec = f.Exec || f.Ext() == ".sh"
	}
	switch {
	case lang.Of(f) != "":
		return toRun(f), nil
	case archive.Is(f.Name):
		return Choice{Inside: f.Name}, nil
	}
	return Choice{}, notABot(f)
}

// OfFolder chooses for a folder's files, and may correct their names and modes.
// The error says what was found, and what to do.
func OfFolder(files []snapshot.File) (Choice, error) {
	d := newFolder(files, 0)
	choice, err := d.choose()
	isNamed := snapshot.Named(files, marker) != nil || choice.Entry == "run" || choice.Entry == "run.sh"
	switch {
	case choice.Inside != "": // what is there has its own note, once it is read
		choice.Note = d.noteOnIdle("")
	case !isNamed:
		choice.Note = cmp.Or(choice.Note, d.noteOnNotebook(choice), d.noteOnIdle(choice.Entry), d.noteOnScripts(choice.Entry))
	}
	return choice, err
}

// A row gives the zero Choice and no error for a folder that it does not fit.
type row func(*folder) (Choice, error)

func table() []row {
	return []row{
		namedByMarker,
		goMainPackage,
		scriptNamedRun,
		scriptNamed("bot"),
		scriptNamed("main"),
		withoutTxt,
		runScript,
		buildScript,
		scriptInAnyCase,
		servingNotebook,
		onlyScriptOrSource,
		botInSubfolder,
		onlyArchive,
		lastResort,
	}
}

func (d *folder) choose() (Choice, error) {
	for _, row := range table() {
		choice, err := row(d)
		if err != nil || choice != (Choice{}) {
			return choice, err
		}
	}
	return Choice{}, noBotIn(d.files)
}

func goMainPackage(d *folder) (Choice, error) { return Choice{Kind: lang.Claim(d.top)}, nil }

func scriptNamedRun(d *folder) (Choice, error) {
	if found := filter(d.scripts, func(f *snapshot.File) bool { return f.Name == "run" }); len(found) > 0 {
		return toRun(found[0]), nil
	}
	return Choice{}, nil
}

// scriptNamed fits a name with any extension.
func scriptNamed(name string) row {
	return func(d *folder) (Choice, error) {
		return d.oneScript(func(f *snapshot.File) bool { return stem(f.Name) == name })
	}
}

// withoutTxt takes bot.py.txt for bot.py, and begins the table again.
func withoutTxt(d *folder) (Choice, error) {
	hidesUsualName := slices.ContainsFunc(d.top, func(f *snapshot.File) bool {
		return WithoutTxt(f.Name) != f.Name && hasUsualName(WithoutTxt(f.Name))
	})
	if len(d.scripts) == 1 && !isHelper(d.scripts[0]) && !hidesUsualName {
		return Choice{}, nil // beside the one script, old.py.txt was put aside on purpose
	}
	if !removeTxt(d.files) {
		return Choice{}, nil
	}
	return newFolder(d.files, d.depth).choose()
}

func runScript(d *folder) (Choice, error) {
	f := snapshot.Named(d.files, "run.sh")
	if f == nil || f.Size == 0 {
		return Choice{}, nil
	}
	f.Exec = true // so that it needs no #! line
	return toRun(f), nil
}

func buildScript(d *folder) (Choice, error) {
	if snapshot.Named(d.files, "build") == nil {
		return Choice{}, nil
	}
	return d.allSource(), nil
}

func scriptInAnyCase(d *folder) (Choice, error) {
	for _, name := range usualNames {
		choice, err := d.oneScript(func(f *snapshot.File) bool { return strings.EqualFold(stem(f.Name), name) })
		if err != nil || choice.Kind != "" {
			return choice, err
		}
	}
	return Choice{}, nil
}

// oneScript chooses the script of a usual name that fits, if there is one.
func (d *folder) oneScript(fits func(*snapshot.File) bool) (Choice, error) {
	found := filter(d.scripts, fits)
	if len(found) == 0 {
		return Choice{}, nil
	}
	if len(found) > 1 {
		return Choice{}, several("scripts", namesOf(found), "keep one, or add a script named run")
	}
	choice := toRun(found[0])
	others := filter(d.scripts, func(f *snapshot.File) bool { return f != found[0] && hasUsualName(f.Name) })
	if len(others) > 0 {
		choice.Note = fmt.Sprintf("%s is run, because its name comes before %s; if that is wrong, rename it", choice.Entry, others[0].Name)
	}
	return choice, nil
}

func onlyScriptOrSource(d *folder) (Choice, error) {
	scripts := d.outlines.unimported(filter(d.scripts, isNoHelper))
	scripts = prefer(scripts, func(f *snapshot.File) bool { return !isProgram(f) })
	if answering := d.outlines.answering(scripts); len(answering) > 0 {
		scripts = answering
	}
	if slices.ContainsFunc(d.files, isMainSource) {
		// A shell script may be what builds and starts that source, so it stays.
		scripts = filter(scripts, func(f *snapshot.File) bool { return lang.Of(f).Language() == "" })
	}
	source := filter(d.top, isSource)
	switch {
	case len(scripts) > 1:
		return Choice{}, severalScripts(append(filter(d.top, isServingNotebook), scripts...))
	case len(scripts) == 1 && len(source) > 0:
		both := []string{scripts[0].Name, source[0].Name}
		return Choice{}, several("files that could be the bot", both, "name the one to run bot, with its extension")
	case len(scripts) == 1:
		return toRun(scripts[0]), nil
	}
	if all := d.allSource(); d.hasAtTop(all.Kind) && !all.doubtful {
		return all, nil
	}
	return Choice{}, nil
}

func onlyArchive(d *folder) (Choice, error) {
	switch names := namesOf(d.archives()); len(names) {
	case 0:
		return Choice{}, nil
	case 1:
		return Choice{Inside: names[0]}, nil
	default:
		return Choice{}, several("archives", names, "keep one")
	}
}

// lastResort takes what is unlikely to be a bot. If it is none, its failure says why.
func lastResort(d *folder) (Choice, error) {
	scripts := slices.Concat(d.scripts, d.idle)
	scripts = prefer(scripts, func(f *snapshot.File) bool { return d.outlines[f].takesViews || stem(f.Name) == "bot" })
	scripts = prefer(scripts, isNoHelper)
	scripts = prefer(scripts, func(f *snapshot.File) bool { return hasUsualName(f.Name) })
	scripts = prefer(scripts, func(f *snapshot.File) bool { return strings.EqualFold(stem(f.Name), "bot") })
	if len(scripts) == 1 {
		choice := toRun(scripts[0])
		choice.doubtful = true
		return choice, nil
	}
	if all := d.allSource(); d.hasAtTop(all.Kind) {
		return all, nil
	}
	if len(scripts) > 1 {
		return Choice{}, severalScripts(scripts)
	}
	if len(d.below) > 0 {
		return d.oneSubfolder(d.below)
	}
	return Choice{}, d.problemBelow
}

// CouldBeOneBot reports whether files of these names, in one folder, might be one author's.
func CouldBeOneBot(names []string) bool {
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return false
	}
	bots := filter(names, func(name string) bool { return isCode(WithoutTxt(name)) || archive.Is(name) })
	isEntryPoint := func(name string) bool { return hasUsualName(withoutNumber(WithoutTxt(name))) }
	return len(bots) < 2 || slices.ContainsFunc(names, isEntryPoint)
}

// LooksLikeAClass reports whether a folder whose entry point has no usual name also
// holds two other things that could be somebody's bot.
func LooksLikeAClass(files []snapshot.File, entry string) bool {
	d := newFolder(files, 0)
	for _, f := range d.top {
		plays := f.Name == entry || entry == "" && lang.Of(f).Compiled()
		if f.Name == marker || plays && hasUsualName(f.Name) {
			return false
		}
	}
	if entry == "build" || strings.HasPrefix(entry, "src/") || slices.ContainsFunc(files, isMainSource) {
		return false
	}
	others := len(d.archives())
	scripts := d.outlines.unimported(filter(d.scripts, isNoHelper))
	others += len(filter(scripts, func(f *snapshot.File) bool { return f.Name != entry }))
	for name, inside := range subfolders(files) {
		holdsBot := slices.ContainsFunc(snapshot.Top(inside), func(f *snapshot.File) bool {
			return hasUsualName(f.Name) && lang.Of(f) != ""
		})
		if holdsBot && !isSideFolder(name) && name != path.Dir(entry) {
			others++
		}
	}
	return others >= 2
}
