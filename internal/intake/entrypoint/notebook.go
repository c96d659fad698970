package entrypoint

import (
	"fmt"
	"path"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// This file has the row for notebooks. Many lie beside a bot only to try it out, so one
// counts only if it calls serve.

func isServingNotebook(f *snapshot.File) bool {
	if !lang.IsNotebook(f) {
		return false
	}
	_, err := lang.NotebookImports(f)
	return err == nil
}

func servingNotebook(d *folder) (Choice, error) {
	found := filter(d.top, isServingNotebook)
	found = prefer(found, func(f *snapshot.File) bool { return hasUsualName(f.Name) })
	found = filter(found, func(f *snapshot.File) bool { return hasUsualName(f.Name) || !d.hasBotBeside(f) })
	switch len(found) {
	case 0:
		return Choice{}, nil
	case 1:
		choice := toRun(found[0])
		choice.doubtful = true // so that a bot in another subfolder comes first
		return choice, nil
	}
	return Choice{}, several("notebooks", namesOf(found), "name only the one to run bot.ipynb")
}

// hasBotBeside reports whether anything else could be the bot, other than the notebook's own modules.
func (d *folder) hasBotBeside(notebook *snapshot.File) bool {
	imported, _ := lang.NotebookImports(notebook) // it has been read before
	isOther := func(f *snapshot.File) bool { return !isHelper(f) && !imported[stem(f.Name)] }
	isMainBelow := func(f snapshot.File) bool {
		dir, name := path.Split(f.Name)
		return dir != "" && hasUsualName(name) && lang.Of(&f) != "" && !lang.IsNotebook(&f)
	}
	hasBotAtTop := slices.ContainsFunc(d.scripts, isOther) || slices.ContainsFunc(d.top, isSource)
	return hasBotAtTop || slices.ContainsFunc(d.files, isMainBelow)
}

// noteOnNotebook tells of a notebook that could have been run in place of a script, which may be an old export of it.
func (d *folder) noteOnNotebook(choice Choice) string {
	if choice.Entry == "" || lang.IsNotebook(&snapshot.File{Name: choice.Entry}) {
		return ""
	}
	found := filter(d.top, isServingNotebook)
	if len(found) == 0 {
		return ""
	}
	fix := "name it bot.ipynb"
	if hasUsualName(choice.Entry) {
		fix = "remove " + choice.Entry
	}
	return fmt.Sprintf("%s is run, and not %s; to run the notebook, %s", choice.Entry, found[0].Name, fix)
}
