package tournament

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/results"
)

// ErrNoContest is wrapped by the error of a tournament that lost too many bots.
var ErrNoContest = errors.New("no contest")

// Result reads a finished tournament. If none of the bots that were named
// remains, or too few to fill a table, it gives an ErrNoContest as well.
func (t *Tournament) Result(ctx context.Context, db *results.DB) (results.Tournament, error) {
	r, err := db.Tournament(ctx, int64(t.Plan.ID))
	if err != nil {
		return r, err
	}
	remains := func(name string) bool {
		return !slices.ContainsFunc(r.Disqualified, func(d results.Disqualification) bool { return d.Bot == name })
	}
	left := len(t.Plan.Entrants) - len(r.Disqualified)
	gauntlets := t.Plan.Gauntlets
	switch {
	case len(t.named) > 0 && !slices.ContainsFunc(t.named, remains):
		return r, fmt.Errorf("%w: every bot that was named is disqualified", ErrNoContest)
	case left < t.Plan.Players:
		return r, fmt.Errorf("%w: a table seats %d, and only %d of the bots remain", ErrNoContest, t.Plan.Players, left)
	case len(gauntlets) == 1 && !remains(gauntlets[0]):
		return r, fmt.Errorf("%w: %s, who runs the gauntlet, is disqualified", ErrNoContest, gauntlets[0])
	case len(gauntlets) > 1 && !slices.ContainsFunc(gauntlets, remains):
		return r, fmt.Errorf("%w: %s, who run the gauntlet, are disqualified", ErrNoContest, strings.Join(gauntlets, " and "))
	case r.Matches == 0 && r.ExactTables == 0:
		return r, fmt.Errorf("%w: no match was played", ErrNoContest)
	}
	return r, nil
}

// Unfinished is the result that goes with an error: the tournament's ID alone.
func (t *Tournament) Unfinished() results.Tournament {
	return results.Tournament{Summary: results.Summary{ID: int64(t.Plan.ID)}}
}
