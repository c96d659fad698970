package contest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

func commitment(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Close ends entry, plays the final and the exhibition, and reveals the secret. It gives the
// number of matches, those of the exhibition apart. Called again, it does what is left: it
// finishes an interrupted final, or repeats it on the same dice if an entrant that waited can now play.
func (c *Contest) Close(ctx context.Context, o Options) (played int64, err error) {
	s, _, err := c.begin(ctx, o)
	if err != nil {
		return 0, err
	}
	defer s.host.Close()
	err = s.inSteps(ctx, s.endEntry, s.tryNewEntries, s.endLadder, s.playFinal, s.reveal, s.playExhibition)
	if err != nil {
		return 0, err
	}
	return s.played.Load(), s.surveyAll(ctx)
}

// inSteps gives each step a fresh reading.
func (s *session) inSteps(ctx context.Context, steps ...func(context.Context, *reading) error) error {
	for _, step := range steps {
		r, err := s.read(ctx)
		if err != nil {
			return err
		}
		if err := step(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) endEntry(ctx context.Context, _ *reading) error {
	return s.store.Contests.Change(ctx, s.id, func(r *record.Contest) error {
		if !r.Closed {
			r.Closed = true
			s.log(r, "entry is closed")
		}
		return nil
	})
}

// tryNewEntries plays the ladder's tables of each entry that has not been seen to work, and has an
// earlier one to fall back on. So it is known before the final's dice are drawn which of them enters it.
func (s *session) tryNewEntries(ctx context.Context, r *reading) error {
	finalBegun := r.Revealed || r.final != nil || len(r.unfinished(record.Final)) > 0
	newest := r.lineup.field(r.lineup.newest)
	if finalBegun || !slices.ContainsFunc(newest, r.lineup.inDoubt) {
		return nil
	}
	return s.playLadder(ctx, s.after(0.25), func(r *reading, entry entryID) bool { return r.lineup.inDoubt(entry) })
}

// endLadder stops whoever is still playing it.
func (s *session) endLadder(ctx context.Context, r *reading) error {
	for _, t := range r.unfinished(record.Ladder) {
		if err := s.store.Tournaments.FinishEarly(ctx, t.ID); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) playFinal(ctx context.Context, r *reading) error {
	return s.playFinalUntil(ctx, r, s.after(0.9))
}

// playFinalUntil plays or finishes the final. It repeats a finished one only for an entrant that was left waiting.
func (s *session) playFinalUntil(ctx context.Context, r *reading, deadline time.Time) error {
	if unfinished := r.unfinished(record.Final); len(unfinished) > 0 {
		return s.resume(ctx, r, unfinished[0].ID, deadline)
	}
	if r.final != nil {
		waited, err := s.readyAtLast(ctx, r)
		if err != nil || waited == "" {
			return err
		}
		why := fmt.Sprintf("the final is played again on the same dice, since %s was left waiting", waited)
		s.host.Notice(why)
		err = s.store.Contests.Change(ctx, s.id, func(r *record.Contest) error {
			s.log(r, "%s", why)
			return nil
		})
		if err != nil {
			return err
		}
	}
	plan, err := planner{r}.finalPlan()
	if err != nil {
		return err
	}
	if plan == nil {
		s.host.Notice("warning: too few bots can play to fill a table, so there is no final")
		return nil
	}
	return s.play(ctx, r, plan, deadline)
}

// readyAtLast names an entrant that the final left waiting and that can be judged now, or gives "".
func (s *session) readyAtLast(ctx context.Context, r *reading) (string, error) {
	state, err := r.state()
	if err != nil {
		return "", err
	}
	for _, e := range state.Entrants {
		if e.Status != Waiting {
			continue
		}
		if s.remote || s.canJudge(ctx, r, e.entry) {
			return e.Bot, nil
		}
	}
	return "", ctx.Err()
}

func (s *session) reveal(ctx context.Context, _ *reading) error {
	return s.store.Contests.Change(ctx, s.id, func(r *record.Contest) error {
		if !r.Revealed {
			r.Revealed = true
			s.log(r, "the final is over, and the secret is %s", r.Secret)
		}
		return nil
	})
}

// playExhibition is not cut short by a time limit, which would leave ties without a match. It is put off instead.
func (s *session) playExhibition(ctx context.Context, r *reading) error {
	best, err := bestOfFinal(r)
	if err != nil || len(best) < 2 || r.exhibition != nil {
		return err
	}
	end := s.after(1)
	if !end.IsZero() {
		end = end.Add(time.Second)
	}
	limited, stop := until(ctx, end)
	defer stop()
	err = s.exhibit(limited, r, best)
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
