package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/ui/text"
	"github.com/dicearena/dicearena/results"
)

// Tournament prints a tournament's standings, who beats whom, its faults and
// its disqualified bots. The standings are the main list. Here and below, dbFlag
// ends each command that is suggested, so that it opens the same database.
func Tournament(w io.Writer, format Format, dbFlag string, t results.Tournament) error {
	return Print(w, format, t, t.Standings, func(p *Page) {
		p.summary(t, dbFlag)
		if len(t.Standings) > 0 {
			names := labels(t.Standings)
			p.standings(t.Standings, names)
			shown := min(len(names), p.crossColumns(names))
			p.cross(t.Standings[:shown], names[:shown], t.Tables)
			if shown < len(names) && t.Players > 1 {
				p.Textf("These are the top %d of %d. To see every bot of the ladder:", shown, len(names))
				p.Block("dicearena ratings --cross" + rulesFlag(t.Rules) + dbFlag)
			}
		}
		p.faults(t, dbFlag)
		if len(t.Disqualified) > 0 {
			p.Heading("Disqualified")
		}
		for _, d := range t.Disqualified {
			p.Textf("%s (%s): its tables count in no rating.", d.Bot, d.Reason)
			p.Block(d.Detail)
		}
	})
}

func (p *Page) summary(t results.Tournament, dbFlag string) {
	heading := fmt.Sprintf("Tournament %d", t.ID)
	if t.Title != "" {
		heading += ": " + t.Title
	}
	p.Heading(heading)
	entry := fmt.Sprintf("Rules %s; %s", t.Rules, text.Plural(t.Bots, "bot"))
	if t.Gauntlet != "" {
		entry += "; a gauntlet for " + t.Gauntlet
	}
	played := text.Plural(t.Matches, "match")
	if t.Status != results.Finished {
		played = text.Count(t.Matches) + " of " + text.Plural(t.PlannedMatches, "match")
	}
	lines := []string{entry + "; " + played + " in " + text.Duration(time.Duration(t.Seconds*float64(time.Second)))}
	switch {
	case t.Status == results.Interrupted:
		p.Text(append(lines, "Interrupted; finish it with:")...)
		p.Block(fmt.Sprintf("dicearena resume %d%s", t.ID, dbFlag))
		return
	case t.Status == results.Running:
		lines = append(lines, "Still running; these are the results so far.")
	case t.Seed != nil:
		lines = append(lines, "Seed "+*t.Seed)
	}
	p.Text(lines...)
}

// faultLines is how much of a fault's detail is printed. A replay has it all.
const faultLines = 12

func (p *Page) faults(t results.Tournament, dbFlag string) {
	if len(t.Faults) > 0 {
		p.Heading("Faults")
	}
	for _, f := range t.Faults {
		p.Textf("%s forfeited %s (%s), first in match %d:", f.Bot, text.Plural(f.Count, "match"), f.Reason, f.Match)
		lines := strings.Split(strings.TrimSpace(text.CleanLines(f.Detail)), "\n")
		if more := len(lines) - faultLines; more > 1 {
			lines = append(lines[:faultLines], "… and "+text.Plural(more, "more line"))
		}
		for i, line := range lines {
			lines[i] = text.Shorten(line, 5*usualWidth)
		}
		p.Block(fmt.Sprintf("%s\nsee it with: dicearena replay %d %d%s", strings.Join(lines, "\n"), t.ID, f.Match, dbFlag))
	}
}

// Ladder prints the ratings under one set of rules, and who beats whom if the
// ladder has its tables. It names those of the ladders that are for other rules.
func Ladder(w io.Writer, format Format, dbFlag string, ladder results.Ladder, ladders ...results.LadderSummary) error {
	return Print(w, format, ladder, ladder.Standings, func(p *Page) {
		p.Heading("Ratings: " + ladder.Rules)
		if len(ladder.Standings) == 0 {
			p.Text("No tournament has finished under these rules. Play one with:")
			p.Block("dicearena run" + rulesFlag(ladder.Rules) + dbFlag)
		} else {
			names := labels(ladder.Standings)
			p.standings(ladder.Standings, names)
			if ladder.Tables != nil {
				p.cross(ladder.Standings, names, ladder.Tables)
			}
		}
		var others []string
		for _, other := range ladders {
			if other.Rules != ladder.Rules {
				others = append(others, "dicearena ratings --rules "+other.Rules+dbFlag)
			}
		}
		if len(others) > 0 {
			p.Text("Other ladders:")
			p.Block(strings.Join(others, "\n"))
		}
	})
}

func rulesFlag(rules string) string {
	if rules == "standard" {
		return ""
	}
	return " --rules " + rules
}

// Tournaments lists tournaments, with their times in the local zone.
func Tournaments(w io.Writer, format Format, dbFlag string, list []results.Summary) error {
	return Print(w, format, append([]results.Summary{}, list...), list, func(p *Page) {
		if len(list) == 0 {
			p.Text("No tournaments yet. Play one with:")
			p.Block("dicearena run" + dbFlag)
			return
		}
		rows := make([][]string, len(list))
		for i, s := range list {
			rows[i] = []string{
				strconv.FormatInt(s.ID, 10), s.Started.Local().Format("2006-01-02 15:04"), s.Rules,
				text.Count(s.Bots), text.Count(s.Matches), string(s.Status), s.Title,
			}
		}
		p.Grid([]Column{
			{Title: "ID", Right: true}, {Title: "Started"}, {Title: "Rules", Wraps: true},
			{Title: "Bots", Right: true}, {Title: "Matches", Right: true}, {Title: "Status"}, {Title: "Title", Wraps: true},
		}, rows)
	})
}
