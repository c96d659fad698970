package grades

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
)

// A row is one student's grade, whose cells are each one line of text. Its own fields
// hide those of the grade, which puts their columns last.
type row struct {
	contest.Grade
	SameAs string `json:"same_as"`
	// Students is always nil, since a list is no cell.
	Students *struct{} `json:"students,omitempty"`

	Alias    string   `json:"alias"`
	Name     *string  `json:"name"`
	ID       *string  `json:"id"`
	Email    *string  `json:"email"`
	Late     bool     `json:"late"`
	Mark     *float64 `json:"mark"`
	MarkLow  *float64 `json:"mark_low"`
	MarkHigh *float64 `json:"mark_high"`
}

const longestReason = 500

// sheetOf begins with a byte-order mark, without which Excel misreads UTF-8.
func sheetOf(grades []contest.Grade) ([]byte, error) {
	var rows []row
	for _, g := range grades {
		rows = append(rows, rowsOf(g)...)
	}
	sheet := bytes.NewBufferString("\ufeff")
	err := report.WriteCSV(sheet, rows)
	return sheet.Bytes(), err
}

// rowsOf gives one for each of an entrant's students, or just one if none is known.
func rowsOf(g contest.Grade) (rows []row) {
	g.Bot = keptAsText(g.Bot)
	if g.Reason != nil {
		oneLine := strings.Join(strings.Fields(*g.Reason), " ")
		g.Reason = new(text.Shorten(oneLine, longestReason))
	}
	r := row{Grade: g, Late: g.Late, Mark: rounded(g.Mark), MarkLow: rounded(g.MarkLow), MarkHigh: rounded(g.MarkHigh)}
	r.SameAs = keptAsText(strings.Join(g.SameAs, "; "))
	r.Alias = keptAsText(g.Alias)
	if len(g.Students) == 0 {
		return []row{r}
	}
	for _, s := range g.Students {
		r.Name = s.Name
		r.ID = s.ID
		r.Email = s.Email
		rows = append(rows, r)
	}
	return rows
}

func rounded(m *float64) *float64 {
	if m == nil {
		return nil
	}
	return new(mark.Round(*m))
}

var (
	plainInteger = regexp.MustCompile(`^[1-9]\d{0,10}$`)
	// converted is what a spreadsheet takes for a number, a date or a truth value.
	converted = regexp.MustCompile(`(?i)^([$€£(.]?\d[\d.,eE+\-%) ]*|true|false|` +
		`\d*[ -]?` + month + `[ -]?\d+|\d+[ -]?` + month + `)$`)
)

const month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`

// keptAsText puts an apostrophe before a name that a spreadsheet would change, such as 007 or 1-2.
// [report.WriteCSV] does the same for formulas.
func keptAsText(name string) string {
	if converted.MatchString(name) && !plainInteger.MatchString(name) {
		return "'" + name
	}
	return name
}
