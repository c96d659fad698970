package entrypoint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A script is a file that could be run, and what a glance at its text shows.
type script struct {
	*snapshot.File
	text     string
	language string          // "" for a shell script and for machine code
	machine  bool            // it is machine code
	uses     map[string]bool // the names that it imports or, in a shell script, mentions
}

var (
	pythonImport = regexp.MustCompile(`(?m)(?:^|;)[ \t]*(?:import|from[ \t]+(\S+)[ \t]+import)[ \t]([^#;\n]*)`)
	jsImport     = regexp.MustCompile("\\b(?:require|import|from)[\\s(]*[\"'`]([^\"'`\\n]+)")
	shellLine    = regexp.MustCompile(`(?m)^([^#\n]+)`)
	word         = regexp.MustCompile(`[\pL\pN_-]+`)

	readsInput = regexp.MustCompile(`(?i)stdin|input\b|readline|\bserve|dicearena|(open|read\w*|FileIO)\(\s*0|fd:\s*0`)
	startsCode = regexp.MustCompile(`subprocess|\b(exec\w*|system|spawn\w*|popen|eval)\(|runpy|child_process|importlib|__import__|ctypes`)
	toolName   = regexp.MustCompile(`(?i)^(build|compile|make|setup|install|configure|gradlew|mvnw|tests?|train|tune|plot|bench(mark)?|evaluate|simulate)$`)
)

func readScript(f *snapshot.File) script {
	s := script{File: f, text: string(f.Head(1 << 20)), language: lang.Of(f).Language(), uses: map[string]bool{}}
	imports := map[string]*regexp.Regexp{"python": pythonImport, "javascript": jsImport, "": shellLine}[s.language]
	s.machine = s.language == "" && strings.ContainsRune(s.text, 0)
	if s.machine || imports == nil {
		return s
	}
	for _, match := range imports.FindAllStringSubmatch(s.text, -1) {
		for _, name := range word.FindAllString(strings.Join(match[1:], " "), -1) {
			s.uses[name] = true
		}
	}
	delete(s.uses, stem(f.Name))
	return s
}

// namesIn gives the names by which a script could import the folder's code.
func namesIn(files []snapshot.File) map[string]bool {
	names := map[string]bool{}
	for _, f := range files {
		if lang.ByExtension(&f) != "" || slices.Contains([]string{".so", ".pyd", ".node", ".zip"}, f.Ext()) {
			for part := range strings.SplitSeq(f.Name, "/") {
				name, _, _ := strings.Cut(part, ".")
				names[name] = true
			}
		}
	}
	return names
}

// cannotPlay reports whether a script evidently answers no view: it neither reads
// input, nor leaves that to the folder's other code. It errs towards false.
func (s script) cannotPlay(own map[string]bool) bool {
	isTool := toolName.MatchString(stem(s.Name))
	switch {
	case s.language == "":
		return isTool && !s.machine && !strings.Contains(s.text, "exec ") && !strings.Contains(s.text, "read ")
	case readsInput.MatchString(s.text), !isTool && startsCode.MatchString(s.text):
		return false
	case isBotOrMain(s.File):
		return len(s.uses) == 0 // as in the main.py that an editor makes
	}
	for name := range s.uses {
		if own[name] {
			return false
		}
	}
	return true
}

var usualNames = []string{"run", "bot", "main", "__main__", "index"}

// likelyScripts narrows a folder's scripts down to those that may be its entry point.
// A compiled program is none of them if there is source, which may be newer.
func likelyScripts(top []*snapshot.File, files []snapshot.File) (likely []*snapshot.File) {
	own := namesIn(files)
	hasSource := slices.ContainsFunc(files, func(f snapshot.File) bool { return lang.ByExtension(&f).Compiled() })
	var scripts []script
	for _, f := range top {
		if s := readScript(f); !s.cannotPlay(own) && (!s.machine || !hasSource) {
			scripts = append(scripts, s)
		}
	}
	rank := func(s script) int { return slices.Index(usualNames, strings.ToLower(stem(s.Name))) }
	scripts = prefer(scripts, func(s script) bool { return !s.machine })
	scripts = prefer(scripts, func(s script) bool { return !toolName.MatchString(stem(s.Name)) })
	scripts = prefer(scripts, func(s script) bool { return rank(s) >= 0 })
	used := map[string]bool{}
	for _, s := range scripts {
		for name := range s.uses {
			used[name] = true
		}
	}
	scripts = prefer(scripts, func(s script) bool { return !used[stem(s.Name)] })
	for i := range usualNames {
		if j := slices.IndexFunc(scripts, func(s script) bool { return rank(s) == i }); j >= 0 {
			return []*snapshot.File{scripts[j].File}
		}
	}
	for _, s := range prefer(scripts, func(s script) bool { return readsInput.MatchString(s.text) }) {
		likely = append(likely, s.File)
	}
	return likely
}

// LooksLikeAClass reports whether a folder that plays as one bot seems to hold
// several people's. Entry is the file that plays, or "".
func LooksLikeAClass(files []snapshot.File, entry string) bool {
	isMain := func(f *snapshot.File) bool { return slices.Contains(usualNames, strings.ToLower(stem(f.Name))) }
	top := snapshot.Top(files)
	if slices.ContainsFunc(top, func(f *snapshot.File) bool { return isMain(f) && (f.Name == entry || entry == "" && lang.Of(f) != "") }) {
		return false
	}
	others := len(archivesIn(top))
	for _, f := range scriptsIn(top) {
		if f.Name != entry && readsInput.MatchString(readScript(f).text) {
			others++
		}
	}
	for name, inside := range subfolders(files) {
		holdsMain := slices.ContainsFunc(snapshot.Top(inside), func(f *snapshot.File) bool { return isMain(f) && lang.Of(f) != "" })
		if holdsMain && !sideFolder.MatchString(name) && name != path.Dir(entry) {
			others++
		}
	}
	return others >= 2
}
