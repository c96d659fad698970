package tournament

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Compute asks the built bots of a stored tournament for all their answers, and stores the tables
// that follow from those. It does nothing unless the plan awaits that. If it is interrupted,
// the answers so far are in the cache. The number of workers is for the estimate.
func (t *Tournament) Compute(ctx context.Context, st *store.Store, workers int) error {
	if !t.Plan.AwaitsComputing() {
		return nil
	}
	began := time.Now()
	entered := slices.Clone(t.Plan.Entrants)
	s, err := t.surveyAll(ctx)
	if err != nil {
		return err
	}
	c := record.Computation{Entrants: t.Plan.Entrants, Asked: t.asked.Swap(0)}
	c.Odds, err = s.odds(ctx)
	if err != nil {
		return err
	}
	c.Failings = s.failings()
	if err := st.Tournaments.SaveComputation(ctx, t.Plan, c, time.Since(began)); err != nil {
		return err
	}
	// Another process may have been quicker, and what it stored stands.
	status, err := st.Tournaments.Status(ctx, t.Plan.ID)
	if err != nil {
		return err
	}
	t.Plan.Entrants = status.Entrants
	t.Plan.Computed = true
	t.Follow(status)
	if t.HasOnlyExactTables() {
		clear(t.answers) // their memory is needed for the fit
	}
	Announce(entered, t.Plan.Entrants, t.Host.Notice)
	t.estimate(s.decisions, workers)
	return nil
}

// BuildAndCompute is [Tournament.Compute] for entrants that have been found, but not built.
func (t *Tournament) BuildAndCompute(ctx context.Context, st *store.Store, workers int) error {
	if !t.Plan.AwaitsComputing() {
		return nil
	}
	err := t.eachBot(ctx, func(ctx context.Context, bot int) error { return t.judgeStart(bot, t.Build(ctx, bot)) })
	if err != nil {
		return err
	}
	return t.Compute(ctx, st, workers)
}

// HasOnlyExactTables reports whether computing has left nothing to play.
func (t *Tournament) HasOnlyExactTables() bool {
	return t.Plan.Computed && t.Plan.PlannedMatches() == 0
}

// odds computes [record.Computation.Odds].
func (s *survey) odds(ctx context.Context) ([]elo.Odds, error) {
	const tablesAtOnce = 1 << 10
	plan := s.Plan
	odds := make([]elo.Odds, len(plan.Seating))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Host.Limits.Workers)
	for first := 0; first < plan.TableCount(); first += tablesAtOnce {
		group.Go(func() error {
			for table := first; table < min(first+tablesAtOnce, plan.TableCount()) && ctx.Err() == nil; table++ {
				s.compute(plan.BotsAt(table), odds[table*plan.Players:])
			}
			return ctx.Err()
		})
	}
	return odds, group.Wait()
}

// compute fills in the odds of a table's bots, if it is exact.
func (s *survey) compute(bots []int, odds []elo.Odds) {
	switch {
	case !s.Plan.IsExact(bots):
	case len(bots) == 1:
		odds[0] = oddsOf(solver.Alone(s.profiles[bots[0]]))
	default:
		showings := solver.Meet(s.profiles[bots[0]], s.profiles[bots[1]])
		odds[0] = oddsOf(showings[0])
		odds[1] = oddsOf(showings[1])
	}
}

func oddsOf(s solver.Showing) elo.Odds {
	return elo.Odds{Win: s.Win, FirstSeat: s.FirstSeat, Forfeit: s.Forfeit, Points: s.Points}
}

// failings lists the positions in which the exact bots fail.
func (s *survey) failings() (failings []record.Failing) {
	for bot, profile := range s.profiles {
		table := s.answers[bot].Load()
		if profile == nil || table == nil {
			continue
		}
		for _, f := range table.Failings(profile) {
			failings = append(failings, record.Failing{
				Bot: bot, Reason: f.Reason, Positions: f.Positions, Share: f.Share, Detail: f.Detail, View: f.View,
			})
		}
	}
	return failings
}
