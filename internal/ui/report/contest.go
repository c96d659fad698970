package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

// ContestOptions say how to print a contest.
type ContestOptions struct {
	DBFlag   string
	Everyone bool // CSV lists the entrants, and not the standings
	Log      bool // the formats that people read end with the log
	// Versions, unless they are nil, are listed too.
	Versions []contest.EntrantVersion
}

const logTime = "2006-01-02 15:04:05 MST"

// Contest prints a contest's standings, which are the main list, and what is to be said of its entrants.
func Contest(w io.Writer, format Format, s contest.State, o ContestOptions) error {
	if o.Everyone && format == CSV {
		return WriteCSV(w, contestRows(s))
	}
	standings := contestStandings(s.Standings)
	whole := struct {
		contest.State
		Standings []contestStanding        `json:"standings"`
		Versions  []contest.EntrantVersion `json:"versions,omitzero"`
	}{s, standings, o.Versions}
	return Print(w, format, whole, standings, func(p *Page) {
		p.contestSummary(s)
		if len(s.Standings) > 0 {
			p.standings(s.Standings, labels(s.Standings))
		}
		p.contestMarks(s)
		if o.Versions != nil {
			p.contestVersions(s, o.Versions)
		}
		p.entrants(s)
		if len(s.Faults) > 0 {
			p.Heading("Faults")
		}
		for _, f := range s.Faults {
			p.fault(f.Fault, TournamentOptions{DBFlag: o.DBFlag}.commands(f.Tournament, f.Bot, matchOf(f.Fault), nil))
		}
		p.likenesses(s)
		if o.Log {
			rows := make([][]string, len(s.Log))
			for i, change := range s.Log {
				rows[i] = []string{s.Zone.In(change.Time).Format(logTime), change.What}
			}
			p.Heading("Log")
			p.Grid([]Column{{Title: "Time"}, {Title: "Change", Wraps: true}}, rows)
		}
		if advice, command := nextStep(s); command != "" {
			p.Text(advice)
			p.Block(strings.Replace(command, "NAME", text.ShellWord(s.Name), 1) + o.DBFlag)
		}
	})
}

func (p *Page) contestSummary(s contest.State) {
	heading := "Contest " + s.Name
	if s.Title != "" {
		heading += ": " + s.Title
	}
	p.Heading(heading)
	facts := fmt.Sprintf("Rules %s; %s", s.Rules, text.Plural(len(s.Entrants), "entrant"))
	if s.Played > 0 {
		facts += "; " + text.Plural(s.Played, "match") + " played now"
	}
	switch {
	case s.Final != nil:
		p.Text(facts, fmt.Sprintf("Closed. These are the standings of the final, tournament %d.", *s.Final))
	case s.Closed:
		p.Text(facts, "Closed.")
	case s.Deadline == nil:
		p.Text(facts, "No deadline")
	case s.Deadline.Before(time.Now()):
		p.Text(facts, "The deadline has passed: "+s.DeadlineText)
	default:
		p.Text(facts, "Deadline "+s.DeadlineText)
	}
	proof := "commitment " + s.Commitment
	if s.Secret != nil {
		proof += "\nsecret     " + *s.Secret + "\nseed       " + *s.Seed
	}
	p.Block(proof)
	for _, undone := range s.EarlierCloses {
		line := "It was reopened on " + s.Zone.Show(undone.Reopened) + "."
		if undone.Final != nil {
			line += fmt.Sprintf(" The final before that is tournament %d.", *undone.Final)
		}
		p.Text(line)
	}
}

func (p *Page) entrants(s contest.State) {
	plain := map[contest.Status][]string{}
	var explained []contest.Entrant
	var extensions []string
	for _, e := range s.Entrants {
		if e.Reason != nil {
			explained = append(explained, e)
		} else {
			plain[e.Status] = append(plain[e.Status], e.Bot)
		}
		if e.Extension != nil && !s.Closed {
			line := fmt.Sprintf("%s has an extension until %s", e.Bot, s.Zone.Show(*e.Extension))
			if s.Deadline == nil || !e.Extension.After(*s.Deadline) {
				line += ", which counts only after an earlier deadline"
			}
			extensions = append(extensions, line+".")
		}
	}
	if names := plain[contest.Waiting]; names != nil {
		p.Text("Waiting to be judged or ranked: " + strings.Join(names, "; "))
	}
	if names := plain[contest.Missing]; names != nil {
		p.Text("Nothing handed in: " + strings.Join(names, "; "))
	}
	p.Text(extensions...)
	for _, e := range explained {
		p.Textf("%s is %s:", e.Bot, e.Status)
		p.Block(shortDetail(*e.Reason))
	}
}

func (p *Page) likenesses(s contest.State) {
	var lines []string
	for _, group := range s.Alike() {
		lines = append(lines, "The same files or answers: "+strings.Join(group, "; "))
	}
	if lines != nil {
		lines = append(lines, "That is a fact, not a charge: simple bots often agree.")
	}
	if names := s.PlayingAsOptimal(); names != nil {
		lines = append(lines, "The answers of optimal: "+strings.Join(names, "; "))
	}
	p.Text(lines...)
}

func nextStep(s contest.State) (advice, command string) {
	anyWaits := slices.ContainsFunc(s.Entrants, func(e contest.Entrant) bool { return e.Status == contest.Waiting })
	switch {
	case s.Closed && s.Secret == nil:
		return "The final is not over. If nothing is playing it, finish it with:", "dicearena contest close NAME"
	case s.Closed && anyWaits:
		return "When those who wait can play, repeat the final on the same dice with:", "dicearena contest close NAME"
	case s.Closed:
		return "Write the grades and the feedback with:", "dicearena contest report NAME report"
	case len(s.Entrants) == 0:
		return "Publish the commitment now. Then enter bots with contest add, or make links with:", "dicearena contest invite NAME --roster class.csv"
	case s.Playing, anyWaits:
		return "Unless a server is playing it, judge and play what is missing with:", "dicearena contest run NAME"
	}
	return "", ""
}

// Contests lists contests.
func Contests(w io.Writer, format Format, dbFlag string, list []contest.Summary) error {
	return Print(w, format, list, list, func(p *Page) {
		if len(list) == 0 {
			p.Text("No contests yet. Start one with:")
			p.Block("dicearena contest new spring" + dbFlag)
			return
		}
		rows := make([][]string, len(list))
		for i, s := range list {
			status := "open"
			if s.Closed {
				status = "closed"
			}
			rows[i] = []string{s.Name, s.Rules, text.Count(s.Entrants), status, s.DeadlineText, s.Title}
		}
		p.Grid([]Column{
			{Title: "Contest"}, {Title: "Rules", Wraps: true}, {Title: "Entrants", Right: true},
			{Title: "Status"}, {Title: "Deadline", Wraps: true}, {Title: "Title", Wraps: true},
		}, rows)
	})
}
