// Package record declares what package store keeps of a tournament while it is
// played: its plan, its chunks and its workers. These change with the arena, so
// they are kept apart from the public types of package results.
package record

import (
	"errors"
	"time"

	"github.com/dicearena/dicearena/internal/limit"
)

// ErrIncomplete is the answer to finishing a tournament that has sets to play.
var ErrIncomplete = errors.New("the tournament has sets left to play")

// A TournamentID is the number of a tournament in one database, from 1.
type TournamentID int64

// A Plan is everything needed to play a tournament, or the rest of one.
type Plan struct {
	ID      TournamentID
	Title   string
	Started time.Time
	Rules   string // canonical
	Players int    // seats at a table, and so matches in a set
	Seed    string // secret until Finished

	Entrants []Entrant // sorted by name
	// Seating has the entrants of each table in turn. [Plan.Seat] fills it in.
	Seating   []uint16
	Gauntlets []string // the bots whose tables alone the pairing chose, if any
	Sets      int64    // per table
	Replays   int64    // how many of each table's first matches are kept

	limit.PerBot

	Lenient  bool // a bot is allowed strikes in one match in ten
	Tabulate bool // bots are asked each position once
	// Exact asks for the tables that can be computed to be. It goes with Tabulate.
	// Computed means that this is done, and the entrants have their Answers.
	Exact, Computed bool
	Remote          bool // played by workers
	Finished        bool

	// Contest is the ID of the contest that plays it, or "". It then counts in no other ladder.
	Contest ContestID
	Stage   Stage
	AsOf    ChangeID // the contest's last change when this was planned
}

// An Entrant is one bot of a tournament.
type Entrant struct {
	Name    string
	Version string
	// Origin says how to run the bot again. Only package intake reads it.
	Origin string
	// Entry is the number of a contest's entry, and otherwise 0.
	Entry EntryID
	// ChunkSets is about how many sets the bot played in a second, when it was first timed.
	ChunkSets int64

	// OldStrikes counts those that schema 1 stored without their matches.
	OldStrikes int64
	// Live says why the bot is asked every view, although the plan tabulates.
	Live string
	// Answers is the fingerprint of those from which its tables were computed, or "".
	Answers string
	// Disqualified is nil while the bot's tables count.
	Disqualified *Disqualification
}

// A Status is what changes about a plan while it is played.
type Status struct {
	Entrants []Entrant
	Finished bool
}

// MatchesPerTable is the number of matches that each table plays.
func (p *Plan) MatchesPerTable() int64 { return p.Sets * int64(p.Players) }

// FirstMatch is the number of a table's first match. Matches are numbered from
// 1 through the tournament: by table, then set, then rotation of the seats.
func (p *Plan) FirstMatch(table int) int64 { return int64(table)*p.MatchesPerTable() + 1 }

// Locate finds a match by its number. It reports false if there is none.
func (p *Plan) Locate(match int64) (table int, set int64, rotation int, ok bool) {
	if match < 1 || match > int64(p.TableCount())*p.MatchesPerTable() {
		return 0, 0, 0, false
	}
	within := (match - 1) % p.MatchesPerTable()
	players := int64(p.Players)
	return int((match - 1) / p.MatchesPerTable()), within / players, int(within % players), true
}

// Names gives the names of the entrants with these indexes.
func (p *Plan) Names(bots []int) []string {
	names := make([]string, len(bots))
	for i, bot := range bots {
		names[i] = p.Entrants[bot].Name
	}
	return names
}

// Counts reports whether a table of these entrants counts: none is disqualified.
func (p *Plan) Counts(bots []int) bool {
	for _, bot := range bots {
		if p.Entrants[bot].Disqualified != nil {
			return false
		}
	}
	return true
}
