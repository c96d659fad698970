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

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

//go:embed index.html
var indexTemplate string

// An indexPage is the organiser's overview.
type indexPage struct {
	contest.State
	Rows           []indexRow
	Command        string
	Spread         *spread
	GradebookNotes []string // nil without a gradebook
}

type indexRow struct {
	Grade    contest.Grade
	Feedback contest.Feedback
	File     string // of its feedback
}

// place orders the entrants by rank, and those with none last.
func (row indexRow) place() int {
	if row.Grade.Rank == nil || *row.Grade.Rank == 0 {
		return math.MaxInt
	}
	return *row.Grade.Rank
}

// CutShort gives the tables that a time limit left with too few matches.
func (p indexPage) CutShort() []contest.Table {
	isWhole := func(t contest.Table) bool { return t.Exact || t.Matches >= p.MatchesPerTable }
	return slices.DeleteFunc(slices.Clone(p.Tables), isWhole)
}

// Concerns says who needs attention.
func (p indexPage) Concerns() []concern { return concerns(p.Rows) }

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
	return os.WriteFile(path, []byte(text.CleanLines(content.String())), 0o644)
}

var functions = template.FuncMap{
	"percent": text.Percent,
	"plural":  text.Plural[int],
	"capital": text.Capital,
	"mark":    mark.Format,
	"join":    strings.Join,
	"fixed":   func(digits int, x float64) string { return strconv.FormatFloat(x, 'f', digits, 64) },
}
