package contest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// A State is a contest as its organiser sees it. Its lists are never nil, and must not be changed.
type State struct {
	Name     string     `json:"contest"`
	Rules    string     `json:"rules"`
	Deadline *time.Time `json:"deadline"`
	Closed   bool       `json:"closed"`
	// Commitment is the SHA-256 of the text of Secret. That and the final's Seed are nil until the final is over.
	Commitment string  `json:"commitment"`
	Secret     *string `json:"secret"`
	Seed       *string `json:"seed"`
	// Played is for the caller to fill in: the matches that its command played.
	Played int64 `json:"played"`

	// Standings and Tables are the final's once it has been played, and until then the ladder's.
	Standings []results.Standing `json:"standings"`
	Tables    []Table            `json:"tables"`
	Entrants  []Entrant          `json:"entrants"` // by name
	Faults    []Fault            `json:"faults"`   // may hold bots' own output

	Title        string `json:"title"`
	DeadlineText string `json:"deadline_text"` // with its time zone, or ""
	NoSolver     bool   `json:"no_solver"`
	// MatchesPerTable is what each table plays, unless a time limit cuts it short.
	MatchesPerTable int64    `json:"matches_per_table"`
	Final           *int64   `json:"final"` // its tournament
	Log             []Change `json:"log"`

	Playing bool   `json:"-"` // a tournament is unfinished
	Stamp   string `json:"-"` // changes whenever anything does
}

// A Table has its bots under their present names. FirstMatch is a match of Tournament.
type Table struct {
	results.Table
	Tournament int64 `json:"tournament"`
	// PlayedAs has the names that the dice followed from, if a bot has since been renamed.
	PlayedAs []string `json:"played_as,omitempty"`
}

// A Status says where an entrant or one of its versions stands.
type Status string

// Only an entrant is Missing, and only a version Replaced.
const (
	Rated        Status = "rated"
	Waiting      Status = "waiting"
	Disqualified Status = "disqualified"
	Missing      Status = "missing"
	Replaced     Status = "replaced"
)

// An Entrant is described by its newest version that is not broken, or else by its last.
type Entrant struct {
	Bot     string  `json:"bot"`
	Version *string `json:"version"` // nil if it is missing
	Status  Status  `json:"status"`
	// Reason says why it is not rated, or why not by its last entry. It may hold the bot's own output.
	Reason *string `json:"reason"`
	// SameAs names the entrants with the same files or the same answers.
	SameAs []string `json:"same_as"`
	// PlaysAs is "optimal" if its answers are those of that built-in, or as good.
	PlaysAs   *string    `json:"plays_as"`
	Entered   *time.Time `json:"entered"`
	Extension *time.Time `json:"extension"`

	number, entry int
}

// State gives the contest as it is now. It costs one small query if nothing has changed.
func (c *Contest) State(ctx context.Context) (State, error) {
	r, err := c.read(ctx)
	if err != nil {
		return State{}, err
	}
	return r.state()
}

// Public gives the state less all that is for the organiser alone: bots' output, likenesses and extensions.
func (s State) Public() State {
	s.Entrants = slices.Clone(s.Entrants)
	s.Faults = []Fault{}
	for i, e := range s.Entrants {
		s.Entrants[i] = Entrant{Bot: e.Bot, Version: e.Version, Status: e.Status, SameAs: []string{}, Entered: e.Entered}
	}
	s.Log = slices.DeleteFunc(slices.Clone(s.Log), func(c Change) bool { return c.Private })
	return s
}

// StandingOf gives a bot's standing, or nil.
func (s State) StandingOf(bot string) *results.Standing {
	if i := slices.IndexFunc(s.Standings, func(s results.Standing) bool { return s.Bot == bot }); i >= 0 {
		return &s.Standings[i]
	}
	return nil
}

