package results

import "time"

// A Status says how far a tournament has come.
type Status string

// An unfinished tournament is running while a process plays it or workers may.
const (
	Running     Status = "running"
	Interrupted Status = "interrupted"
	Finished    Status = "finished"
)

// A Summary describes a tournament without its results.
type Summary struct {
	ID      int64     `json:"tournament"`
	Title   string    `json:"title"`
	Started time.Time `json:"started"` // UTC, to the second
	Rules   string    `json:"rules"`   // canonical
	Status  Status    `json:"status"`
	Seed    *string   `json:"seed"` // nil until the tournament is finished

	// The counts leave out the tables of disqualified bots.
	Matches        int64   `json:"matches"`
	PlannedMatches int64   `json:"planned_matches"`
	Decisions      int64   `json:"decisions"`
	Seconds        float64 `json:"seconds"` // spent playing

	Bots    int    `json:"bots"`             // entered, the disqualified included
	Players int    `json:"players"`          // seats at a table
	Replays int64  `json:"replays"`          // how many of each table's first matches are kept
	Remote  bool   `json:"remote"`           // played by workers
	Leader  string `json:"leader,omitempty"` // first in the standings, once finished

	// Asked is the number of views sent to bots. Unless the tournament tabulates, it is Decisions.
	Asked int64 `json:"asked"`

	// Contest names the contest that played it, if any. Such a tournament is in
	// no list and no ladder, and its Seed is nil until the contest's final is over.
	Contest string `json:"contest,omitempty"`

	// ExactTables counts those that were computed, and so have no matches.
	ExactTables int64 `json:"exact_tables"`
}

// A Tournament is a tournament with its results so far. A disqualified bot
// appears in Disqualified alone: its tables count nowhere. Standings, Tables, Faults and
// Disqualified are never nil.
type Tournament struct {
	Summary
	Gauntlets    []string           `json:"gauntlets,omitempty"` // the bots whose tables alone are played
	Standings    []Standing         `json:"standings"`           // best first, of the bots that have played
	Tables       []Table            `json:"tables"`              // those begun, in the order of their matches
	Faults       []Fault            `json:"faults"`              // by bot, then reason
	Disqualified []Disqualification `json:"disqualified"`        // by bot

	// Waiting has the entrants that are neither rated nor disqualified, and Live
	// those that could not be tabulated. Each is by bot, and nil if there are none.
	Waiting []Note `json:"waiting,omitempty"`
	Live    []Note `json:"live,omitempty"`

	// Why says why no table could be computed, if that was asked for and the rules do not allow it.
	Why string `json:"why_estimated,omitempty"`
}

// A Standing is one version of a bot in a tournament or on a ladder.
type Standing struct {
	Rank    int    `json:"rank"` // from 1; exact ties share one
	Bot     string `json:"bot"`
	Version string `json:"version"`

	*Rating // nil in solitaire

	Matches  int64 `json:"matches"`
	Wins     int64 `json:"wins"`
	Forfeits int64 `json:"forfeits"`
	// SeatWins counts the wins from each seat. A bot plays the same number of
	// matches in every seat.
	SeatWins []int64 `json:"seat_wins"`

	*Points        // nil but in Pointy
	Chips   *int64 `json:"chips,omitempty"` // the net total; nil without an ante

	// Separated is true if the data puts this bot above the next one in the
	// list: the 95% interval of their difference excludes zero. It is true for
	// the last.
	Separated bool `json:"separated"`

	// Strikes counts the faults that cost the bot its process.
	Strikes int64 `json:"strikes"`
	// Tabulated says that the bot was asked each position once. It is false on a ladder.
	Tabulated bool `json:"tabulated"`

	// Exact says that all the bot's tables are. The counts above are of matches
	// that were played, and so are the best points and the chips.
	Exact    bool `json:"exact"`
	*Chances      // nil unless one of its tables is exact
}

// Chances are a bot's in one match: the mean over its tables, of which an
// exact one weighs as the matches that it would have had.
type Chances struct {
	Chance        float64   `json:"chance"`       // to win
	SeatChances   []float64 `json:"seat_chances"` // the same, from each seat
	ForfeitChance float64   `json:"forfeit_chance"`
}

// A Rating is an Elo rating with its 95% interval. The bot named reference is
// 1500 by definition, so its interval has no width.
type Rating struct {
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
	// Anchored is false if no chain of tables leads to reference. Such a group
	// of bots is centred on 1500, and compares with no bot outside it.
	Anchored bool `json:"anchored"`
	// Prior is true if a perfect score left the bot without a finite rating,
	// and the prior supplied one: the true gap may be far wider.
	Prior bool `json:"prior"`
}

// Points are a bot's scores in one match of Pointy: their mean, with its 95%
// interval, and the best.
type Points struct {
	MeanPoints     float64 `json:"mean_points"`
	MeanPointsLow  float64 `json:"mean_points_low"`
	MeanPointsHigh float64 `json:"mean_points_high"`
	BestPoints     int64   `json:"best_points"`
}

// A Table is the score between some bots. Its lists are in the order of Bots.
type Table struct {
	Bots          []string `json:"bots"`                  // sorted
	Versions      []string `json:"versions,omitempty"`    // on a ladder of all versions only
	FirstMatch    int64    `json:"first_match,omitempty"` // in a tournament only
	Matches       int64    `json:"matches"`
	Wins          []int64  `json:"wins"`
	FirstSeatWins []int64  `json:"first_seat_wins"`

	// Exact says that the table was computed. Chances then has each bot's to win a match, over
	// all seats, forfeits included. It has no matches, unless a ladder adds those of other tournaments.
	Exact   bool      `json:"exact"`
	Chances []float64 `json:"chances,omitempty"`
}

// A Fault counts one bot's failures for one reason, and describes the first.
type Fault struct {
	Bot    string `json:"bot"`
	Reason string `json:"reason"`
	Count  int64  `json:"count"` // matches forfeited
	Match  int64  `json:"match"`
	Detail string `json:"detail"` // may hold the bot's own output
	// View is the protocol line that failed. It is nil if an earlier release stored the fault.
	View *string `json:"view"`
	// Strikes counts the failures that cost the bot its process. One that did
	// not happen again when its view was asked alone forfeits no match.
	Strikes int64 `json:"strikes"`
	// Command puts the bot in that view again. Only a comparison has it, since it may hold a path.
	Command string `json:"command,omitempty"`

	// Positions counts those in which a bot with exact tables fails, and Chance is that of forfeiting a
	// match in one. If no match that was played has, Match is 0 and the likeliest position is described.
	Positions int      `json:"positions,omitempty"`
	Chance    *float64 `json:"chance,omitempty"`
}

// A Disqualification says why a bot's tables do not count.
type Disqualification struct {
	Bot    string `json:"bot"`
	Reason string `json:"reason"`
	Detail string `json:"detail"` // may hold the bot's own output
	// View is the protocol line that failed, and Match is the match in which it
	// did, which can be replayed. Each is nil if there was none.
	View    *string `json:"view"`
	Match   *int64  `json:"match"`
	Version string  `json:"version"`
	// Strikes is the bot's count when it was taken out.
	Strikes int64 `json:"strikes"`
}

// A Note says something about one entrant.
type Note struct {
	Bot     string `json:"bot"`
	Version string `json:"version"`
	Detail  string `json:"detail"`
}
