package entrypoint

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// maxDepth is the number of folders within each other that are searched for a bot.
const maxDepth = 12

var errTooDeep = fmt.Errorf("its folders are nested more than %d deep", maxDepth)

// document matches the name of a file that no bot reads.
var document = regexp.MustCompile(`(?i)(\.(pdf|docx?|odt|rtf|pages|pptx?|md|png|jpe?g|gif|heic|iml)|(^|/)licen[cs]e[^/]*)$`)

func botInSubfolder(d *folder) (Choice, error) {
	if d.depth == maxDepth {
		return Choice{}, errTooDeep
	}
	folders := subfolders(d.files)
	bots := map[string]Choice{}
	d.below = map[string]Choice{}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		choice, err := newFolder(folders[name], d.depth+1).choose()
		switch {
		case errors.Is(err, ErrSeveral), errors.Is(err, errTooDeep):
			d.problemBelow = err
		case err != nil: // it holds no bot
		case choice.doubtful:
			d.below[name] = choice
		default:
			bots[name] = choice
		}
	}
	if len(bots) == 0 {
		return Choice{}, nil
	}
	return d.oneSubfolder(bots)
}

// oneSubfolder chooses among the bots that some subfolders hold.
func (d *folder) oneSubfolder(bots map[string]Choice) (Choice, error) {
	names := slices.Sorted(maps.Keys(bots))
	names = prefer(names, func(name string) bool { return !isSideFolder(name) })
	names = prefer(names, func(name string) bool { return name == "src" })
	name := names[0]
	choice := bots[name]
	hasFilesBeside := slices.ContainsFunc(d.files, func(f snapshot.File) bool {
		return !strings.HasPrefix(f.Name, name+"/") && !document.MatchString(f.Name)
	})
	// Headers, libraries and packages lie beside a compiled program's main folder.
	compiled := filter(names, func(name string) bool {
		return bots[name].Kind.Compiled() && bots[name].Kind.Language() != "go"
	})
	if hasFilesBeside && len(compiled) == len(names) {
		if all := d.allSource(); all.Kind != "" {
			return all, nil
		}
	}
	if len(names) > 1 {
		return Choice{}, several("bots in subfolders", names, "name one of them")
	}
	// A script in src is run from the top, where its data and libraries are.
	isScript := choice.Inside == "" && choice.Kind.Language() != "" && !choice.Kind.Compiled()
	if name == "src" && hasFilesBeside && isScript && snapshot.Named(d.files, "src/"+choice.Entry) != nil {
		choice.Entry = "src/" + choice.Entry
		return choice, nil
	}
	choice.Inside = path.Join(name, choice.Inside)
	return choice, nil
}

// subfolders gives copies of the files in each subfolder, under their names there.
func subfolders(files []snapshot.File) map[string][]snapshot.File {
	folders := map[string][]snapshot.File{}
	for _, f := range files {
		if folder, rest, ok := strings.Cut(f.Name, "/"); ok && !isDependency(f.Name) {
			f.Name = rest
			folders[folder] = append(folders[folder], f)
		}
	}
	return folders
}
