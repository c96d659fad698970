// Package entrypoint picks, among a bot's files, the one that a person would run.
//
// The first rules are those of the first release, and never change: what played
// then keeps its entry point and version. The others apply where those find no bot.
package entrypoint

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
)

// maxDepth is the number of folders within each other that are searched for a bot.
const maxDepth = 12

// A Choice says how a bot's files are run, or where among them the bot is.
type Choice struct {
	Kind lang.Kind
	// Entry is the file to run, or "" if all the source is compiled together.
	Entry string
	// Inside, if set, is the subfolder or archive that is the bot, in place of these files.
	Inside string

	doubtful bool // it does not seem to be a bot, and there is nothing better
}

// OfFile chooses for a lone file, and may correct its name. The error says what
// the file is instead of a bot.
func OfFile(f *snapshot.File) (Choice, error) {
	if lang.Of(f) == "" {
		f.Name = WithoutTxt(f.Name)
		f.Exec = f.Exec || f.Ext() == ".sh"
	}
	switch kind := lang.Of(f); {
	case kind != "":
		return Choice{Kind: kind, Entry: f.Name}, nil
	case archive.Is(f.Name):
		return Choice{Inside: f.Name}, nil
	}
	return Choice{}, notABot(f)
}

// OfFolder chooses for a folder's files, and may correct their names and modes.
// The error says what was found, and what to do.
func OfFolder(files []snapshot.File) (Choice, error) { return ofFolder(files, 0) }

func ofFolder(files []snapshot.File, depth int) (Choice, error) {
	top := snapshot.Top(files)
	if kind := lang.Claim(top); kind != "" {
		return Choice{Kind: kind}, nil
	}
	first := firstRules(scriptsIn(top))
	if first == nil {
		return search(files, depth)
	}
	choice := Choice{Kind: lang.Of(first), Entry: first.Name}
	if !readScript(first).cannotPlay(namesIn(files)) {
		return choice, nil
	}
	corrected := slices.Clone(files)
	if other, err := search(corrected, depth); err == nil && !other.doubtful {
		copy(files, corrected)
		return other, nil
	}
	choice.doubtful = true
	return choice, nil
}

