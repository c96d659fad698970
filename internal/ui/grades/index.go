package grades

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

//go:embed index.html
var indexTemplate string

// An indexPage is the organiser's overview.
type indexPage struct {
	contest.State
	Rows    []indexRow
	Command string
}

type indexRow struct {
	Grade    contest.Grade
	Standing *results.Standing
	File     string // of its feedback
}

// place orders the entrants by rank, and those with none last.
func (row indexRow) place() int {
	if row.Grade.Rank == nil {
		return math.MaxInt
	}
	return *row.Grade.Rank
}

// CutShort reports whether a time limit left the tables of unequal length.
func (p indexPage) CutShort() bool {
	return slices.ContainsFunc(p.Tables, func(t contest.Table) bool { return t.Matches < p.MatchesPerTable })
}

func (p indexPage) write(path string) error {
	slices.SortStableFunc(p.Rows, func(a, b indexRow) int { return cmp.Compare(a.place(), b.place()) })
	page, err := template.New("").Funcs(functions).Parse(indexTemplate)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := page.Execute(&content, p); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}

var functions = template.FuncMap{
	"percent": text.Percent,
	"join":    strings.Join,
	"fixed":   func(digits int, x float64) string { return strconv.FormatFloat(x, 'f', digits, 64) },
	"time":    func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") },
	"line": func(words string) string {
		line, _, _ := strings.Cut(words, "\n")
		return text.Shorten(text.Clean(line), 200)
	},
}
