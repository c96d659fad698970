package answers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A hand that crashes a bot mostly does so whatever it has to beat, and to ask it each of those
// positions would cost hundreds of starts. So a few are asked, and if they all fail alike the rest
// are presumed to. That is no weaker than the rest of the table: every view of a presumed position
// in the matches of agreement is put to the bot, and after one that it answers nothing is presumed.

// triedRivals is how many hands to beat are tried, from the weakest to the strongest.
const triedRivals = 8

var errMispresumed = errors.New("the bot does not fail where it was presumed to")

// presumeStrikes fills in the failures of the hands that have struck, where a few stand for all.
func (q *inquiry) presumeStrikes(ctx context.Context) error {
	for h := range uint8(hand.Count) {
		if !q.strikes.has(h) {
			continue
		}
		for _, alike := range q.table.alikePositions(h) {
			if err := q.presume(ctx, alike); err != nil {
				return err
			}
		}
	}
	q.alone = slices.DeleteFunc(q.alone, func(v view.View) bool {
		_, known := q.table.lookUp(q.table.holds.Of(&v))
		return known
	})
	return nil
}

// alikePositions groups those of a hand by their seat and rolls used. Each group is in the order of asking.
func (t *Table) alikePositions(h uint8) [][]position.Number {
	const decisions = hand.MaxRolls - 1
	groups := make([][]position.Number, t.holds.Rules.Players()*decisions)
	for n := position.Number(h); n < t.holds.End(); n += position.NextRoll {
		if !t.holds.Exists(n) {
			continue
		}
		v := t.holds.View(n)
		group := int(v.Seat)*decisions + int(v.Own().Rolls-1)
		groups[group] = append(groups[group], n)
	}
	return groups
}

// presume tries some of a group of positions, and gives their failure to the others.
func (q *inquiry) presume(ctx context.Context, alike []position.Number) error {
	t := q.table
	hasHold := func(n position.Number) bool { return t.holds.Hold(n) != position.Unknown }
	if len(alike) < 2*triedRivals || slices.ContainsFunc(alike, hasHold) {
		return nil
	}
	var common failure
	for i, n := range t.toTry(alike) {
		if _, known := t.lookUp(n); !known {
			if err := q.checkAlone(ctx, new(q.simplest(n))); err != nil {
				return err
			}
		}
		a, _ := t.lookUp(n)
		if i == 0 {
			common = a.failure
		}
		if !a.Struck || a.byMachine() || a.Reason != common.Reason {
			return nil
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	common.Repeated = false
	for _, n := range alike {
		if !t.failsIn(n) {
			t.addFailure(n, common)
			q.strikes.addPresumed(n)
		}
	}
	if q.strikes.tooMany(q.whole) {
		return errTooManyStrikes
	}
	return nil
}

// toTry chooses among alike positions. It begins with the first, which a shorter
// batch would have asked before the strike: so the size of batches decides nothing.
func (t *Table) toTry(alike []position.Number) []position.Number {
	ranking := t.holds.Rules.Ranking()
	toBeat := func(n position.Number) uint16 {
		v := t.holds.View(n)
		best, _ := v.ToBeat(ranking)
		return ranking.Strength[best.Rolls][best.Hand]
	}
	byRival := slices.Clone(alike)
	slices.SortStableFunc(byRival, func(a, b position.Number) int { return cmp.Compare(toBeat(a), toBeat(b)) })
	chosen := []position.Number{alike[0]}
	for i := range triedRivals {
		chosen = append(chosen, byRival[i*(len(byRival)-1)/(triedRivals-1)])
	}
	return chosen
}

// confirm asks a view of a position whose failure was presumed.
func (q *inquiry) confirm(ctx context.Context, v *view.View) error {
	n := q.table.holds.Of(v)
	presumed, _ := q.table.lookUp(n)
	a, err := q.askAlone(ctx, v)
	if err != nil {
		return err
	}
	if !a.Struck || !a.same(presumed, n.Hand()) {
		return errMispresumed
	}
	delete(q.strikes.presumed, n)
	q.strikes.addPosition(a.failure)
	return q.learnAlone(ctx, a)
}

// dropPresumed takes out of the table the failures that the bot has not shown.
func (q *inquiry) dropPresumed() {
	q.table.mu.Lock()
	defer q.table.mu.Unlock()
	for n := range q.strikes.presumed {
		delete(q.table.failures, n)
	}
	clear(q.strikes.presumed)
}
