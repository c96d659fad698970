// Package contest keeps a standing ladder of entries, from the invitation to the final.
//
// A contest stores what people have done, and a judgement of each version. Its
// matches are played by ordinary tournaments. All else is worked out from those:
// which entries count, what is left to do, and the standings. So a process may be
// killed at any moment, and several may serve one contest.
package contest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

type (
	// Settings are given when a contest is made. [Contest.Set] changes some.
	Settings = record.Settings
	// A Scale converts to a mark.Scale.
	Scale = record.Scale
	// A Deadline is the zero value where there is none.
	Deadline = record.Deadline
	// A Change is one line of the log.
	Change = record.Change
)

var errRemoteFile = usage.Errorf("--remote needs PostgreSQL, since workers cannot reach a file; give --db postgres://USER:PASSWORD@HOST/NAME")

// A Contest is one contest of an open database. It is safe for concurrent use.
type Contest struct {
	Name string

	id    record.ContestID
	db    *results.DB
	store *store.Store
	now   func() time.Time

	// mu is held while the contest is read. The reads are numbered from 1, and latest is that of latestRead.
	mu         sync.Mutex
	latest     *reading
	latestRead int64
	readsBegun atomic.Int64

	allowances allowances
	unpacking  *semaphore.Weighted

	// These lead to the scheduler, and back from it.
	changed chan struct{}
	trials  chan *task
	judging progressBoard
}

// New creates a contest. Settings that are zero get the defaults of a tournament.
func New(ctx context.Context, db *results.DB, name string, settings Settings, deadline Deadline) (*Contest, error) {
	name = norm.NFC.String(name)
	if err := checkContestName(name); err != nil {
		return nil, err
	}
	if err := completeSettings(&settings); err != nil {
		return nil, err
	}
	if settings.Remote && !store.Of(db).IsPostgres() {
		return nil, errRemoteFile
	}
	c := newContest(db, name, record.ContestID(rand.Text()))
	settings.SharedRanks = true
	settings.Zone = cmp.Or(deadline.Zone, nameToStore(time.Now()))
	r := &record.Contest{ID: c.id, Name: name, Created: c.now(), Secret: newSecret(), Settings: settings, Deadline: deadline}
	c.announce(r, "created, with the commitment %s", commitment(r.Secret))
	if !deadline.Time.IsZero() {
		c.announce(r, "the deadline is %s", deadline.Text)
	}
	kept, err := newSpool()
	if err != nil {
		return nil, err
	}
	defer kept.discard()
	if err := c.enterBuiltinGauntlets(r, kept); err != nil {
		return nil, err
	}
	return c, c.store.Contests.Create(ctx, r)
}

// enterBuiltinGauntlets makes an entrant of each built-in that everyone is to meet.
func (c *Contest) enterBuiltinGauntlets(r *record.Contest, kept *spool) error {
	for _, gauntlet := range r.Settings.Gauntlets {
		if !slices.Contains(builtin.Names(), gauntlet) || isAnchor(r.Settings, gauntlet) {
			continue
		}
		bot, err := intake.Resolve(gauntlet)
		if err != nil {
			return err
		}
		entry, err := newEntry(kept, bot, false)
		if err != nil {
			return err
		}
		entry.Entrant, err = enrol(r, gauntlet)
		if err != nil {
			return err
		}
		c.enter(r, entry)
	}
	return nil
}

// Open finds a contest by its name. If there is none, the error wraps [results.ErrNotFound].
func Open(ctx context.Context, db *results.DB, name string) (*Contest, error) {
	name = norm.NFC.String(name)
	id, err := store.Of(db).Contests.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return newContest(db, name, id), nil
}

func newContest(db *results.DB, name string, id record.ContestID) *Contest {
	return &Contest{
		Name:       name,
		id:         id,
		db:         db,
		store:      store.Of(db),
		now:        func() time.Time { return time.Now().UTC().Truncate(time.Microsecond) },
		allowances: allowances{byEntrant: map[entrantID]*allowance{}},
		unpacking:  semaphore.NewWeighted(unpackingAtOnce),
		changed:    make(chan struct{}, 1),
		trials:     make(chan *task),
	}
}

// A Summary describes a contest without its results.
type Summary struct {
	Name         string     `json:"contest"`
	Title        string     `json:"title"`
	Rules        string     `json:"rules"`
	Created      time.Time  `json:"created"`
	Deadline     *time.Time `json:"deadline"`
	DeadlineText string     `json:"deadline_text"`
	Closed       bool       `json:"closed"`
	Entrants     int        `json:"entrants"`
	Entries      int        `json:"entries"`
}

// List describes a database's contests, the latest first.
func List(ctx context.Context, db *results.DB) ([]Summary, error) {
	contests, err := store.Of(db).Contests.All(ctx)
	list := make([]Summary, len(contests))
	for i, r := range contests {
		list[i] = Summary{
			Name: r.Name, Title: r.Settings.Title, Rules: r.Settings.Rules, Created: r.Created.Truncate(time.Second),
			Deadline: timeOf(r.Deadline), DeadlineText: r.Deadline.Text, Closed: r.Closed,
			Entrants: len(entrantsOf(r)), Entries: len(r.Entries),
		}
	}
	return list, err
}

// Settings gives those that the contest has now.
func (c *Contest) Settings(ctx context.Context) (Settings, error) {
	r, err := c.read(ctx)
	if err != nil {
		return Settings{}, err
	}
	return r.Settings, nil
}

// Delete removes the contest, with its entries and all that it has played.
func (c *Contest) Delete(ctx context.Context) error { return c.store.Contests.Delete(ctx, c.id) }

// log adds a line for the organiser.
func (c *Contest) log(r *record.Contest, format string, args ...any) {
	r.Log = append(r.Log, Change{Time: c.now(), What: fmt.Sprintf(format, args...), Private: true})
}

// announce adds a line that anybody may read. It must tell of no single entrant.
func (c *Contest) announce(r *record.Contest, format string, args ...any) {
	r.Log = append(r.Log, Change{Time: c.now(), What: fmt.Sprintf(format, args...)})
}

// wake tells this process's scheduler, if it has one, that something has changed.
func (c *Contest) wake() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func newSecret() string { return match.NewSeed() + match.NewSeed() }

// isAnchor reports whether a name is that of the reference which every table may seat, and which is no entrant.
func isAnchor(s Settings, name string) bool { return name == builtin.Anchor && !s.NoReference }

// short is a version as people are shown it.
func short(version string) string { return version[:min(len(version), 7)] }
