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
	if why == duel.WhySlow && m.duel.Sets >= leastSets {
		quick, err := j.quickInLongBatches(ctx)
		if quick || err != nil {
			return Judgement{}, false, err
		}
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

// The last word on a bot's pace is that of the quickest of a few long batches.
const (
	longBatch   = 512
	longBatches = 3
	// No stall of the machine explains longestStall, so a bot that has taken so long gets no further batch.
	longestStall = 10 * time.Second
	// mostStruckBatches are set aside. A bot that strikes with more hands cannot be asked every position anyway.
	mostStruckBatches = 32
)

// quickInLongBatches has the last word. The batches of matches are short, and on a very
// busy machine the wait for each can make any bot look slow. A batch with a strike
// tells nothing, so it is asked anew without the dice that struck.
func (j *judging) quickInLongBatches(ctx context.Context) (bool, error) {
	c := j.bot.Borrow(host.Allow(0))
	defer c.Return()
	next := process.ThrowawayViews(j.Rules)
	struck := map[uint8]bool{}
	var batch process.Batch
	var spent time.Duration
	for timed := 0; timed < longBatches && spent < longestStall && len(struck) <= mostStruckBatches; {
		batch.Reset(j.Rules)
		for batch.Len() < longBatch {
			if v := next(); !struck[v.Own().Hand] {
				batch.Add(v)
			}
		}
		if err := c.Start(ctx); err != nil {
			return false, err
		}
		took, err := c.AskTimed(ctx, &batch)
		switch {
		case len(batch.Strikes) > 0:
			v := batch.View(batch.Strikes[0].View)
			struck[v.Own().Hand] = true
		case err != nil:
			return false, err
		case took < longBatch*duel.SlowDecision:
			return true, nil
		default:
			timed++
			spent += took
		}
	}
	return false, nil
}
