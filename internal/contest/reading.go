package contest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A reading is a contest at one moment, with what follows from it. It never changes.
type reading struct {
	*store.ContestResults
	rules hand.Rules
	zone  *time.Location

	entries *catalog
	lineup  *lineup
	// final is nil until one has finished since the last reopening, and exhibition until one follows that.
	final, exhibition *store.ContestTournament

	// Each of these is worked out once.
	tables        func() tableSet // of the final or else the ladder, among the bots that are needed
	ranking       func() (*ranking, error)
	state, public func() (State, error)
	// lastRanking is shared with the readings before and after.
	lastRanking *atomic.Pointer[ranking]
}

// newReading takes over what it can from an earlier one, which may be nil.
func newReading(stored *store.ContestResults, earlier *reading) (*reading, error) {
	rules, err := hand.ParseRules(stored.Settings.Rules)
	if err != nil {
		return nil, fmt.Errorf("the contest %q needs a newer release: %w", stored.Name, err)
	}
	r := &reading{ContestResults: stored, rules: rules, zone: zoneOf(stored.Contest), entries: newCatalog(stored.Contest)}
	v := &verdicts{contest: stored.Contest, entries: r.entries, stops: map[botID]*stop{}}
	var known map[record.JudgementKey]*judgement
	r.lastRanking = new(atomic.Pointer[ranking])
	if earlier != nil {
		known = earlier.lineup.judgements
		r.lastRanking = earlier.lastRanking
	}
	v.judgements, err = readJudgements(stored.Judgements, known)
	if err != nil {
		return nil, err
	}
	r.lineup = &lineup{verdicts: v, fixed: map[entrantID]entryID{}}
	r.lineup.ladder = newLadder(r.entries, r.readTournaments())
	r.tables = sync.OnceValue(func() tableSet { return r.lineup.ladder.among(r.lineup.needed()) })
	r.ranking = sync.OnceValues(r.rank)
	r.state = sync.OnceValues(r.describe)
	r.public = sync.OnceValues(r.describePublicly)
	return r, nil
}

// readTournaments finds the final and the stops, and gives the tournaments whose tables count.
func (r *reading) readTournaments() (counted []*store.ContestTournament) {
	for _, t := range r.Tournaments {
		over := t.Finished && t.AsOf >= r.Reopened
		if t.Stage != record.Exhibition {
			r.lineup.addStops(t)
		}
		switch {
		case t.Stage == record.Ladder:
			counted = append(counted, t)
		case t.Stage == record.Final && over:
			r.final = t
			r.exhibition = nil
			r.lineup.seat(t)
		case t.Stage == record.Exhibition && over:
			r.exhibition = t
		}
	}
	if r.final != nil {
		return []*store.ContestTournament{r.final}
	}
	return counted
}

func (r *reading) scale() mark.Scale { return mark.Scale(r.Settings.Scale) }

func (r *reading) isPlaying() bool {
	return slices.ContainsFunc(r.Tournaments, func(t *store.ContestTournament) bool { return !t.Finished })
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
	return c.readAfter(ctx, c.readsBegun.Load())
}

// readAfter gives the outcome of a read that began after so many others. All who wait for one read
// thus share the next: while bots play, each would otherwise find a change and work everything out anew.
func (c *Contest) readAfter(ctx context.Context, begun int64) (*reading, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latestRead > begun {
		return c.latest, nil
	}
	number := c.readsBegun.Add(1)
	r, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	c.latest = r
	c.latestRead = number
	return r, nil
}

// load gives the latest reading again if nothing has changed. The caller holds c.mu.
func (c *Contest) load(ctx context.Context) (*reading, error) {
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
	return newReading(stored, c.latest)
}
