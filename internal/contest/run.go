package contest

import (
	"context"
	"errors"
	"fmt"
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
		err = s.catchUp(ctx)
		return s.played.Load(), err
	}
	everyEntry := func(*reading, entryID) bool { return true }
	if err := s.playLadder(ctx, s.after(1), everyEntry); err != nil {
		return 0, err
	}
	return s.played.Load(), s.surveyAll(ctx)
}

// playLadder plays the missing tables that have an entry which is wanted.
func (s *session) playLadder(ctx context.Context, deadline time.Time, wanted func(*reading, entryID) bool) error {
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
	tried := map[tableKey]bool{}
	for {
		r, err = s.read(ctx)
		if err != nil {
			return err
		}
		tables, err := planner{r}.missingTables(s.began, tried)
		if err != nil {
			return err
		}
		tables = tablesWith(tables, func(entry entryID) bool { return wanted(r, entry) })
		if len(tables) == 0 {
			return nil
		}
		for _, table := range tables {
			tried[r.entries.keyOf(table)] = true
		}
		plan := planner{r}.ladderPlan(tables)
		if err := s.play(ctx, r, plan, deadline); err != nil {
			return err
		}
		if !deadline.IsZero() && time.Now().After(deadline) {
			return nil
		}
	}
}

// resumeLadder finishes an interrupted tournament. If one of its bots no longer runs here, it
// is given up instead: its tables are then missing, and the next tournament judges that bot.
func (s *session) resumeLadder(ctx context.Context, r *reading, t *store.ContestTournament, deadline time.Time) error {
	err := s.resume(ctx, r, t.ID, deadline)
	if !errors.As(err, new(cannotReopen)) || ctx.Err() != nil {
		return err
	}
	if err := s.withdraw(ctx, t, "the tournament could not be resumed", func(entryID) bool { return true }); err != nil {
		return err
	}
	return s.store.Tournaments.FinishEarly(ctx, t.ID)
}

// withdrawReplaced takes out of unfinished tournaments the entries whose tables nobody needs any more.
func (s *session) withdrawReplaced(ctx context.Context, r *reading, since time.Time) error {
	needed := r.lineup.needed(since)
	unneeded := func(entry entryID) bool { return !needed[r.entries.botOf(entry)] }
	for _, t := range r.unfinished(record.Ladder) {
		if err := s.withdraw(ctx, t, "its entry has been replaced or removed", unneeded); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) withdraw(ctx context.Context, t *store.ContestTournament, why string, chosen func(entryID) bool) error {
	for i, e := range t.Entrants {
		if e.Disqualified == nil && chosen(e.Entry) {
			out := record.Disqualification{Reason: process.Withdrawn, Detail: why}
			if err := s.store.Entrants.Disqualify(ctx, t.ID, i, out); err != nil {
				return err
			}
		}
	}
	return nil
}
