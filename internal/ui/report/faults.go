package report

import (
	"fmt"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// faultLines is how much of a fault's detail is printed. A replay has it all.
const faultLines = 12

func (p *Page) faults(t results.Tournament, o TournamentOptions) {
	if len(t.Faults) > 0 {
		p.Heading("Faults")
	}
	for _, f := range t.Faults {
		p.fault(f, o.commands(t.ID, f.Bot, matchOf(f), f.View))
	}
}

// matchOf is nil for failing positions that no match has met.
func matchOf(f results.Fault) *int64 {
	if f.Match == 0 {
		return nil
	}
	return &f.Match
}

// fault prints one, with some lines of commands.
func (p *Page) fault(f results.Fault, commands string) {
	if f.Chance != nil {
		p.failing(f)
		p.Block(shortDetail(f.Detail) + commands)
		return
	}
	what := "forfeited " + text.Plural(f.Count, "match")
	if f.Count == 0 {
		what = "had " + text.Plural(f.Strikes, "strike")
	} else if f.Strikes > 0 {
		what += ", with " + text.Plural(f.Strikes, "strike")
	}
	p.Textf("%s %s (%s), first in match %d:", f.Bot, what, f.Reason, f.Match)
	p.Block(shortDetail(f.Detail) + commands)
}

// failing begins a fault that counts by its chance.
func (p *Page) failing(f results.Fault) {
	example := "The likeliest:"
	if f.Match != 0 {
		example = fmt.Sprintf("It lost %s so, first match %d:", text.Plural(f.Count, "played match"), f.Match)
	}
	p.Textf("%s fails (%s) in %s, which forfeits %s of its matches. %s",
		f.Bot, f.Reason, text.Plural(f.Positions, "position"), text.SmallPercent(*f.Chance), example)
}

func shortDetail(detail string) string {
	lines := strings.Split(strings.TrimSpace(text.CleanLines(detail)), "\n")
	if more := len(lines) - faultLines; more > 1 {
		lines = append(lines[:faultLines], "… and "+text.Plural(more, "more line"))
	}
	for i, line := range lines {
		lines[i] = text.Shorten(line, 5*usualWidth)
	}
	return strings.Join(lines, "\n")
}

// commands gives, each on a new line, those that show a failure again.
func (o TournamentOptions) commands(tournament int64, bot string, match *int64, view *string) (lines string) {
	if match != nil {
		lines = fmt.Sprintf("\nsee it with: dicearena replay %d %d%s", tournament, *match, o.DBFlag)
	}
	if view != nil && o.Reproduce != nil {
		lines += "\nask it again with: " + o.Reproduce(bot, *view)
	}
	return lines
}

// unrated prints the entrants that have no standing.
func (p *Page) unrated(t results.Tournament, o TournamentOptions) {
	if len(t.Disqualified) > 0 {
		p.Heading("Disqualified")
	}
	for _, d := range t.Disqualified {
		p.Textf("%s (%s): its tables count in no rating.", d.Bot, d.Reason)
		p.Block(strings.TrimSpace(d.Detail) + o.commands(t.ID, d.Bot, d.Match, d.View))
	}
	if t.Status != results.Finished {
		return
	}
	p.notes("Waiting", "%s is not rated, through no fault of its own:", t.Waiting)
}

func (p *Page) notes(heading, format string, notes []results.Note) {
	if len(notes) > 0 {
		p.Heading(heading)
	}
	for _, n := range notes {
		p.Textf(format, n.Bot)
		p.Block(n.Detail)
	}
}
