package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Run plays the tables that the ladder lacks, and gives the number of matches.
// A table that a time limit has cut short counts as played.
func (c *Contest) Run(ctx context.Context, o Options) (played int64, err error) {
	s, r, err := c.begin(ctx, o)
	if err != nil {
		return 0, err
	}
	defer s.host.Close()
	if r.Closed {
		s.host.Notice(fmt.Sprintf("the contest %s is closed, so its ladder plays no more", r.Name))
		return 0, nil
	}
	if err := s.playLadder(ctx, s.after(1), nil); err != nil {
		return 0, err
	}
	return s.played.Load(), s.surveyAll(ctx)
}

// playLadder plays the missing tables, or with wants only those that have an entry for which it is true.
func (s *session) playLadder(ctx context.Context, deadline time.Time, wants func(r *reading, entry int) bool) error {
	r, err := s.read(ctx)
	if err != nil {
		return err
	}
	if err := s.withdrawReplaced(ctx, r, s.began); err != nil {
		return err
	}
	for _, t := range r.unfinished(record.Ladder) {
		if err := s.resumeLadder(ctx, r, t, deadline); err != nil {
			return err
		}
	}
	// When an entry turns out to be broken, the one before it may lack tables.
	for tried := map[string]bool{}; len(tried) == 0 || deadline.IsZero() || time.Now().Before(deadline); {
		r, err = s.read(ctx)
		if err != nil {
			return err
		}
		tables, err := r.missing(s.began, tried)
		tables = slices.DeleteFunc(tables, func(table []int) bool {
			return wants != nil && !slices.ContainsFunc(table, func(entry int) bool { return wants(r, entry) })
		})
		if err != nil || len(tables) == 0 {
			return err
		}
		for _, table := range tables {
			tried[r.keyOf(table)] = true
		}
		if err := s.play(ctx, r, r.ladderPlan(tables), deadline); err != nil {
			return err
		}
	}
	return nil
}

// resumeLadder finishes an interrupted tournament. If one of its bots no longer runs here, it
// is given up instead: its tables are then missing, and the next tournament judges that bot.
func (s *session) resumeLadder(ctx context.Context, r *reading, t *store.ContestTournament, deadline time.Time) error {
	err := s.resume(ctx, r, t.ID, deadline)
	if !errors.As(err, new(cannotReopen)) || ctx.Err() != nil {
		return err
	}
	if err := s.withdraw(ctx, t, "the tournament could not be resumed", func(int) bool { return true }); err != nil {
		return err
	}
	return s.store.Tournaments.FinishEarly(ctx, t.ID)
}

// withdrawReplaced takes out of unfinished tournaments the entries whose tables nobody needs any more.
func (s *session) withdrawReplaced(ctx context.Context, r *reading, since time.Time) error {
	unfinished := r.unfinished(record.Ladder)
	needed := map[int]bool{}
	if len(unfinished) == 0 {
		return nil
	}
	for _, entry := range slices.Concat(r.field(r.current), r.field(func(entrant int) int { return r.wanted(entrant, since) })) {
		needed[r.botOf[entry]] = true
	}
	for _, t := range unfinished {
		if err := s.withdraw(ctx, t, "its entry has been replaced or removed", func(entry int) bool { return !needed[r.botOf[entry]] }); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) withdraw(ctx context.Context, t *store.ContestTournament, why string, chosen func(entry int) bool) error {
	for i, e := range t.Entrants {
		if e.Disqualified == nil && chosen(e.Entry) {
			if err := s.store.Entrants.Disqualify(ctx, t.ID, i, record.Disqualification{Reason: process.Withdrawn, Detail: why}); err != nil {
				return err
			}
		}
	}
	return nil
}
