package lang

import (
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

var (
	// pythonImport matches the module after "from", or the list after "import".
	pythonImport = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))`)
	// nodeImport matches the first part of a module's path, less any extension.
	nodeImport = regexp.MustCompile("\\b(?:require|import|from)[\\s(]*[\"'`](?:\\./|node:)?([^\"'`./\\n]+)")
)

// Imports gives the top-level modules that a file of Python or JavaScript seems to import.
// It is nil for any other file.
func Imports(f *snapshot.File) map[string]bool {
	modules := map[string]bool{}
	switch ByExtension(f) {
	case kindPython:
		addImports(modules, textOf(f))
	case kindJavaScript:
		for _, match := range nodeImport.FindAllStringSubmatch(textOf(f), -1) {
			modules[match[1]] = true
		}
	default:
		return nil
	}
	return modules
}

// pythonImports gives the top-level modules that a bot's source seems to import.
func pythonImports(r *Request) map[string]bool {
	modules := map[string]bool{}
	for _, f := range r.Files {
		switch {
		case f.Name == r.Entry && r.Kind == kindNotebook:
			n, _ := readNotebook(&f) // it was read when the snapshot was taken
			addImports(modules, n.code())
			modules["dicearena"] = true // which runs it
		case f.Name == r.Entry || f.Ext() == ".py":
			addImports(modules, textOf(&f))
		}
	}
	return modules
}

func addImports(modules map[string]bool, code string) {
	for _, match := range pythonImport.FindAllStringSubmatch(code, -1) {
		for item := range strings.SplitSeq(match[1]+match[2], ",") {
			words := strings.Fields(strings.ReplaceAll(item, ".", " ")) // as in "a.b as c"
			if len(words) > 0 {
				modules[words[0]] = true
			}
		}
	}
}
