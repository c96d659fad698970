package grades

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
)

// A row is a grade whose cells are each one line of text.
type row struct {
	contest.Grade
	SameAs string `json:"same_as"`
	// Students hides the grade's list, which is no cell.
	Students *struct{} `json:"students,omitempty"`
}

const longestReason = 500

// sheetOf begins with a byte-order mark, without which Excel misreads UTF-8.
func sheetOf(grades []contest.Grade) ([]byte, error) {
	rows := make([]row, len(grades))
	for i, g := range grades {
		g.Bot = keptAsText(g.Bot)
		if g.Reason != nil {
			g.Reason = new(text.Shorten(strings.Join(strings.Fields(*g.Reason), " "), longestReason))
		}
		rows[i] = row{Grade: g, SameAs: keptAsText(strings.Join(g.SameAs, "; "))}
	}
	sheet := bytes.NewBufferString("\ufeff")
	err := report.WriteCSV(sheet, rows)
	return sheet.Bytes(), err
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
