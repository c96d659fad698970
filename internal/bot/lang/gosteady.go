package lang

import (
	"go/scanner"
	"go/token"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// steadyPackages give the same results in every process.
var steadyPackages = []string{
	sdkcopy.Module + "/sdk", sdkcopy.Module + "/bots",
	"cmp", "errors", "flag", "fmt", "math", "math/bits", "slices", "sort", "strconv", "strings",
}

// goIsSteady reports whether Go source has no way to draw lots. It errs towards false.
func goIsSteady(files []snapshot.File) bool {
	for _, imported := range importsOf(files) {
		if !slices.Contains(steadyPackages, imported) {
			return false
		}
	}
	return !slices.ContainsFunc(files, mayDrawLots)
}

// mayDrawLots reports whether a file has assembly, or a word of Go that leaves an order to chance.
func mayDrawLots(f snapshot.File) bool {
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
		switch _, word, _ := words.Scan(); word {
		case token.MAP, token.GO, token.SELECT:
			return true
		case token.EOF:
			return false
		}
	}
}