func (r *reading) describe() (s State, err error) {
	s = State{
		Name: r.Name, Rules: r.Settings.Rules, Deadline: timeOf(r.Deadline), Closed: r.Closed, Commitment: commitment(r.Secret), Entrants: []Entrant{},
		Title: r.Settings.Title, DeadlineText: r.Deadline.Text, NoSolver: r.Settings.NoSolver, Log: slices.Clone(r.Log), Stamp: r.Stamp,
		MatchesPerTable: newPlan(r.Settings, r.rules).MatchesPerTable(),
		Playing:         slices.ContainsFunc(r.Tournaments, func(t *store.ContestTournament) bool { return !t.Finished }),
	}
	for i := range s.Log {
		s.Log[i].Time = s.Log[i].Time.Truncate(time.Second)
	}
	if r.Revealed {
		s.Secret = &r.Secret
		s.Seed = new(r.finalSeed())
	}
	if r.final != nil {
		s.Final = new(int64(r.final.ID))
	}
	s.Standings, s.Tables, err = r.standings()
	if err != nil {
		return s, err
	}
	for _, number := range entrantsOf(r.Contest) {
		s.Entrants = append(s.Entrants, r.entrant(number, s.StandingOf(r.Entrants[number-1].Name) != nil))
	}
	slices.SortFunc(s.Entrants, func(a, b Entrant) int { return strings.Compare(a.Bot, b.Bot) })
	r.noteLikenesses(s.Entrants)
	s.Faults = r.faults()
	return s, nil
}

// described gives the entry by which an entrant is described, or none.
func (r *reading) described(entrant int) int {
	entry := r.newest(entrant)
	if r.final != nil {
		entry = r.current(entrant)
	}
	if entries := r.entries[entrant]; entry == none && len(entries) > 0 {
		return entries[0]
	}
	return entry
}

func (r *reading) entrant(number int, ranked bool) Entrant {
	who := r.Entrants[number-1]
	entry := r.described(number)
	e := Entrant{Bot: who.Name, Status: Missing, SameAs: []string{}, Extension: timeOf(who.Extension), number: number, entry: entry}
	if entry == none {
		return e
	}
	v := r.version(entry)
	e.Version = &v.Version
	e.Entered = &v.Entered
	e.Status = v.Status
	var reasons []string
	if e.Status == Rated && !ranked {
		e.Status = Waiting
		reasons = []string{"it has played no match that counts"}
	} else if v.Reason != "" {
		reasons = []string{v.Reason}
	}
	if current := r.current(number); current != none && r.botOf[current] != r.botOf[entry] {
		reasons = append(reasons, fmt.Sprintf("version %s is rated until this one has played", short(r.entry(current).Version)))
	}
	if last := r.version(r.entries[number][0]); last.entry != entry && last.Status == Disqualified {
		reasons = append(reasons, fmt.Sprintf("version %s stays, since the later %s is disqualified: %s", short(v.Version), short(last.Version), last.Reason))
	}
	if reasons != nil {
		e.Reason = new(strings.Join(reasons, "\n"))
	}
	return e
}

// A Version is one entry, with what became of it.
type Version struct {
	Version string    `json:"version"`
	Entered time.Time `json:"entered"`
	File    string    `json:"file"` // as it was uploaded, or "" if the organiser entered it
	Status  Status    `json:"status"`
	Reason  string    `json:"reason"` // may hold the bot's own output
	// View is the protocol line on which it was disqualified, in Match of Tournament. Each is zero if there was none.
	View       string `json:"view,omitempty"`
	Tournament int64  `json:"tournament,omitempty"`
	Match      int64  `json:"match,omitempty"`

	entry int
}

func (r *reading) version(entry int) Version {
	e := r.entry(entry)
	v := Version{Version: e.Version, Entered: e.Entered.Truncate(time.Second), File: e.File, entry: entry}
	why, judged := r.verdicts[entry]
	current := r.current(e.Entrant)
	if r.final != nil && entry == current {
		out := r.finalist(e.Entrant).Disqualified
		judged = out != nil
		if judged {
			why = verdict{Disqualification: *out, tournament: int64(r.final.ID)}
		}
	}
	switch {
	case judged && why.Reason != record.Waiting:
		v.Status = Disqualified
		v.Reason = why.Reason + ": " + why.Detail
		v.View = why.View
		if why.Match != 0 {
			v.Tournament = why.tournament
			v.Match = why.Match
		}
	case entry == current && (r.final == nil || !judged):
		v.Status = Rated
	case entry == r.described(e.Entrant):
		v.Status = Waiting
		v.Reason = why.Detail
	default:
		v.Status = Replaced
	}
	return v
}
