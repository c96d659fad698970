package lang

import (
	"go/scanner"
	"go/token"
	"regexp"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// IsSteady reports whether a bot's source shows no way to draw lots. It errs towards false.
func IsSteady(l Layout, s *snapshot.Snapshot) bool {
	isSteady := l.Kind.language().isSteady
	return isSteady != nil && isSteady(&Request{Layout: l, Snapshot: s})
}

// These give the same results in every process.
var (
	steadyPackages = []string{
		sdkcopy.Module + "/sdk", sdkcopy.Module + "/bots",
		"cmp", "errors", "flag", "fmt", "math", "math/bits", "slices", "sort", "strconv", "strings",
	}
	steadyModules = []string{
		"dicearena", "__future__", "argparse", "collections", "fractions", "functools", "itertools", "json", "math", "sys", "typing",
	}
)

func goIsSteady(r *Request) bool {
	for _, imported := range importsOf(r.Files) {
		if !slices.Contains(steadyPackages, imported) {
			return false
		}
	}
	return !slices.ContainsFunc(r.Files, goMayDrawLots)
}

// goMayDrawLots reports whether a file is assembly, or has a word of Go that leaves an order to chance.
func goMayDrawLots(f snapshot.File) bool {
	if f.Ext() != ".go" {
		return f.Ext() == ".s"
	}
	text := f.Head(snapshot.MaxSource)
	if int64(len(text)) != f.Size {
		return true
	}
	var words scanner.Scanner
	words.Init(token.NewFileSet().AddFile(f.Name, -1, len(text)), text, nil, 0)
	for {
		_, word, _ := words.Scan()
		switch word {
		case token.MAP, token.GO, token.SELECT:
			return true
		case token.EOF:
			return false
		}
	}
}

// unsteadyPython matches the ways to chance that need no plain import. The order of a set of objects is one.
var unsteadyPython = regexp.MustCompile(`\b(__import__|eval|exec|open|id|hash|object|class|DicePoker\w+)\b|\\\r?\n`)

func pythonIsSteady(r *Request) bool {
	for imported := range pythonImports(r) {
		if !slices.Contains(steadyModules, imported) {
			return false
		}
	}
	mayDrawLots := func(f snapshot.File) bool {
		return ByExtension(&f) == kindPython && unsteadyPython.MatchString(textOf(&f))
	}
	return !slices.ContainsFunc(r.Files, mayDrawLots)
}
