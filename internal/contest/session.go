package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/remote"
)

// Options say how this machine plays a contest. What is zero, the sandbox apart, comes from its settings.
type Options struct {
	// The times and the memory of Limits are not read: they are always the contest's.
	Limits  process.Limits
	MaxTime time.Duration
	// Remote, unless it is nil, says whether workers play.
	Remote *bool
	// Now lets a close cut off a deadline or an extension that lies ahead.
	Now bool

	// Each of these may be nil.
	Notice   func(text string)
	Progress func(played, planned int64)
	Judging  func(share float64, words string)
}

// A session is the use of this machine for a contest, while its limits stay as they are.
type session struct {
	*Contest
	host    *host.Host
	limits  record.ChangeID // that set them
	remote  bool
	maxTime time.Duration
	played  *atomic.Int64 // matches
}

// begin starts a session, whose host must be closed. It adds the matches that it plays to a count.
func (c *Contest) begin(r *reading, o Options, played *atomic.Int64) (_ *session, err error) {
	settings := r.Settings
	limits := o.Limits
	limits.PerBot = settings.PerBot
	limits.Workers = cmp.Or(limits.Workers, settings.Workers)
	s := &session{Contest: c, limits: r.Amendments.Limits, maxTime: cmp.Or(o.MaxTime, settings.MaxTime), played: played}
	s.remote = settings.Remote && c.store.IsPostgres()
	if o.Remote != nil {
		s.remote = *o.Remote
	}
	if s.remote && !c.store.IsPostgres() {
		return nil, errRemoteFile
	}
	limits.AllowRead, err = s.readable(settings.AllowRead, limits.AllowRead)
	if err != nil {
		return nil, err
	}
	s.host, err = host.New(limits, o.Notice, o.Progress)
	if err != nil {
		return nil, err
	}
	if err := s.host.AdmitEntries(); err != nil {
		s.host.Close()
		return nil, err
	}
	return s, nil
}

// readable joins the paths that a contest lets entries read to those of the command. The contest may have been
// made on another machine. Without one of its paths, the entries that need it would be disqualified for good.
func (s *session) readable(stored, given []string) ([]string, error) {
	paths := slices.Clone(given)
	for _, path := range stored {
		_, err := os.Stat(path)
		if err == nil {
			paths = append(paths, path)
		} else if len(given) == 0 && !s.remote {
			return nil, fmt.Errorf("the contest %s lets entries read %s, which this machine lacks; "+
				"put it back, or name the place that it has here with --allow-read", s.Name, path)
		}
	}
	return paths, nil
}

// restore gives an entry's bot under a name, from the cache or else from the database. It must be released.
func (c *Contest) restore(ctx context.Context, r *reading, entry entryID, name string) (manifest.Manifest, error) {
	if entry == anchor {
		return intake.Resolve(builtin.Anchor)
	}
	e := r.Entry(entry)
	if bot, err := intake.Reopen(name, e.Version, e.Origin); err == nil {
		return bot.AsEntry(), nil
	}
	return c.unpack(ctx, e, name)
}

func (c *Contest) unpack(ctx context.Context, e record.Entry, name string) (manifest.Manifest, error) {
	packed, err := c.store.Bots.Get(ctx, e.Hash)
	if err != nil {
		return manifest.Manifest{}, err
	}
	bot, err := manifest.Unpack(name, e.Version, e.Origin, packed)
	return bot.AsEntry(), err
}

// play stores and plays a new tournament. It ends at the deadline, unless that is zero.
func (s *session) play(ctx context.Context, r *reading, plan *record.Plan, deadline time.Time) error {
	rules, err := hand.ParseRules(plan.Rules)
	if err != nil {
		return err
	}
	t := tournament.New(s.host, plan, rules, make([]manifest.Manifest, len(plan.Entrants)), nil)
	defer t.Release()
	t.Deadline = deadline
	t.Built = s.recallAnswers(r)
	plan.Remote = s.remote
	for i := range plan.Entrants {
		e := &plan.Entrants[i]
		t.Entrants[i], err = s.restore(ctx, r, e.Entry, e.Name)
		if unavailable, ok := errors.AsType[*lang.Unavailable](err); ok {
			e.Disqualified = &record.Disqualification{Reason: record.Waiting, Detail: unavailable.Detail}
		} else if err != nil {
			return err
		}
		e.Origin = t.Entrants[i].Origin()
	}
	if s.remote {
		_, err = remote.Run(ctx, s.db, t)
		return s.count(ctx, plan, 0, err)
	}
	err = t.Create(ctx, s.store, s.host.Limits.Workers)
	if err == nil {
		err = t.Play(ctx, s.store)
	}
	return s.count(ctx, plan, 0, err)
}

// resume finishes a stored tournament, whether or not another process is playing it.
func (s *session) resume(ctx context.Context, r *reading, id record.TournamentID, deadline time.Time) error {
	before, err := s.db.Summary(ctx, int64(id))
	if err != nil {
		return err
	}
	t, err := tournament.Resume(ctx, s.host, s.store, id, nil)
	if err != nil || t.Plan.Finished {
		return err
	}
	defer t.Release()
	t.Deadline = deadline
	t.Built = s.recallAnswers(r)
	for _, e := range t.Plan.Entrants {
		if e.Disqualified == nil {
			bot, err := s.restore(ctx, r, e.Entry, e.Name) // into the cache, where the tournament looks
			if err != nil {
				return cannotReopen{err}
			}
			defer bot.Release()
		}
	}
	if s.remote && t.Plan.Remote {
		_, err = remote.Resume(ctx, s.db, t)
		return s.count(ctx, t.Plan, before.Matches, err)
	}
	if err := t.Reopen(ctx, s.store); err != nil {
		return cannotReopen{err}
	}
	err = t.Play(ctx, s.store)
	return s.count(ctx, t.Plan, before.Matches, err)
}

// cannotReopen is the error of a stored tournament with a bot that no longer runs here.
type cannotReopen struct{ error }

func (e cannotReopen) Unwrap() error { return e.error }

// count adds up the matches of a tournament that has ended with an error or none.
// That too few of its bots remain is no error in a contest.
func (s *session) count(ctx context.Context, plan *record.Plan, before int64, err error) error {
	if errors.Is(err, tournament.ErrNoContest) {
		err = nil
	}
	failed := err != nil && ctx.Err() == nil
	if failed || plan.ID == 0 || plan.Stage == record.Exhibition {
		return err
	}
	// One that is paused has played some too.
	counting, stop := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer stop()
	after, countErr := s.db.Summary(counting, int64(plan.ID))
	s.played.Add(max(after.Matches-before, 0))
	return cmp.Or(err, countErr)
}

// resumeLadder finishes an interrupted tournament. If one of its bots no longer runs here, it
// is given up instead: its tables are then missing, and the next tournament finds out why.
func (s *session) resumeLadder(ctx context.Context, r *reading, t *store.ContestTournament) error {
	err := s.resume(ctx, r, t.ID, time.Time{})
	if !errors.As(err, new(cannotReopen)) || ctx.Err() != nil {
		return err
	}
	return s.store.Tournaments.FinishEarly(ctx, t.ID)
}
