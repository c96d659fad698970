package answers

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Policy gives the answers of a table from [Survey], for the solver.
func (t *Table) Policy() solver.Policy {
	choose := func(turn solver.Turn) (c solver.Choices) {
		for rolls := 1; rolls < turn.Limit; rolls++ {
			row := &c[turn.Limit-rolls-1]
			*row = t.holds.Row(t.holds.Of(turn.At(rolls, 0)))
			for h, hold := range row {
				row[h] = min(hold, solver.Fail) // in a whole table, only a failure has no hold
			}
		}
		return c
	}
	return solver.Policy{Reads: t.holds.Kind, Choose: choose}
}

// Fingerprint is the same for two tables from [Survey], under the same rules, if their bots
// keep the same faces and fail in the same positions. It gives away no answer, but lets a
// guess at all of them be checked.
func (t *Table) Fingerprint() string {
	sum := sha256.New()
	fmt.Fprintln(sum, t.holds.Rules, t.holds.Kind)
	var keeps [2 * hand.Count]byte
	for first := position.Number(0); first < t.holds.End(); first += position.NextRoll {
		row := t.holds.Row(first)
		exists := t.holds.Exists(first)
		for h, hold := range row[:hand.Count] {
			keep := hand.Kept[h][hold&hand.Stand]
			if hold == position.Unknown && exists {
				keep = hand.KeepCount
			}
			binary.LittleEndian.PutUint16(keeps[2*h:], uint16(keep))
		}
		sum.Write(keeps[:])
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// A Failing is the positions in which a bot fails for one reason.
type Failing struct {
	Reason    string
	Positions int
	// Share is the reason's part of the bot's forfeits.
	Share float64
	// Detail and View describe the position that is likeliest to come up.
	Detail, View string
}

// Failings lists those of a table from [Survey], in the order of their reasons. They are
// weighed by matches between its profile and reference, for one or two seats.
func (t *Table) Failings(own *solver.Profile) []Failing {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.failures) == 0 {
		return nil
	}
	weights := t.weighFailures(own)
	byReason := map[string][]position.Number{}
	var total float64
	for _, n := range slices.Sorted(maps.Keys(t.failures)) {
		// A position that reference never leads to may come up against another rival.
		const unmet = 1e-30
		weights[n] += unmet
		total += weights[n]
		reason := t.failures[n].Reason
		byReason[reason] = append(byReason[reason], n)
	}
	var failings []Failing
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		f := Failing{Reason: reason, Positions: len(byReason[reason])}
		for _, n := range byReason[reason] {
			f.Share += weights[n]
		}
		f.Share /= total
		f.Detail, f.View = t.describe(t.likeliest(byReason[reason], weights))
		failings = append(failings, f)
	}
	return failings
}

// weighFailures says how often each failing position comes up, in proportion.
func (t *Table) weighFailures(own *solver.Profile) map[position.Number]float64 {
	weights := map[position.Number]float64{}
	rules := t.holds.Rules
	players := rules.Players()
	holds := ReferenceHolds(rules)
	hold := func(v *view.View) uint8 { return holds[v.Own().Hand] }
	reference := solver.NewProfile(rules, solver.PolicyOf(position.Usual, hold))
	for seat := range players {
		seats := slices.Repeat([]*solver.Profile{reference}, players)
		seats[seat] = own
		solver.Walk(seats, func(turn solver.Turn, course *solver.Course, share float64) {
			if int(turn.View.Seat) != seat || course.Fails == 0 {
				return
			}
			for rolls := 1; rolls < turn.Limit; rolls++ {
				for h, hold := range &course.Holds[rolls] {
					if hold == solver.Fail {
						weights[t.holds.Of(turn.At(rolls, uint8(h)))] += share * course.Asked[rolls][h]
					}
				}
			}
		})
	}
	return weights
}

// likeliest prefers a failure whose words were kept.
func (t *Table) likeliest(positions []position.Number, weights map[position.Number]float64) position.Number {
	worded := func(n position.Number) int { return min(len(t.failures[n].What), 1) }
	return slices.MaxFunc(positions, func(a, b position.Number) int {
		return cmp.Or(cmp.Compare(worded(a), worded(b)), cmp.Compare(weights[a], weights[b]))
	})
}

// describe gives a failure in the simplest view of its position.
func (t *Table) describe(n position.Number) (detail, line string) {
	var batch process.Batch
	batch.Reset(t.holds.Rules)
	batch.Add(new(t.holds.View(n)))
	fault := t.failures[n].ViewFault
	fault.View = 0
	return batch.Detail(fault), batch.Line(0)
}
