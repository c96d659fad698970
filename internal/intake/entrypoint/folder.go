package entrypoint

import (
	"path"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
)

var (
	// usualNames are those of an entry point, in the order in which they are tried.
	usualNames = []string{"run", "bot", "main", "__main__", "index"}
	// A script with one of the helperNames is the bot only if nothing else can be.
	helperNames = strings.Fields(`build compile make setup install configure test tests train tune plot
		bench benchmark evaluate simulate helper helpers util utils`)
	// A bot in one of the sideFolders counts only where there is none elsewhere.
	sideFolders = strings.Fields("target build bin out dist lib libs doc docs example examples scripts tools old backup")
	// dependencyFolders hold other people's code.
	dependencyFolders = []string{"node_modules", "vendor", "gradle"}
)

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func hasUsualName(name string) bool { return slices.Contains(usualNames, strings.ToLower(stem(name))) }

func isHelper(f *snapshot.File) bool {
	return slices.Contains(helperNames, strings.ToLower(stem(f.Name)))
}

func isNoHelper(f *snapshot.File) bool { return !isHelper(f) }

func isSideFolder(name string) bool {
	return slices.Contains(sideFolders, strings.ToLower(name)) || strings.HasPrefix(name, "cmake-build-")
}

// isDependency matches a file in one of the dependencyFolders.
func isDependency(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains(dependencyFolders, top)
}

// isProgram matches machine code.
func isProgram(f *snapshot.File) bool { return lang.Of(f) == "program" }

// isSource matches source to compile. Go is left out, since its main package has a row of its own.
func isSource(f *snapshot.File) bool {
	kind := lang.ByExtension(f)
	return kind.Compiled() && kind.Language() != "go" && lang.Of(f) == kind
}

// isMainSource matches a file such as Bot.java or src/main.rs.
func isMainSource(f snapshot.File) bool {
	name := strings.ToLower(stem(strings.TrimPrefix(f.Name, "src/")))
	return (name == "bot" || name == "main") && isSource(&f)
}

// A folder is the files that one entry point is sought among.
type folder struct {
	files []snapshot.File
	top   []*snapshot.File
	// scripts are the files at the top that are run as they are. They include
	// compiled programs, but for those whose source is here too.
	scripts []*snapshot.File
	// idle are the scripts that answer nothing. They count only as the last resort.
	idle     []*snapshot.File
	outlines outlines
	depth    int // the number of folders around it that were searched

	// The subfolders' row leaves these for the last resort.
	below        map[string]Choice // the doubtful bots, by subfolder
	problemBelow error             // why a subfolder's bot could not be chosen
}

func newFolder(files []snapshot.File, depth int) *folder {
	d := &folder{files: files, top: snapshot.Top(files), depth: depth}
	var programs []*snapshot.File
	written := map[string]bool{} // the scripts' stems
	for _, f := range d.top {
		switch kind := lang.Of(f); {
		case kind == "" || kind.Compiled() || lang.IsNotebook(f):
		case isProgram(f):
			programs = append(programs, f)
		default:
			d.scripts = append(d.scripts, f)
			written[stem(f.Name)] = true
		}
	}
	d.outlines = outlinesOf(d.scripts, files)
	d.scripts, d.idle = d.outlines.partIdle(d.scripts)
	// A program may be older than its source, and the edit is what plays.
	if len(programs) > 0 && !slices.ContainsFunc(files, buildsAProgram) {
		programs = filter(programs, func(f *snapshot.File) bool { return !written[stem(f.Name)] })
		d.scripts = append(d.scripts, programs...)
	}
	return d
}

// buildsAProgram matches a build script, and the bot's own source to compile.
func buildsAProgram(f snapshot.File) bool {
	top, _, inFolder := strings.Cut(f.Name, "/")
	if inFolder && (isSideFolder(top) || isDependency(f.Name)) {
		return false
	}
	return f.Name == "build" || lang.ByExtension(&f).Compiled()
}

// allSource is what a build would make of all the files. Its Kind is "" if there is nothing to build.
func (d *folder) allSource() Choice {
	kind, entry := lang.Sources(d.files)
	// Go that comes this far has no main package, so it is a library.
	return Choice{Kind: kind, Entry: entry, doubtful: kind.Language() == "go"}
}

func (d *folder) hasAtTop(kind lang.Kind) bool {
	return kind != "" && slices.ContainsFunc(d.top, func(f *snapshot.File) bool { return lang.Of(f) == kind })
}

func (d *folder) archives() []*snapshot.File {
	return filter(d.top, func(f *snapshot.File) bool { return archive.Is(f.Name) })
}

func namesOf(files []*snapshot.File) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Name
	}
	return names
}

// filter gives the items that fit.
func filter[T any](items []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !fits(item) })
}

// prefer gives the items that fit, or all if none does.
func prefer[T any](items []T, fits func(T) bool) []T {
	if fitting := filter(items, fits); len(fitting) > 0 {
		return fitting
	}
	return items
}
