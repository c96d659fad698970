package mark

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
)

// A measurement is the matches of one bot against reference.
type measurement struct {
	*judging
	duel     *duel.Duel
	mistakes *coach.MatchLog

	side   side    // which stays, once it is sure
	needed float64 // sets
}

// newMeasurement starts a new process of the bot. So one that remembers, or seeds its own
// lots, is shown the same views in the same order whatever it was asked before.
func (j *judging) newMeasurement(ctx context.Context) (*measurement, error) {
	j.bot.Close()
	reference, err := j.host.OpenBuiltin(ctx, builtin.Anchor, j.Rules)
	if err != nil {
		return nil, err
	}
	m := &measurement{judging: j, mistakes: coach.NewMatchLog(j.Rules), needed: leastSets}
	if j.AnyForfeits {
		m.side = within
	}
	o := duel.Options{Seed: j.Seed, Nameless: true, FixedChunks: true, AnyStrikes: true, Watch: m.mistakes.Watch}
	m.duel, err = duel.New(ctx, [2]*host.Bot{j.bot, reference}, o)
	return m, err
}

// measure judges the bot by matches, for the reason given.
func (j *judging) measure(ctx context.Context, why string) (Judgement, error) {
	m, err := j.newMeasurement(ctx)
	for err == nil && !m.over() {
		err = m.step(ctx)
	}
	if err != nil {
		return Judgement{}, err
	}
	return m.judgement(ctx, why)
}

// step plays to the next look, and weighs the evidence.
func (m *measurement) step(ctx context.Context) error {
	goal := nextLook(m.duel.Sets, m.Rules.Players())
	if err := m.duel.Play(ctx, goal, time.Time{}); err != nil {
		return err
	}
	if m.side == unsure {
		m.side = sideOf(m.forfeits(), m.matches())
	}
	m.needed = m.setsNeeded(m.duel.Evidence, m.Scale)
	m.Progress.played(m.matches(), m.expectedMatches())
	return nil
}

func (m *measurement) over() bool {
	if m.side == within {
		return m.precise() || m.outOfReach()
	}
	return m.side == beyond
}

func (m *measurement) precise() bool    { return m.needed <= float64(m.duel.Sets) }
func (m *measurement) outOfReach() bool { return m.neededMatches() > mostMatches }

// matches counts the bot's own. In solitaire reference plays as many beside them.
func (m *measurement) matches() int64 { return m.duel.Sets * int64(m.Rules.Players()) }

func (m *measurement) neededMatches() float64 { return m.needed * float64(m.Rules.Players()) }

// expectedMatches is a guess, for showing progress.
func (m *measurement) expectedMatches() float64 {
	const usualTimesLeast = 3
	switch {
	case m.duel.Sets < leastSets:
		return usualTimesLeast * m.neededMatches()
	case m.side == unsure:
		return max(m.neededMatches(), verdictMatches)
	}
	return m.neededMatches()
}

func (m *measurement) forfeits() (count int64) {
	for _, f := range m.duel.Faults {
		count += f.Count
	}
	return count
}

// failsSlowly reports whether the bot has a fault of which each case costs a wait.
func (m *measurement) failsSlowly() bool {
	return slices.ContainsFunc(m.duel.Faults, func(f record.FaultCount) bool {
		return f.Reason == process.Timeout || f.Reason == process.Memory
	})
}

// judgement is that of a measurement that is over.
func (m *measurement) judgement(ctx context.Context, why string) (Judgement, error) {
	var faults []FaultChance
	for _, f := range m.duel.Faults {
		fault := m.faultAt(ctx, f.Reason, f.Detail, f.View)
		fault.Chance = float64(f.Count) / float64(m.matches())
		faults = append(faults, fault)
	}
	sortFaults(faults)
	chance := float64(m.forfeits()) / float64(m.matches())
	judgement := Judgement{Status: Rated, ForfeitChance: chance, Faults: faults}
	switch {
	case m.side == beyond:
		what := fmt.Sprintf("It forfeited %s of %s", text.Count(m.forfeits()), text.Plural(m.matches(), "match"))
		judgement = disqualified(what+overLimit, chance, faults)
	case m.precise():
		lead := m.duel.Strength(z).Lead
		judgement.Strength = m.strength(lead)
		judgement.Mistakes = m.mistakes.Mistakes(m.optimalLead-lead.Mid, m.bot)
	default:
		judgement.Status = Waiting
		judgement.Reason = fmt.Sprintf("Under these rules a mark to within %g would take over %s. It needs a wider precision.",
			m.Scale.WithDefaults().Precision, text.Plural(mostMatches, "match"))
	}
	judgement.Why = why
	judgement.Matches = m.matches()
	judgement.Seed = m.Seed
	return judgement, ctx.Err()
}
