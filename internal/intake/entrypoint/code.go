package entrypoint

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// This file has the two things that are read from Python and JavaScript, where names do not
// settle which script is the bot: what it imports, and whether it takes the arena's views.

// takesViews matches a call of serve, and the ways to read standard input.
var takesViews = regexp.MustCompile(`\bserve(_batch)?\b|(?i:stdin)|input\b|readline|(open|read\w*|FileIO)\(\s*0|fd:\s*0`)

// A script that imports one of the starters may take views by code that cannot be seen in it.
var starters = strings.Fields("dicearena subprocess runpy importlib ctypes child_process")

// runsCode matches the same, where no import shows it.
var runsCode = regexp.MustCompile(`\b(exec\w*|system|spawn\w*|popen|eval|__import__)\(`)

// callsAtTop matches a script that does something when it is run, besides defining names.
var callsAtTop = regexp.MustCompile(`(?m)^(if __name__|[\w.]+\()`)

// An outline is what is read from a script's code.
type outline struct {
	imports    map[string]bool
	takesViews bool
	// handsOver is set if it may leave that to other code: the bot's own, a library's, or a program.
	handsOver bool
}

// outlines has those of a folder's Python and JavaScript.
type outlines map[*snapshot.File]outline

func outlinesOf(scripts []*snapshot.File, files []snapshot.File) outlines {
	leadsOn := map[string]bool{}
	for _, name := range starters {
		leadsOn[name] = true
	}
	for _, f := range files {
		top, _, _ := strings.Cut(f.Name, "/")
		module, _, _ := strings.Cut(top, ".")
		leadsOn[module] = true
	}
	all := outlines{}
	for _, f := range scripts {
		o := outline{imports: lang.Imports(f)}
		if o.imports == nil || f.Size > snapshot.MaxSource {
			continue
		}
		code := f.Head(f.Size)
		o.takesViews = takesViews.Match(code)
		o.handsOver = runsCode.Match(code)
		for module := range o.imports {
			if leadsOn[module] {
				o.handsOver = true
			}
		}
		// An installed library, such as a course's, may take the views for it.
		if stem(f.Name) == "bot" && len(o.imports) > 0 && callsAtTop.Match(code) {
			o.handsOver = true
		}
		all[f] = o
	}
	return all
}

// importedBy gives the modules that any of these scripts imports.
func (all outlines) importedBy(scripts []*snapshot.File) map[string]bool {
	modules := map[string]bool{}
	for _, f := range scripts {
		maps.Copy(modules, all[f].imports)
	}
	return modules
}

// unimported leaves out those that another of the scripts imports, unless that is all of them.
func (all outlines) unimported(scripts []*snapshot.File) []*snapshot.File {
	imported := all.importedBy(scripts)
	return prefer(scripts, func(f *snapshot.File) bool { return !imported[stem(f.Name)] })
}

// answering gives the scripts that take views, or import one of the folder's that does.
// One in another language is taken to.
func (all outlines) answering(scripts []*snapshot.File) []*snapshot.File {
	readers := map[string]bool{}
	for f, o := range all {
		if o.takesViews {
			readers[stem(f.Name)] = true
		}
	}
	return filter(scripts, func(f *snapshot.File) bool {
		o, isRead := all[f]
		for module := range o.imports {
			if readers[module] {
				return true
			}
		}
		return !isRead || o.takesViews
	})
}

// partIdle parts the scripts that cannot be the bot, as an editor's sample main.py cannot, from the others.
func (all outlines) partIdle(scripts []*snapshot.File) (others, idle []*snapshot.File) {
	answering := all.answering(scripts)
	answers := map[*snapshot.File]bool{}
	for _, f := range answering {
		answers[f] = true
	}
	modules := all.importedBy(filter(answering, isNoHelper))
	for _, f := range scripts {
		if answers[f] || all[f].handsOver && !modules[stem(f.Name)] {
			others = append(others, f)
		} else {
			idle = append(idle, f)
		}
	}
	return others, idle
}

// of gives the outline of the script of this name, which is empty if there is none.
func (all outlines) of(name string) outline {
	for f, o := range all {
		if f.Name == name {
			return o
		}
	}
	return outline{}
}

// noteOnIdle tells of a script that has the name to be run, and is passed over.
func (d *folder) noteOnIdle(entry string) string {
	imported := d.outlines.of(entry).imports
	for _, f := range d.idle {
		if hasUsualName(f.Name) && f.Name != entry && !imported[stem(f.Name)] {
			return f.Name + " is not run, because it neither calls serve nor reads standard input"
		}
	}
	return ""
}

// noteOnScripts tells of another script that takes views, unless the one that is run is named bot.
func (d *folder) noteOnScripts(entry string) string {
	own := d.outlines.of(entry)
	if own.imports == nil || strings.EqualFold(stem(entry), "bot") {
		return ""
	}
	isEvident := own.takesViews || hasUsualName(entry)
	for _, f := range filter(d.scripts, isNoHelper) {
		isItsModule := isEvident && own.imports[stem(f.Name)]
		if f.Name != entry && d.outlines[f].takesViews && !isItsModule {
			return fmt.Sprintf("%s is run, and not %s; to be sure, name the one to run bot%s", entry, f.Name, f.Ext())
		}
	}
	return ""
}
