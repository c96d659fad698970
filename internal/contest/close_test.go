package contest

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

func TestClosing(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		c := start(t, opened(t, target), "spring", Settings{})
		token := c.invite("dee")
		c.add("ana=guide", "bo=stand")
		c.run()
		open := c.state()
		working := *c.entrant("ana").Version
		equal(t, "before the close", []*string{open.Secret, open.Seed}, []*string{nil, nil})
		_, err := c.Bracket(ctx)
		equal(t, "the bracket", errors.Is(err, ErrNoBracket), true)

		c.add(saved(t, "ana", "ana.sh", broken), "cy=largest-group")
		equal(t, "matches", c.close(), 6*matches)
		closed := c.state()
		equal(t, "the commitment", []string{closed.Commitment, commitment(*closed.Secret)}, []string{open.Commitment, open.Commitment})
		equal(t, "the entry that worked", closed.StandingOf("ana").Version, working)
		final := must(c.db.Tournament(ctx, *closed.Final))
		equal(t, "the final", []any{unranked(closed.Standings), *closed.Seed}, []any{unranked(final.Standings), *final.Seed})
		equal(t, "dee", c.entrant("dee").Status, Missing)

		equal(t, "again", []any{c.close(), c.run(), c.state()}, []any{int64(0), int64(0), closed})
		_, inviteErr := c.Invite(ctx, []string{"eli"})
		for _, err := range []error{
			c.Add(ctx, []string{"eli=guide"}, nil, "", nil), c.Remove(ctx, "bo"), c.Rename(ctx, "bo", "b"), c.SetDeadline(ctx, Deadline{}, nil), c.Admit(ctx, token), inviteErr,
		} {
			wantError(t, err, "is closed")
		}
		equal(t, "a new link for an entrant", must(c.Feedback(ctx, c.invite("ana"))).Final, true)
	})
}

// unranked gives standings without the ranks, in which a tournament counts reference and a contest does not.
func unranked(standings []results.Standing) []results.Standing {
	standings = slices.Clone(standings)
	for i := range standings {
		standings[i].Rank = 0
	}
	return standings
}

func TestAnEmptyContestCloses(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.close()
	s := c.state()
	equal(t, "its state", []bool{s.Closed, s.Secret != nil, s.Final == nil}, []bool{true, true, true})
}

func TestClosingAgainTopsUpAFinalThatWasCutShort(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{Matches: 2000})
	c.add("ana=guide", "bo=stand")
	c.run()

	// This is the final as a time limit leaves it: one table is begun, and two are not.
	check(c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error { return c.endEntry(r, true) }))
	short := must(planner{must(c.read(ctx))}.finalPlan())
	check(c.store.Tournaments.Create(ctx, short))
	even := record.Tally{SeatWins: []int64{1, 0}, Products: []int64{1, 1}}
	oneSet := record.Chunk{Key: record.Key{Sets: 1}, Bots: []int{0, 1}, Tallies: []record.Tally{even, even}}
	check(c.store.Chunks.Save(ctx, short, []record.Chunk{oneSet}, time.Second))
	check(c.store.Tournaments.FinishEarly(ctx, short.ID))

	var told string
	must(c.Close(ctx, Options{MaxTime: time.Nanosecond, Notice: func(text string) { told += text }}))
	contains(t, told, "To top it up")
	r := must(c.read(ctx))
	paused := must(planner{r}.finalPlan())
	for i, e := range paused.Entrants {
		paused.Entrants[i].Origin = must(c.restore(ctx, r, e.Entry, e.Name)).Origin()
	}
	check(c.store.Tournaments.Create(ctx, paused))
	must(c.Report(ctx, Options{}))
	equal(t, "until the top-up is over", []any{*c.state().Final, c.entrant("ana").FewMatches}, []any{int64(short.ID), true})

	equal(t, "matches", c.close(), 3*2000)
	s := c.state()
	equal(t, "afterwards", []any{*s.Final, *s.Seed, c.entrant("ana").FewMatches}, []any{int64(paused.ID), short.Seed, false})
	equal(t, "once more", c.close(), 0)
}

func TestSeeding(t *testing.T) {
	for bots, want := range map[int][]int{2: {0, 1}, 3: {0, 3, 1, 2}, 8: {0, 7, 3, 4, 1, 6, 2, 5}} {
		equal(t, fmt.Sprint(bots), seeding(bots), want)
	}
}

//test:unraced
func TestTheBracketIsWhatItsMatchesShow(t *testing.T) {
	t.Parallel()
	for _, size := range []struct {
		rules, policy    string
		bots, ties, byes int
	}{{"standard", "guide", 10, 7, 0}, {"players=3", "guide", 5, 7, 3}, {"pointy,players=1", "random", 2, 1, 0}} {
		c := start(t, opened(t, ""), "spring", Settings{Rules: size.rules, PublicNames: true}).apart()
		var bots []string
		for i := range size.bots {
			bots = append(bots, fmt.Sprintf("bot%d=%s", i, size.policy))
		}
		c.add(bots...)
		c.close()
		b := must(c.Bracket(t.Context()))
		ties := slices.Concat(b.Rounds...)
		byes := 0
		for i, tie := range ties {
			if next := len(b.Rounds[0]) + i/2; next < len(ties) && !slices.Contains(ties[next].Bots[:], tie.Winner) {
				t.Errorf("%s is not in %v", tie.Winner, ties[next])
			}
			if tie.Bots[1] == "" {
				byes++
				continue
			}
			m := must(replay.Load(t.Context(), c.store.Tournaments, tie.Tournament, tie.Match))
			equal(t, "the seats and the winner", append(m.Seats(), m.Seats()[m.Winner()]), []string{tie.Bots[1], tie.Bots[0], tie.Winner})
		}
		equal(t, size.rules, []int{len(ties), byes}, []int{size.ties, size.byes})
	}
}

func TestGrades(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{Rules: "standard"})
	c.invite("missing")
	c.add("best=optimal", "plain=reference")
	c.close()
	grades := must(c.Report(t.Context(), Options{})).Grades
	best := grades[0]
	missing := grades[1]
	plain := grades[2]
	equal(t, "shares", []*float64{best.Share, missing.Share, plain.Share}, []*float64{new(1.0), nil, new(0.0)})
	equal(t, "plays as", []*string{best.PlaysAs, plain.PlaysAs}, []*string{new("optimal"), nil})
	equal(t, "exact", *plain.ExactElo, 1500)
	equal(t, "marks", []*float64{best.Mark, missing.Mark, plain.Mark}, []*float64{new(100.0), nil, new(60.0)})
	equal(t, "missing", []any{missing.Status, missing.Rank, missing.Entries}, []any{Missing, (*int)(nil), 0})
}
