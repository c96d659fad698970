package contest

import (
	"context"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/student"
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
	Faults    []EntryFault       `json:"faults"`   // may hold bots' own output

	Title        string `json:"title"`
	DeadlineText string `json:"deadline_text"` // with its time zone, or ""
	NoSolver     bool   `json:"no_solver"`
	// MatchesPerTable is what each table plays, unless a time limit cuts it short.
	MatchesPerTable int64    `json:"matches_per_table"`
	Final           *int64   `json:"final"` // its tournament
	Log             []Change `json:"log"`

	Playing bool `json:"-"` // a tournament is unfinished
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
	// Students are several for a team. Late is set if a platform marked this version so.
	Students []student.Printed `json:"students"`
	Late     bool              `json:"late"`

	id    entrantID
	entry entryID // by which it is described
}

// State gives the contest as it is now. It costs one small query if nothing has changed.
func (c *Contest) State(ctx context.Context) (State, error) {
	r, err := c.read(ctx)
	if err != nil {
		return State{}, err
	}
	return r.state()
}

// Public gives the state less all that is for the organiser alone: bots' output, likenesses, extensions and students.
func (s State) Public() State {
	s.Entrants = slices.Clone(s.Entrants)
	s.Faults = []EntryFault{}
	for i, e := range s.Entrants {
		s.Entrants[i] = Entrant{Bot: e.Bot, Version: e.Version, Status: e.Status, SameAs: []string{}, Entered: e.Entered}
		s.Entrants[i].Students = []student.Printed{}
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

	entry entryID
}
