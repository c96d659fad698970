package contest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

func commitment(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// finalSeed follows from the secret and from the version of each entrant who has one.
func (r *reading) finalSeed() string {
	if r.final != nil {
		return r.final.Seed
	}
	var versions []string
	for _, entry := range r.field(r.described) {
		if entry != anchor {
			versions = append(versions, r.entry(entry).Version)
		}
	}
	return record.SeedOf(r.Secret, versions...)
}

// Close ends entry, plays the final and the exhibition, and reveals the secret. It gives the
// number of matches, those of the exhibition apart. Called again, it does what is left: it
// finishes an interrupted final, or repeats it on the same dice if an entrant that waited can now play.
func (c *Contest) Close(ctx context.Context, o Options) (played int64, err error) {
	s, _, err := c.begin(ctx, o)
	if err != nil {
		return 0, err
	}
	defer s.host.Close()
	steps := []func(context.Context, *reading) error{s.endEntry, s.tryNewEntries, s.endLadder, s.playFinal, s.reveal, s.playExhibition}
	for _, step := range steps {
		r, err := c.read(ctx)
		if err == nil {
			err = step(ctx, r)
		}
		if err != nil {
			return 0, err
		}
	}
	return s.played.Load(), s.surveyAll(ctx)
}

func (s *session) endEntry(ctx context.Context, _ *reading) error {
	return s.store.ChangeContest(ctx, s.id, func(r *record.Contest) error {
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
	doubtful := func(r *reading, entry int) bool {
		return entry != anchor && r.progress[r.botOf[entry]] < proven && entry == r.newest(r.entry(entry).Entrant) &&
			r.latest(r.entry(entry).Entrant, func(earlier int) bool { return r.botOf[earlier] != r.botOf[entry] }) != none
	}
	if r.Revealed || r.final != nil || len(r.unfinished(record.Final)) > 0 ||
		!slices.ContainsFunc(r.field(r.newest), func(entry int) bool { return doubtful(r, entry) }) {
		return nil
	}
	return s.playLadder(ctx, s.after(0.25), doubtful)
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
	deadline := s.after(0.9)
	if unfinished := r.unfinished(record.Final); len(unfinished) > 0 {
		return s.resume(ctx, r, unfinished[0].ID, deadline)
	}
	entries := r.field(r.newest)
	if r.final != nil {
		waited, err := s.readyAtLast(ctx, r)
		if err != nil || waited == "" {
			return err
		}
		if err := s.store.ChangeContest(ctx, s.id, func(r *record.Contest) error {
			s.log(r, "the final is played again on the same dice, since %s was left waiting", waited)
			return nil
		}); err != nil {
			return err
		}
		entries = r.field(r.current)
	}
	r.sortByName(entries)
	plan := r.plan(record.Final, r.finalSeed(), r.rules, entries)
	p, err := r.pair(plan, entries)
	if err != nil {
		return err
	} else if p == nil {
		s.host.Notice("warning: too few bots can play to fill a table, so there is no final")
		return nil
	}
	plan.Seat(p.Tables(len(entries), plan.Players))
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
		err := s.withBot(ctx, r, e.entry, func(*host.Bot) error { return nil })
		if s.remote || !errors.As(err, new(*lang.Unavailable)) {
			return e.Bot, ctx.Err()
		}
	}
	return "", nil
}

func (s *session) reveal(ctx context.Context, _ *reading) error {
	return s.store.ChangeContest(ctx, s.id, func(r *record.Contest) error {
		if !r.Revealed {
			r.Revealed = true
			s.log(r, "the final is over, and the secret is %s", r.Secret)
		}
		return nil
	})
}

// playExhibition is not cut short by a time limit, which would leave ties without a match. It is put off instead.
func (s *session) playExhibition(ctx context.Context, r *reading) error {
	best, err := r.best()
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

func (s *session) exhibit(ctx context.Context, r *reading, best []int) error {
	for _, t := range r.unfinished(record.Exhibition) {
		if t.ID > r.final.ID {
			return s.resume(ctx, r, t.ID, time.Time{})
		}
	}
	rules, err := r.rules.WithPlayers(2)
	if err != nil {
		return err
	}
	plan := r.plan(record.Exhibition, record.SeedOf(r.final.Seed, string(record.Exhibition)), rules, best)
	plan.Sets = 1
	plan.Replays = 2
	plan.Tabulate = false
	plan.Seat(pairing.RoundRobin{}.Tables(len(best), 2))
	return s.play(ctx, r, plan, time.Time{})
}
