package mark

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/pace"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// measureWhileSlow is measure, but gives up as soon as the bot proves quick enough to be
// asked every position. Many bots are slow only until they have filled their own tables.
func (j *judging) measureWhileSlow(ctx context.Context) (_ Judgement, over bool, _ error) {
	m, err := j.newMeasurement(ctx)
	if err != nil {
		return Judgement{}, false, err
	}
	var why string
	for !m.over() {
		before := j.bot.Pace()
		if err := m.step(ctx); err != nil {
			return Judgement{}, false, err
		}
		switch {
		case m.side == beyond && m.forfeits() == m.matches():
			why = "it forfeits every match"
		case m.side != within && m.failsSlowly(): // the verdict may well come sooner from matches
			why = "it runs out of time or memory too often to be asked every position"
		case j.quickSince(before):
			return Judgement{}, false, nil
		default:
			why = duel.WhySlow
		}
	}
	if why == duel.WhySlow && m.duel.Sets >= leastSets && j.quickInOneBatch(ctx) {
		return Judgement{}, false, nil
	}
	judgement, err := m.judgement(ctx, why)
	return judgement, true, err
}

// quickSince reports whether the bot has made decisions since its pace was read, and made them quickly.
func (j *judging) quickSince(before pace.Meter) bool {
	now := j.bot.Pace()
	decisions := time.Duration(now.Count - before.Count)
	return now.Spent-before.Spent < decisions*duel.SlowDecision
}

// quickInOneBatch has the last word. The batches of matches are short, and on a very
// busy machine the wait for each can make any bot look slow.
func (j *judging) quickInOneBatch(ctx context.Context) bool {
	const views = 512
	var batch process.Batch
	batch.Reset(j.Rules)
	next := process.ThrowawayViews(j.Rules)
	for range views {
		batch.Add(next())
	}
	c := j.bot.Borrow(host.Allow(0))
	defer c.Return()
	before := j.bot.Pace()
	return c.Start(ctx) == nil && c.Ask(ctx, &batch) == nil && j.quickSince(before)
}
