package contest

import (
	"context"
	"fmt"
	"sync"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A reading is a contest at one moment, with what follows from it. It never changes.
type reading struct {
	*store.ContestResults
	rules hand.Rules

	entries *catalog
	ladder  *ladder
	lineup  lineup
	// final is nil until one has finished, and exhibition until one follows that.
	final, exhibition *store.ContestTournament

	state func() (State, error) // worked out once
}

func newReading(stored *store.ContestResults) (*reading, error) {
	rules, err := hand.ParseRules(stored.Settings.Rules)
	if err != nil {
		return nil, fmt.Errorf("the contest %q needs a newer release: %w", stored.Name, err)
	}
	r := &reading{ContestResults: stored, rules: rules, entries: newCatalog(stored.Contest)}
	for _, t := range stored.Tournaments {
		switch {
		case !t.Finished:
		case t.Stage == record.Final:
			r.final = t
			r.exhibition = nil
		case t.Stage == record.Exhibition:
			r.exhibition = t
		}
	}
	r.ladder = newLadder(stored, r.entries)
	r.lineup = lineup{stored.Contest, r.entries, r.ladder, r.final}
	r.state = sync.OnceValues(describer{r}.describe)
	return r, nil
}

// unfinished gives the tournaments of a stage that are being played, or were interrupted.
func (r *reading) unfinished(stage record.Stage) (tournaments []*store.ContestTournament) {
	for _, t := range r.Tournaments {
		if t.Stage == stage && !t.Finished {
			tournaments = append(tournaments, t)
		}
	}
	return tournaments
}

// read gives the contest as it is now.
func (c *Contest) read(ctx context.Context) (*reading, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var earlier *store.ContestResults
	if c.latest != nil {
		earlier = c.latest.ContestResults
	}
	stored, err := c.store.Contests.Results(ctx, c.id, earlier)
	if err != nil {
		return nil, err
	}
	if stored == earlier {
		return c.latest, nil
	}
	r, err := newReading(stored)
	if err != nil {
		return nil, err
	}
	c.latest = r
	return r, nil
}
