package contest

import (
	"context"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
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
	// A Rank of 0 is none: reference takes no rank.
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

	Exact       bool    `json:"exact"`
	Points      float64 `json:"points"`
	PassPoints  float64 `json:"pass_points"`
	Precision   float64 `json:"precision"`
	PublicNames bool    `json:"public_names"`
	// Zone is the one in which to show its times.
	Zone          Zone           `json:"zone"`
	EarlierCloses []EarlierClose `json:"earlier_closes"`

	Settings Settings `json:"-"`
	Playing  bool     `json:"-"` // a tournament is unfinished
}

// An EarlierClose is one that a reopening has undone. Final and Seed are nil if it had no final.
type EarlierClose struct {
	Final      *int64    `json:"final"`
	Commitment string    `json:"commitment"`
	Secret     string    `json:"secret"`
	Seed       *string   `json:"seed"`
	Reopened   time.Time `json:"reopened"`
}

// A Table has its bots under their present names. FirstMatch is a match of Tournament.
type Table struct {
	results.Table
	Tournament int64 `json:"tournament"`
	// PlayedAs has the names that the dice followed from, if a bot has since been renamed or shares the table.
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
	Alias    string            `json:"alias"`
	// These are nil unless it is rated and has been judged.
	Share    *float64 `json:"share"`
	Mark     *float64 `json:"mark"`
	MarkLow  *float64 `json:"mark_low"`
	MarkHigh *float64 `json:"mark_high"`
	// FewMatches says that some of the tables behind its rank lack matches.
	FewMatches bool `json:"few_matches"`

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
	// View is the protocol line on which it was disqualified or lost its rank, in Match of Tournament. Each is zero if there was none.
	View       string `json:"view,omitempty"`
	Tournament int64  `json:"tournament,omitempty"`
	Match      int64  `json:"match,omitempty"`
	// Counts says that this is the version which is to count for its entrant.
	Counts bool `json:"counts"`
	// Unranked says that it keeps its mark, but forfeits too often among the others to have a rank.
	Unranked bool `json:"unranked,omitempty"`
	// Result is its judgement, or nil while there is none. Only [Feedback.Result] has the mistakes.
	Result *mark.Result `json:"result"`

	// The rest is only in a [Feedback].

	// CanGoBack says that the entrant may make it count now, with [Contest.GoBack].
	CanGoBack bool `json:"-"`
	// Warnings tell what was not taken as it was uploaded, such as a script that does not play.
	Warnings []string `json:"-"`
	// Progress is nil unless this process is judging it.
	Progress *Progress `json:"-"`

	entry     entryID
	judgement *judgement // of Result
}
