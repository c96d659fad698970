package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// A markRow is one student's, or that of a bot which is nobody's.
type markRow struct {
	Bot      string      `json:"bot"`
	ID       *string     `json:"id"`
	Name     *string     `json:"name"`
	Email    *string     `json:"email"`
	Late     bool        `json:"late"`
	Status   mark.Status `json:"status"`
	Mark     *float64    `json:"mark"`
	MarkLow  *float64    `json:"mark_low"`
	MarkHigh *float64    `json:"mark_high"`
	Exact    bool        `json:"exact"`

	Elo           *float64 `json:"elo"`
	MeanPoints    *float64 `json:"mean_points,omitempty"`
	Share         *float64 `json:"share"`
	ForfeitChance *float64 `json:"forfeit_chance"`
	Reason        string   `json:"reason"`
	Version       string   `json:"version"`
}

func markRows(bots []mark.Result) (rows []markRow) {
	for _, b := range bots {
		row := markRow{
			Bot: b.Bot, Late: b.Late, Status: b.Status, Mark: b.Mark, MarkLow: b.MarkLow, MarkHigh: b.MarkHigh, Exact: b.Exact,
			Elo: b.Elo, MeanPoints: b.MeanPoints, Share: b.Share, ForfeitChance: b.ForfeitChance, Version: b.Version,
		}
		if b.Reason != nil {
			row.Reason = strings.Join(strings.Fields(*b.Reason), " ")
		}
		students := b.Students
		if len(students) == 0 {
			students = []student.Printed{{}}
		}
		for _, s := range students {
			row.ID = s.ID
			row.Name = s.Name
			row.Email = s.Email
			rows = append(rows, row)
		}
	}
	return rows
}

// Marks prints the marks of some bots. CSV has a row for each student.
func Marks(w io.Writer, format Format, r mark.Report) error {
	return Print(w, format, r, markRows(r.Bots), func(p *Page) {
		for _, bot := range r.Bots {
			if bot.Named || bot.Status != mark.Rated || len(bot.Faults) > 0 {
				p.judgement(r, bot)
			}
		}
		if len(r.Bots) > 1 || !r.Bots[0].Named {
			p.markTable(r)
		}
	})
}

// judgement says all of one bot. Of a rated one in a class it has only the faults.
func (p *Page) judgement(r mark.Report, bot mark.Result) {
	if bot.Status != mark.Rated {
		p.Heading(fmt.Sprintf("%s is %s", bot.Bot, bot.Status))
		p.Text(cmp.Or(bot.Summary, *bot.Reason))
	} else {
		p.Heading(fmt.Sprintf("%s has %s of %g", bot.Bot, mark.Format(*bot.Mark), r.Points))
		if bot.Named {
			p.Text(bot.Explanation...)
		}
	}
	for _, f := range bot.Faults {
		p.markFault(f)
	}
	if len(r.Bots) == 1 && len(bot.Mistakes) > 0 {
		const shown = 3
		lines := []string{"Its costliest mistakes, of which dicearena coach shows more:"}
		for i, m := range bot.Mistakes[:min(len(bot.Mistakes), shown)] {
			lines = append(lines, fmt.Sprintf("%d. %s.", i+1, text.Capital(m.Kind)))
		}
		p.Text(lines...)
	}
}

func (p *Page) markFault(f mark.FaultChance) {
	switch {
	case f.View == "":
	case f.Chance == 0:
		p.Textf("Fault (%s) that forfeited no match:", f.Reason)
	default:
		p.Textf("Fault (%s) in %s of matches, as when:", f.Reason, text.SmallPercent(f.Chance))
	}
	p.Block(f.Detail)
	if f.Output != "" {
		p.Block("its last output:\n" + f.Output)
	}
	if f.Command != "" {
		p.Block("see it with: " + f.Command)
	} else if f.View != "" {
		p.Block("the whole view: " + f.View)
	}
	p.Text(strings.TrimSpace("What to change: " + f.Fix + " " + f.Hint))
}

// A markColumn is left out of the table if none of its cells has anything.
type markColumn struct {
	Column
	cell func(mark.Result) string
}

func markColumns() []markColumn {
	figure := func(format string, value *float64) string {
		if value == nil {
			return ""
		}
		return fmt.Sprintf(format, *value)
	}
	return []markColumn{
		{Column{Title: "Bot", Wraps: true}, func(b mark.Result) string { return b.Bot }},
		{Column{Title: "ID", Wraps: true}, func(b mark.Result) string { return idsOf(b.Students) }},
		{Column{Title: "Mark", Right: true}, func(b mark.Result) string { return figure("%.2f", b.Mark) }},
		{Column{Title: "95% interval"}, markInterval},
		{Column{Title: "Elo", Right: true}, func(b mark.Result) string { return figure("%+.1f", b.Elo) }},
		{Column{Title: "Points", Right: true}, func(b mark.Result) string { return figure("%.2f", b.MeanPoints) }},
		{Column{Title: "Share", Right: true}, func(b mark.Result) string { return figure("%.2f", b.Share) }},
		{Column{Title: "Note", Wraps: true}, markNote},
	}
}

func markInterval(b mark.Result) string {
	switch {
	case b.Status != mark.Rated:
		return ""
	case b.Exact:
		return "exact"
	}
	return fmt.Sprintf("%.2f to %.2f", *b.MarkLow, *b.MarkHigh)
}

func markNote(b mark.Result) string {
	var notes []string
	if b.Status != mark.Rated {
		notes = append(notes, string(b.Status))
	} else if *b.ForfeitChance > 0 {
		notes = append(notes, "forfeits "+text.SmallPercent(*b.ForfeitChance))
	}
	if b.Late {
		notes = append(notes, "late")
	}
	return strings.Join(notes, ", ")
}

func (p *Page) markTable(r mark.Report) {
	var columns []Column
	rows := make([][]string, len(r.Bots))
	for _, c := range markColumns() {
		if !slices.ContainsFunc(r.Bots, func(b mark.Result) bool { return c.cell(b) != "" }) {
			continue
		}
		columns = append(columns, c.Column)
		for i, bot := range r.Bots {
			rows[i] = append(rows[i], c.cell(bot))
		}
	}
	rated := 0
	for _, bot := range r.Bots {
		if bot.Status == mark.Rated {
			rated++
		}
	}
	p.Heading(fmt.Sprintf("Marks: %s of %s rated", text.Count(rated), text.Plural(len(r.Bots), "bot")))
	p.Grid(columns, rows)
	p.Textf("Rules %s. Reference has share 0 and %g points; optimal has share 1 and %g.", r.Rules, r.PassPoints, r.Points)
}
