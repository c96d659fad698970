package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/check"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// Check prints what checking some bots found.
func Check(w io.Writer, format Format, r check.Report) error {
	return Print(w, format, r, r.Bots, func(p *Page) {
		for _, bot := range r.Bots {
			if len(bot.HandedIn) == 0 || !bot.OK || len(bot.Warnings) > 0 {
				drawCheck(p, r, bot)
			}
		}
		drawEntries(p, r.Bots)
	})
}

// drawEntries says what was made of each student's files.
func drawEntries(p *Page, bots []check.Result) {
	var rows [][]string
	passed := 0
	haveIDs := false
	for _, bot := range bots {
		if len(bot.HandedIn) == 0 {
			continue
		}
		result := "passes"
		if bot.OK {
			passed++
		} else {
			result = "fails (" + bot.Faults[0].Reason + ")"
		}
		handedIn := someFiles(bot.HandedIn)
		if bot.Late {
			handedIn += " (late)"
		}
		ids := idsOf(bot.Students)
		haveIDs = haveIDs || ids != ""
		rows = append(rows, []string{bot.Bot, result, playsAs(bot.Contents), handedIn, ids})
	}
	if len(rows) > 0 {
		p.Heading(fmt.Sprintf("Entries: %s of %s pass", text.Count(passed), text.Count(len(rows))))
		columns := []Column{{Title: "Entrant"}, {Title: "Check"}, {Title: "Plays as", Wraps: true}, {Title: "Handed in", Wraps: true}}
		if haveIDs {
			columns = append(columns, Column{Title: "ID"})
		}
		p.Grid(columns, rows)
	}
}

func idsOf(students []student.Printed) string {
	var ids []string
	for _, s := range students {
		if s.ID != nil {
			ids = append(ids, *s.ID)
		}
	}
	return strings.Join(ids, ", ")
}

func playsAs(c manifest.Contents) string {
	others := slices.DeleteFunc(slices.Clone(c.Files), func(name string) bool { return name == c.Entry })
	switch {
	case len(c.Files) == 0:
		return "no bot"
	case c.Entry == "":
		return strings.TrimPrefix(c.Language+", ", ", ") + "built from " + someFiles(others)
	case len(others) > 0:
		return c.Entry + ", with " + someFiles(others)
	}
	return c.Entry
}

func someFiles(names []string) string {
	const most = 3
	if len(names) > most+1 {
		names = append(names[:most:most], text.Count(len(names)-most)+" more")
	}
	return text.Series(names, "and")
}

func drawCheck(p *Page, r check.Report, bot check.Result) {
	verdict := "passes"
	if !bot.OK {
		verdict = "fails"
	}
	if r.Rules != "standard" {
		verdict += " under " + r.Rules
	}
	if len(bot.Warnings) > 0 {
		verdict += ", with " + text.Plural(len(bot.Warnings), "warning")
	}
	p.Heading(bot.Bot + " " + verdict)
	if bot.OK {
		positions := text.Count(bot.Positions) + ", a sample"
		same := "yes"
		if bot.EveryHand {
			positions = text.Count(bot.Positions) + ", with every hand in each seat and roll"
		}
		if !*bot.Repeatable {
			same = "no"
		}
		p.Grid([]Column{{Title: "Step"}, {Title: "Result", Wraps: true}}, [][]string{
			{"first answer", "after " + briefTime(bot.StartSeconds)},
			{"positions", positions},
			{"time per decision", fmt.Sprintf("%s on average; the slowest alone %s of %s",
				briefTime(bot.MeanSeconds), briefTime(bot.SlowestSeconds), briefTime(r.MoveSeconds))},
			{"same view, same answer", same},
			{"matches", fmt.Sprintf("%d played to the end", bot.Matches)},
		})
	}
	for _, f := range bot.Faults {
		if f.Count > 1 {
			p.Textf("Fault (%s) in %s of %s, first:", f.Reason, text.Count(f.Count), text.Plural(max(bot.Positions, f.Count), "position"))
		} else {
			p.Textf("Fault (%s):", f.Reason)
		}
		p.Block(f.Detail)
		if f.View != "" {
			p.Block("the whole view: " + f.View)
		}
		p.Text("What to change: " + f.Fix)
	}
	for _, warning := range bot.Warnings {
		p.Text("Warning: " + warning.Detail + " " + warning.Fix)
	}
}

// briefTime writes seconds to two figures.
func briefTime(seconds float64) string {
	return text.Rounded(time.Duration(seconds*float64(time.Second)), 2)
}
