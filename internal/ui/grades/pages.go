package grades

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

// A feedbackPage is handed to one entrant, so it shows nothing of the others that is not public.
type feedbackPage struct {
	contest.Feedback
	Grade  contest.Grade
	Public contest.State
	File   string
}

type indexPage struct {
	contest.State
	Pages   []feedbackPage
	Command string
}

// sorted puts the entrants in the order of their ranks, and those with none last.
func (p indexPage) sorted() indexPage {
	last := math.MaxInt
	slices.SortStableFunc(p.Pages, func(a, b feedbackPage) int {
		return cmp.Compare(*cmp.Or(a.Grade.Rank, &last), *cmp.Or(b.Grade.Rank, &last))
	})
	return p
}

// CutShort reports whether a time limit left the tables of unequal length.
func (p indexPage) CutShort() bool {
	return slices.ContainsFunc(p.Tables, func(t contest.Table) bool { return t.Matches < p.MatchesPerTable })
}

var functions = template.FuncMap{
	"count":   text.Count[int64],
	"percent": text.Percent,
	"output":  text.CleanLines,
	"join":    strings.Join,
	"plural":  text.Plural[int64],
	"fixed":   func(digits int, x float64) string { return strconv.FormatFloat(x, 'f', digits, 64) },
	"signed":  func(x float64) string { return fmt.Sprintf("%+.1f", x) },
	"rate":    func(wins, matches int64) float64 { return float64(wins) / float64(max(matches, 1)) },
	"width":   func(share float64) string { return fmt.Sprintf("%.1f%%", 100*min(max(share, 0), 1)) },
	"short":   func(version string) string { return version[:min(len(version), 7)] },
	"time":    func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") },
	"line": func(words string) string {
		line, _, _ := strings.Cut(words, "\n")
		return text.Shorten(text.Clean(line), 200)
	},
	"faces": func(dice []int) string {
		if len(dice) == 0 {
			return "nothing"
		}
		return strings.Trim(fmt.Sprint(dice), "[]")
	},
}
