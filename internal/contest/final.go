package contest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// closingTask gives the next step of the close, or nil.
func (a agenda) closingTask() (*task, error) {
	r := a.reading
	step := func(name string, run func(context.Context, *session) error) *task {
		var lastFinal record.TournamentID
		if r.final != nil {
			lastFinal = r.final.ID
		}
		return &task{kind: closing, key: fmt.Sprint(name, " ", lastFinal, r.Reopened), run: run}
	}
	due := a.finalIsDue()
	lacksOnlyMatches := !due && r.finalIsCutShort()
	unfinished := r.unfinished(record.Final)
	if len(unfinished) > 0 && !lacksOnlyMatches {
		return step("final", func(ctx context.Context, s *session) error { return s.resume(ctx, r, unfinished[0].ID, a.finalEnd()) }), nil
	}
	if due {
		plan, err := planner{r}.finalPlan()
		if err != nil {
			return nil, err
		}
		if plan != nil {
			return step("final", func(ctx context.Context, s *session) error { return s.playFinal(ctx, r, a.finalEnd()) }), nil
		}
	}
	if !r.Revealed {
		return step("reveal", func(ctx context.Context, s *session) error { return s.reveal(ctx, r) }), nil
	}
	if lacksOnlyMatches && r.final.ID == a.toTopUp {
		return step("top-up", func(ctx context.Context, s *session) error { return s.topUp(ctx, r, a.finalEnd()) }), nil
	}
	best, err := bestOfFinal(r)
	if err != nil || len(best) < 2 || r.exhibition != nil {
		return nil, err
	}
	return step("exhibition", func(ctx context.Context, s *session) error { return s.playExhibition(ctx, r, best, a.finalEnd()) }), nil
}

// finalIsDue reports whether there has been no final, or one that lacks an entry which can play now. That
// is one which it left waiting, or the version before one that has been disqualified since. A final
// with the tables of a bot that is out is due again too, so that repeating it gives the standings.
func (a agenda) finalIsDue() bool {
	if a.final == nil {
		return !a.Revealed
	}
	if slices.ContainsFunc(a.formerFinalists(), hasTables) {
		return true
	}
	return slices.ContainsFunc(a.lineup.finalists(), func(entry entryID) bool {
		absent := !a.lineup.inFinal(entry) || a.lineup.stall(entry) != nil
		return absent && a.lineup.mayPlay(entry) && !a.isStalled(entry)
	})
}

// formerFinalists gives those of the final's entrants that would have no seat in it now.
func (r *reading) formerFinalists() []record.Entrant {
	finalists := r.entries.setOf(r.lineup.finalists())
	stays := func(e record.Entrant) bool { return finalists[r.entries.botOf(e.Entry)] }
	return slices.DeleteFunc(slices.Clone(r.final.Entrants), stays)
}

func hasTables(e record.Entrant) bool { return e.Disqualified == nil }

// finalIsCutShort reports whether a time limit has left a table of the final incomplete.
// The results of a final from before entries were judged stand as they are.
func (r *reading) finalIsCutShort() bool {
	if r.final == nil || r.final.AsOf == 0 {
		return false
	}
	for number, bots := range r.final.Tables() {
		sums := r.final.Totals[number]
		incomplete := sums == nil || sums.Matches() < r.final.MatchesPerTable()
		if incomplete && r.final.Plays(bots) {
			return true
		}
	}
	return false
}

// topUp plays in full, on the same dice, a final that was cut short. A time limit
// only pauses it, and the short one counts until it is over.
func (s *session) topUp(ctx context.Context, r *reading, end time.Time) error {
	_, err := pauseAt(ctx, end, func(ctx context.Context) error {
		if unfinished := r.unfinished(record.Final); len(unfinished) > 0 {
			return s.resume(ctx, r, unfinished[0].ID, time.Time{})
		}
		return s.playFinal(ctx, r, time.Time{})
	})
	return err
}

// pauseAt interrupts some play at a time, unless that is zero, and reports whether it did.
func pauseAt(ctx context.Context, end time.Time, play func(context.Context) error) (paused bool, err error) {
	if end.IsZero() {
		return false, play(ctx)
	}
	limited, stop := context.WithDeadline(ctx, end)
	defer stop()
	err = play(limited)
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		return true, nil
	}
	return false, err
}

func (s *session) playFinal(ctx context.Context, r *reading, deadline time.Time) error {
	plan, err := planner{r}.finalPlan()
	if err != nil || plan == nil {
		return err
	}
	if r.final == nil {
		return s.play(ctx, r, plan, deadline)
	}
	why := "the final is played again on the same dice, since an entry that it left waiting can play now"
	switch {
	case plan.Seed != r.final.Seed:
		why = "the final is played again, since another version counts for an entrant"
	case len(r.formerFinalists()) > 0:
		why = "the final is played again, without a version that can have no rank"
	case r.finalIsCutShort():
		why = "the final is played again on the same dice, since it was cut short"
	}
	s.host.Notice(why)
	err = s.store.Contests.Change(ctx, s.id, func(r *record.Contest) error {
		s.log(r, "%s", why)
		s.announce(r, "the final is played again")
		return nil
	})
	if err != nil {
		return err
	}
	return s.play(ctx, r, plan, deadline)
}

func (s *session) reveal(ctx context.Context, before *reading) error {
	if before.final == nil {
		s.host.Notice("warning: too few different bots can play to fill a table, so there is no final")
	}
	return s.store.Contests.Change(ctx, s.id, func(r *record.Contest) error {
		if r.Secret != before.Secret {
			return errReopened
		}
		if !r.Revealed {
			r.Revealed = true
			s.announce(r, "the final is over, and the secret is %s", r.Secret)
		}
		return nil
	})
}

// playExhibition is not cut short by a time limit, which would leave ties without a match. It is put off instead.
func (s *session) playExhibition(ctx context.Context, r *reading, best []entryID, end time.Time) error {
	if !end.IsZero() {
		end = end.Add(time.Second)
	}
	paused, err := pauseAt(ctx, end, func(ctx context.Context) error { return s.exhibit(ctx, r, best) })
	if paused {
		s.host.Notice("--max-time left no time for the exhibition; serve --contest plays it, and so does contest close once more")
	}
	return err
}

func (s *session) exhibit(ctx context.Context, r *reading, best []entryID) error {
	for _, t := range r.unfinished(record.Exhibition) {
		if t.ID > r.final.ID {
			return s.resume(ctx, r, t.ID, time.Time{})
		}
	}
	plan, err := planner{r}.exhibitionPlan(best)
	if err != nil {
		return err
	}
	return s.play(ctx, r, plan, time.Time{})
}
