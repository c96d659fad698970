package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/results"
)

// TournamentOptions say how to print a tournament.
type TournamentOptions struct {
	// DBFlag ends each command that is suggested, so that it opens the same database.
	DBFlag string
	// Everyone gives the standings a row for each entrant, with its status.
	Everyone bool
	// Reproduce, if set, gives the command that puts a bot in a view.
	Reproduce func(bot, view string) string
}

// Tournament prints a tournament's standings, who beats whom, its faults and
// its disqualified bots. The standings are the main list.
func Tournament(w io.Writer, format Format, t results.Tournament, o TournamentOptions) error {
	draw := func(p *Page) {
		p.summary(t, o.DBFlag)
		if len(t.Standings) > 0 {
			names := labels(t.Standings)
			p.standings(t.Standings, names)
			shown := min(len(names), p.crossColumns(names))
			p.cross(t.Standings[:shown], names[:shown], t.Tables)
			if shown < len(names) && t.Players > 1 {
				p.Textf("These are the top %d of %d. To see every bot of the ladder:", shown, len(names))
				p.Block("dicearena ratings --cross" + rulesFlag(t.Rules) + o.DBFlag)
			}
		}
		if o.Everyone {
			p.everyone(everyone(t))
		}
		p.notes("Played live", "%s could not be tabulated:", t.Live)
		p.faults(t, o)
		p.unrated(t, o)
	}
	if format == JSON && len(t.Tables) > 0 {
		tables := t.Tables
		t.Tables = []results.Table{}
		return writeWithTables(w, asJSON(t, o), tables)
	}
	if o.Everyone {
		return Print(w, format, asJSON(t, o), everyone(t), draw)
	}
	return Print(w, format, t, t.Standings, draw)
}

func asJSON(t results.Tournament, o TournamentOptions) any {
	if o.Everyone {
		return withEveryone{t, everyone(t)}
	}
	return t
}

func (p *Page) summary(t results.Tournament, dbFlag string) {
	heading := fmt.Sprintf("Tournament %d", t.ID)
	if t.Title != "" {
		heading += ": " + t.Title
	}
	p.Heading(heading)
	entry := fmt.Sprintf("Rules %s; %s", t.Rules, text.Plural(t.Bots, "bot"))
	if len(t.Gauntlets) > 0 {
		entry += "; a gauntlet for " + text.Series(t.Gauntlets, "and")
	}
	took := text.Duration(time.Duration(t.Seconds * float64(time.Second)))
	lines := append([]string{entry + "; " + work(t) + " in " + took}, method(t)...)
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

// work counts a tournament's exact tables and its matches.
func work(t results.Tournament) string {
	played := text.Plural(t.Matches, "match")
	if t.Status != results.Finished || t.Matches < t.PlannedMatches {
		played = text.Count(t.Matches) + " of " + text.Plural(t.PlannedMatches, "match")
	}
	switch {
	case t.ExactTables == 0:
		return played
	case t.PlannedMatches == 0:
		return text.Plural(t.ExactTables, "exact table")
	}
	return text.Plural(t.ExactTables, "exact table") + " and " + played
}

// method says how the bots' answers were used, if they were.
func method(t results.Tournament) (lines []string) {
	if t.Why != "" {
		lines = append(lines, "Not exact: "+t.Why)
	}
	views := text.Plural(t.Asked, "view")
	switch {
	case t.ExactTables > 0:
		lines = append(lines, "Exact: bots were asked "+views)
	case slices.ContainsFunc(t.Standings, func(s results.Standing) bool { return s.Tabulated }):
		lines = append(lines, fmt.Sprintf("Tabulated: bots were asked %s for %s", views, text.Plural(t.Decisions, "decision")))
	default:
		return lines
	}
	return append(lines, "What a bot's table of answers can have missed is "+standing.Missed(t.Players)+".")
}

// Ladder prints the ratings under one set of rules, and who beats whom if the
// ladder has its tables. It names those of the ladders that are for other rules.
func Ladder(w io.Writer, format Format, dbFlag string, ladder results.Ladder, ladders ...results.LadderSummary) error {
	if format == JSON && len(ladder.Tables) > 0 {
		tables := ladder.Tables
		ladder.Tables = []results.Table{}
		return writeWithTables(w, ladder, tables)
	}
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

func matchCount(s results.Summary) string {
	if s.Matches == 0 && s.ExactTables > 0 {
		return "exact"
	}
	return text.Count(s.Matches)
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
				text.Count(s.Bots), matchCount(s), string(s.Status), s.Title,
			}
		}
		p.Grid([]Column{
			{Title: "ID", Right: true}, {Title: "Started"}, {Title: "Rules", Wraps: true},
			{Title: "Bots", Right: true}, {Title: "Matches", Right: true}, {Title: "Status"}, {Title: "Title", Wraps: true},
		}, rows)
	})
}