// scriptsIn gives the files that can be run as they are, compiled programs included.
func scriptsIn(top []*snapshot.File) (scripts []*snapshot.File) {
	for _, f := range top {
		if kind := lang.Of(f); kind != "" && !kind.Compiled() {
			scripts = append(scripts, f)
		}
	}
	return scripts
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func isBotOrMain(f *snapshot.File) bool { return stem(f.Name) == "bot" || stem(f.Name) == "main" }

// firstRules gives run, else bot or main, else the only script.
func firstRules(scripts []*snapshot.File) *snapshot.File {
	if i := slices.IndexFunc(scripts, func(f *snapshot.File) bool { return f.Name == "run" }); i >= 0 {
		return scripts[i]
	}
	if i := slices.IndexFunc(scripts, isBotOrMain); i >= 0 {
		return scripts[i] // files are in order, so bot comes before main
	}
	if len(scripts) == 1 {
		return scripts[0]
	}
	return nil
}

// search looks among the scripts at the top, then the source there, then in
// subfolders, then for an archive.
func search(files []snapshot.File, depth int) (Choice, error) {
	if removeTxt(files) {
		return ofFolder(files, depth)
	}
	top := snapshot.Top(files)
	if f := snapshot.Named(files, "run.sh"); f != nil && f.Size > 0 {
		f.Exec = true
		return Choice{Kind: lang.Of(f), Entry: f.Name}, nil
	}
	all := scriptsIn(top)
	scripts := likelyScripts(all, files)
	if len(scripts) == 1 && snapshot.Named(files, "build") == nil {
		return Choice{Kind: lang.Of(scripts[0]), Entry: scripts[0].Name}, nil
	}
	kind, entry := lang.Sources(files)
	// A main package of Go was claimed already. The build says what is wrong with any source.
	isLibrary := kind.Language() == "go"
	sources := Choice{Kind: kind, Entry: entry, doubtful: isLibrary}
	atTop := entry == "build" || slices.ContainsFunc(top, func(f *snapshot.File) bool { return kind != "" && lang.Of(f) == kind })
	switch {
	case atTop && !isLibrary:
		return sources, nil
	case len(scripts) > 1:
		return Choice{}, severalScripts(scripts)
	}

	choice, err := inSubfolders(files, sources, depth)
	switch archives := archivesIn(top); {
	case err == nil && (!choice.doubtful || len(archives) != 1):
		return choice, nil
	case atTop:
		return sources, nil
	case !errors.Is(err, errNone) && len(archives) != 1:
		return Choice{}, err
	case len(archives) == 1:
		return Choice{Inside: archives[0]}, nil
	case len(archives) > 1:
		return Choice{}, several("archives", archives, "keep one")
	case len(all) > 1:
		return Choice{}, severalScripts(all)
	}
	return Choice{}, noBotIn(files)
}

func archivesIn(top []*snapshot.File) (names []string) {
	for _, f := range top {
		if archive.Is(f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

var (
	errNone = errors.New("no subfolder holds a bot")

	dependencies = regexp.MustCompile(`^(node_modules|vendor|gradle)$`)
	// A bot in one of these counts only where there is none elsewhere.
	sideFolder = regexp.MustCompile(`(?i)^(target|build|bin|out|dist|cmake-build-.*|libs?|docs?|examples?|scripts|tools|old|backup)$`)
	document   = regexp.MustCompile(`(?i)(\.(pdf|docx?|odt|rtf|pages|pptx?|md|png|jpe?g|gif|heic|iml)|(^|/)licen[cs]e[^/]*)$`)
)

// inSubfolders finds the one subfolder that holds a bot. Sources is what a build
// would make of all the files.
func inSubfolders(files []snapshot.File, sources Choice, depth int) (Choice, error) {
	if depth == maxDepth {
		return Choice{}, fmt.Errorf("its folders are nested more than %d deep", maxDepth)
	}
	folders := subfolders(files)
	found := map[string]Choice{}
	problem := errNone
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		choice, err := ofFolder(folders[name], depth+1)
		if err == nil {
			found[name] = choice
		} else if len(folders) == 1 {
			problem = err
		}
	}
	names := slices.Sorted(maps.Keys(found))
	names = prefer(names, func(name string) bool { return !found[name].doubtful })
	names = prefer(names, func(name string) bool { return !sideFolder.MatchString(name) })
	if len(names) == 0 {
		return Choice{}, problem
	}
	names = prefer(names, func(name string) bool { return name == "src" })
	name := names[0]
	choice := found[names[0]]
	hasMore := slices.ContainsFunc(files, func(f snapshot.File) bool {
		return !strings.HasPrefix(f.Name, name+"/") && !document.MatchString(f.Name)
	})
	// Headers, libraries and packages lie beside a compiled program's main folder.
	builtTogether := func(name string) bool { return found[name].Kind.Compiled() && found[name].Kind.Language() != "go" }
	switch {
	case hasMore && sources.Kind != "" && !slices.ContainsFunc(names, func(name string) bool { return !builtTogether(name) }):
		return sources, nil
	case len(names) > 1:
		return Choice{}, several("bots in subfolders", names, "name one of them")
	case hasMore && name == "src" && choice.Inside == "" && choice.Kind.Language() != "" && !choice.Kind.Compiled() && snapshot.Named(files, "src/"+choice.Entry) != nil:
		choice.Entry = "src/" + choice.Entry // it is run from the top, where its data and libraries are
		return choice, nil
	}
	choice.Inside = path.Join(name, choice.Inside)
	return choice, nil
}

// subfolders gives copies of the files in each subfolder, under their names there.
func subfolders(files []snapshot.File) map[string][]snapshot.File {
	folders := map[string][]snapshot.File{}
	for _, f := range files {
		if folder, rest, ok := strings.Cut(f.Name, "/"); ok && !dependencies.MatchString(folder) {
			f.Name = rest
			folders[folder] = append(folders[folder], f)
		}
	}
	return folders
}

// prefer gives the items that fit, or all if none does.
func prefer[T any](items []T, fits func(T) bool) []T {
	if fitting := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !fits(item) }); len(fitting) > 0 {
		return fitting
	}
	return items
}
