package contest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

func commitment(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Close ends entry, measures the estimates on fresh dice, plays the final and the exhibition, and reveals
// the secret. It gives the number of matches of the final. Called again, it does what is left. Without
// [Options.Now] it refuses while anybody's time to hand in lies ahead.
func (c *Contest) Close(ctx context.Context, o Options) (played int64, err error) {
	s, err := c.newScheduler(ctx, o, closed)
	if err != nil {
		return 0, err
	}
	defer s.close()
	if err := c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error { return c.endEntry(r, o.Now) }); err != nil {
		return 0, err
	}
	return s.runToEnd(ctx)
}

var errReopened = errors.New("the contest has been reopened meanwhile")

func (c *Contest) endEntry(r *record.Contest, now bool) error {
	if r.Closed {
		return nil
	}
	ahead := timeAhead(r, c.now())
	if ahead != "" && !now {
		return fmt.Errorf("the contest %s is not closed, since %s. To close it all the same:\n%s --now", r.Name, ahead, c.command(r, "close"))
	}
	if ahead != "" {
		c.log(r, "the organiser closes with --now, although %s", ahead)
	}
	r.Closed = true
	c.announce(r, "entry is closed")
	return nil
}

// timeAhead names the deadline and the last extension that have not passed, or gives "".
func timeAhead(r *record.Contest, now time.Time) string {
	isAhead := func(d Deadline) bool { return !d.Time.IsZero() && !passed(d, now) }
	extended := slices.DeleteFunc(entrantsOf(r), func(id entrantID) bool {
		extension := r.Entrant(id).Extension
		return !isAhead(extension) || extension.Time.Before(r.Deadline.Time)
	})
	var ahead string
	if isAhead(r.Deadline) {
		ahead = "the deadline lies ahead: " + r.Deadline.Text
	}
	if len(extended) == 0 {
		return ahead
	}
	if ahead != "" {
		ahead += "; and "
	}
	byEnd := func(a, b entrantID) int { return r.Entrant(a).Extension.Time.Compare(r.Entrant(b).Extension.Time) }
	last := r.Entrant(slices.MaxFunc(extended, byEnd))
	ahead += fmt.Sprintf("%s has an extension until %s", last.Name, Zone{zoneOf(r)}.Show(last.Extension.Time))
	if len(extended) > 1 {
		ahead += fmt.Sprintf(", the last of %d", len(extended))
	}
	return ahead
}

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
	if unfinished := r.unfinished(record.Final); len(unfinished) > 0 {
		return step("final", func(ctx context.Context, s *session) error { return s.resume(ctx, r, unfinished[0].ID, a.finalEnd()) }), nil
	}
	if a.finalIsDue() {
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
	best, err := bestOfFinal(r)
	if err != nil || len(best) < 2 || r.exhibition != nil {
		return nil, err
	}
	return step("exhibition", func(ctx context.Context, s *session) error { return s.playExhibition(ctx, r, best, a.finalEnd()) }), nil
}

// finalIsDue reports whether there has been no final, or one that lacks an entry which can play now. That
// is one which it left waiting, or the version before one that has been disqualified since.
func (a agenda) finalIsDue() bool {
	if a.final == nil {
		return !a.Revealed
	}
	return slices.ContainsFunc(a.lineup.finalists(), func(entry entryID) bool {
		absent := !a.lineup.inFinal(entry) || a.lineup.stall(entry) != nil
		return absent && a.lineup.mayPlay(entry) && !a.isStalled(entry)
	})
}

func (s *session) playFinal(ctx context.Context, r *reading, deadline time.Time) error {
	plan, err := planner{r}.finalPlan()
	if err != nil {
		return err
	}
	if r.final == nil {
		return s.play(ctx, r, plan, deadline)
	}
	why := "the final is played again on the same dice, since an entry that it left waiting can play now"
	if plan.Seed != r.final.Seed {
		why = "the final is played again, since another version counts for an entrant"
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
	limited, stop := until(ctx, end)
	defer stop()
	err := s.exhibit(limited, r, best)
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		s.host.Notice("--max-time left no time for the exhibition; serve --contest plays it, and so does contest close once more")
		return nil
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
