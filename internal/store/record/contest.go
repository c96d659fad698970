package record

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/student"
)

// A ContestID is random, and the same in every copy of a contest.
type ContestID string

// An EntrantID is the number of an entrant in its contest, from 1.
type EntrantID int

// An EntryID is the number of an entry in its contest, from 1.
type EntryID int

// A ChangeID is the number of a line of a contest's log, from 1. It tells what came before what, with no clock.
type ChangeID int

// A Contest is what its organiser and its entrants have done. What has been played is in its tournaments.
type Contest struct {
	ID       ContestID
	Name     string
	Created  time.Time
	Secret   string
	Settings Settings
	Deadline Deadline
	Closed   bool // entry has ended
	Revealed bool // the final is over
	// Reopened is the change that last undid a close, or 0.
	Reopened   ChangeID
	Amendments Amendments

	// The lists only grow. The ID of an entrant or an entry is its index plus one.
	Entrants []ContestEntrant
	Entries  []Entry
	Log      []Change
}

// Entrant gives the entrant with an ID, to be read or changed.
func (c *Contest) Entrant(id EntrantID) *ContestEntrant { return &c.Entrants[id-1] }

// Entry gives the entry with an ID.
func (c *Contest) Entry(id EntryID) Entry { return c.Entries[id-1] }

// LastChange gives the number of the log's last line.
func (c *Contest) LastChange() ChangeID { return ChangeID(len(c.Log)) }

// Amendments name the changes before which something no longer counts. They are stored as JSON, whose names never change.
type Amendments struct {
	// Limits changed what bots may do, and so outdates every verdict and table.
	Limits ChangeID `json:"limits,omitempty"`
	// Scale changed the points, and so outdates the estimates.
	Scale ChangeID `json:"scale,omitempty"`
	// Rejudged outdates the verdicts and tables of single versions.
	Rejudged map[string]ChangeID `json:"rejudged,omitempty"`
	// Secrets are those that each reopening ended, the earliest first.
	Secrets []EarlierSecret `json:"secrets,omitempty"`
}

// An EarlierSecret is one from which dice followed until a change.
type EarlierSecret struct {
	Secret string   `json:"secret"`
	Until  ChangeID `json:"until"`
}

// Settings are those of every tournament of a contest. They are stored as JSON, whose names never change.
type Settings struct {
	Title       string   `json:"title"`
	Rules       string   `json:"rules"` // canonical
	Matches     int64    `json:"matches"`
	Replays     int64    `json:"replays"`
	Tables      int64    `json:"tables"`
	Gauntlets   []string `json:"gauntlets"`
	NoReference bool     `json:"no_reference"`
	NoSolver    bool     `json:"no_solver"`
	Tabulate    bool     `json:"tabulate"`
	Exact       bool     `json:"exact"`
	limit.PerBot
	// SharedRanks gives entrants with the same files one place at the tables, and reference
	// no rank. A contest that was started without it goes on as it began.
	SharedRanks bool `json:"shared_ranks"`

	Scale       Scale  `json:"scale"`
	Handout     string `json:"handout"` // the organiser's Markdown
	PublicNames bool   `json:"public_names"`
	// Zone is a time zone's name, or an offset. It is "" where none could be named.
	Zone string `json:"zone"`

	// The rest are defaults for the commands that play.
	MaxTime   time.Duration `json:"max_time_ns"`
	Remote    bool          `json:"remote"`
	Workers   int           `json:"workers"`
	Sandbox   string        `json:"sandbox"`
	AllowRead []string      `json:"allow_read"`
}

// A Scale converts to a mark.Scale.
type Scale struct {
	Points     float64  `json:"points,omitempty"`
	PassPoints *float64 `json:"pass_points,omitempty"`
	Precision  float64  `json:"precision,omitempty"`
}

// A Deadline is the zero value where there is none.
type Deadline struct {
	Time time.Time // UTC
	Text string    // for people, with its time zone
	// Zone is the one that was typed with it, if any. It is not stored.
	Zone string
}

// A ContestEntrant is a person or a team, with any number of entries.
type ContestEntrant struct {
	Name      string
	Alias     string // for public pages
	Link      string // the SHA-256 of its token, or ""
	Extension Deadline
	Removed   bool
	Who       Who
}

// Who is the students behind an entrant, or the zero value where only a name is known. It is
// stored as JSON, whose names never change. An edit replaces the list, and never changes it in place.
type Who struct {
	Team     string            `json:"team,omitempty"` // as a roster names it
	Students []student.Student `json:"students,omitempty"`
}

// An Entry is one version of a bot, as it was handed in.
type Entry struct {
	Entrant EntrantID
	Entered time.Time
	File    string // the name of an upload, and "" for a bot that the organiser added
	Version string
	Origin  string // its manifest, which says how it is run

	// Files are packed, whether or not they are a bot. If Raw they are an upload that holds none, as it came.
	Files
	Raw bool

	// Refused, unless it is "", is why the entry never plays.
	Refused, Detail string

	// Repeats, unless it is 0, is the earlier entry to which this one goes back. Forced
	// then means that it is to count however often it forfeits.
	Repeats EntryID
	Forced  bool
}

// Files are what is stored of an entry.
type Files struct {
	Hash string
	Size int64
	// Content is stored with a new entry. It is not read back.
	Content io.ReaderAt
}

// A Change is one line of a contest's log.
type Change struct {
	Time    time.Time `json:"time"`
	What    string    `json:"what"`
	Private bool      `json:"-"` // for the organiser alone
}

// An Occasion says why a version was judged.
type Occasion string

// The judgement at HandIn gives the verdict. The others measure the version once more: Again
// if that gave no mark on the present scale, and Closing on dice that nobody could know.
const (
	HandIn  Occasion = "hand-in"
	Again   Occasion = "again"
	Closing Occasion = "closing"
	// AmongRivals is no measurement, but the verdict that takes a version's rank.
	AmongRivals Occasion = "among-rivals"
)

// A JudgementKey names one of a contest's judgements.
type JudgementKey struct {
	Version  string
	Occasion Occasion
}

// A Judgement is what has been found of a version.
type Judgement struct {
	AsOf     ChangeID // the latest amendment that it heeds
	Revision int      // counted by the store
	Settled  bool     // false if this machine could not run the version

	Fingerprint string // of its answers, or "" if they depend on more than the position
	Optimal     bool
	Summary     []byte // only package contest reads it
}

// Details are the large parts of a judgement, which are read only when they are needed.
type Details struct{ Mistakes, Answers []byte }

// Judgements are those of one contest.
type Judgements map[JudgementKey]*Judgement

// A Stage says what a contest plays a tournament for.
type Stage string

// The stages. Any other tournament has none.
const (
	Ladder     Stage = "ladder"
	Final      Stage = "final"
	Exhibition Stage = "exhibition"
)

// TableSeed gives the seed of a table of these entrants. On a contest's ladder it
// follows from their versions too, so that no entry meets dice that an earlier one saw.
// Replays depend on it, so it must never change.
func (p *Plan) TableSeed(bots []int) string {
	if p.Stage != Ladder {
		return p.Seed
	}
	versions := make([]string, len(bots))
	for i, bot := range bots {
		versions[i] = p.Entrants[bot].Version
	}
	return SeedOf(p.Seed, versions...)
}

// SeedOf is the SHA-256, in hex, of a secret and the sorted words, each on a line of its own.
func SeedOf(secret string, words ...string) string {
	sum := sha256.New()
	fmt.Fprintln(sum, secret)
	for _, word := range slices.Sorted(slices.Values(words)) {
		fmt.Fprintln(sum, word)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
