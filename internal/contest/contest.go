// Package contest keeps a standing ladder of entries, from the invitation to the final.
//
// A contest stores only what people have done: entrants, entries, deadlines. Its
// matches are played by ordinary tournaments, and all else is worked out from
// those: which entries work, which tables are missing, and the standings. So a
// process may be killed at any moment, and several may serve one contest.
package contest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

type (
	// Settings are fixed when a contest is made.
	Settings = record.Settings
	// A Deadline is the zero value where there is none.
	Deadline = record.Deadline
	// A Change is one line of the log.
	Change = record.Change
)

var errRemoteFile = usage.Errorf("--remote needs PostgreSQL, since workers cannot reach a file; give --db postgres://USER:PASSWORD@HOST/NAME")

// A Contest is one contest of an open database. It is safe for concurrent use.
type Contest struct {
	Name string

	id    string
	db    *results.DB
	store *store.Store
	now   func() time.Time

	mu     sync.Mutex
	latest *reading

	uploads *uploads
	entered chan struct{} // wakes Serve
}

// New creates a contest. Settings that are zero get the defaults of a tournament.
func New(ctx context.Context, db *results.DB, name string, settings Settings, deadline Deadline) (*Contest, error) {
	name = norm.NFC.String(name)
	if err := Check(name, &settings); err != nil {
		return nil, err
	}
	if settings.Remote && !store.Of(db).IsPostgres() {
		return nil, errRemoteFile
	}
	c := newContest(db, name, rand.Text())
	r := &record.Contest{ID: c.id, Name: name, Created: c.now(), Secret: match.NewSeed() + match.NewSeed(), Settings: settings, Deadline: deadline}
	c.log(r, "created, with the commitment %s", commitment(r.Secret))
	if !deadline.Time.IsZero() {
		c.log(r, "the deadline is %s", deadline.Text)
	}
	for _, gauntlet := range settings.Gauntlets {
		if !slices.Contains(builtin.Names(), gauntlet) || isAnchor(settings, gauntlet) {
			continue
		}
		bot, err := intake.Resolve(gauntlet)
		if err != nil {
			return nil, err
		}
		entry, err := newEntry(bot, false)
		if err != nil {
			return nil, err
		}
		r.Entrants = append(r.Entrants, record.ContestEntrant{Name: gauntlet})
		c.append(r, len(r.Entrants), entry)
	}
	return c, c.store.CreateContest(ctx, r)
}

// Check refuses what [New] would, without a database, and fills in the defaults.
func Check(name string, s *Settings) error {
	const longestName = 64
	if strings.Trim(name, ". ") == "" || name != strings.TrimSpace(name) || strings.ContainsAny(name, `/\`) ||
		text.Clean(name) != name || utf8.RuneCountInString(name) > longestName {
		return usage.Errorf("%.80q cannot name a contest: a name is part of its address, so it has 1 to %d characters and no slash, as in spring-2027", name, longestName)
	}
	rules, err := hand.ParseRules(cmp.Or(s.Rules, hand.Rules{}.String()))
	if err != nil {
		return usage.Errorf("%v", err)
	}
	s.Rules = rules.String()
	s.MoveTime = cmp.Or(s.MoveTime, host.DefaultMoveTime)
	s.StartTime = cmp.Or(s.StartTime, host.DefaultStartTime)
	s.Memory = cmp.Or(s.Memory, host.DefaultMemory)
	s.Gauntlets = slices.Compact(slices.Sorted(slices.Values(s.Gauntlets)))
	if s.Tables > 0 && len(s.Gauntlets) > 1 {
		return usage.Errorf("--tables takes one --gauntlet at most")
	}
	for i, path := range s.AllowRead {
		s.AllowRead[i], err = filepath.Abs(path)
		if err != nil {
			return err
		}
	}
	return tournament.CheckSize(newPlan(*s, rules), 0, pairing.Sample{Size: max(s.Tables, 1)})
}

// Open finds a contest by its name. If there is none, the error wraps [results.ErrNotFound].
func Open(ctx context.Context, db *results.DB, name string) (*Contest, error) {
	name = norm.NFC.String(name)
	id, err := store.Of(db).FindContest(ctx, name)
	if err != nil {
		return nil, err
	}
	return newContest(db, name, id), nil
}

func newContest(db *results.DB, name, id string) *Contest {
	now := func() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
	return &Contest{Name: name, id: id, db: db, store: store.Of(db), now: now, uploads: newUploads(), entered: make(chan struct{}, 1)}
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
	contests, err := store.Of(db).Contests(ctx)
	list := make([]Summary, len(contests))
	for i, r := range contests {
		list[i] = Summary{
			r.Name, r.Settings.Title, r.Settings.Rules, r.Created.Truncate(time.Second), timeOf(r.Deadline), r.Deadline.Text, r.Closed,
			len(entrantsOf(r)), len(r.Entries),
		}
	}
	return list, err
}

// Settings gives those that the contest was created with.
func (c *Contest) Settings(ctx context.Context) (Settings, error) {
	r, err := c.read(ctx)
	if err != nil {
		return Settings{}, err
	}
	return r.Settings, nil
}

// Delete removes the contest, with its entries and all that it has played.
func (c *Contest) Delete(ctx context.Context) error { return c.store.DeleteContest(ctx, c.id) }

// read gives the contest as it is now.
func (c *Contest) read(ctx context.Context) (*reading, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var earlier *store.ContestResults
	if c.latest != nil {
		earlier = c.latest.ContestResults
	}
	stored, err := c.store.ReadContest(ctx, c.id, earlier)
	if err != nil {
		return nil, err
	}
	if stored != earlier {
		r, err := newReading(stored)
		if err != nil {
			return nil, err
		}
		c.latest = r
	}
	return c.latest, nil
}

func (c *Contest) log(r *record.Contest, format string, args ...any) {
	r.Log = append(r.Log, Change{Time: c.now(), What: fmt.Sprintf(format, args...)})
}

// logPrivately logs what has no bearing on the dice, and is not the public's business.
func (c *Contest) logPrivately(r *record.Contest, format string, args ...any) {
	c.log(r, format, args...)
	r.Log[len(r.Log)-1].Private = true
}

// isAnchor reports whether a name is that of the reference which every table may seat, and which is no entrant.
func isAnchor(s Settings, name string) bool { return name == builtin.Anchor && !s.NoReference }

// short is a version as people are shown it.
func short(version string) string { return version[:min(len(version), 7)] }
