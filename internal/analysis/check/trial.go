package check

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A slow bot is asked less, so that a check takes under a minute of its own time.
const (
	everyHandTime = 15 * time.Second
	pairingTime   = 2 * time.Second
	repeatTime    = 2 * time.Second
	matchTime     = 5 * time.Second

	batchTime    = 100 * time.Millisecond
	largestBatch = 1024
	matches      = 8
)

// A trial is the check of one bot.
type trial struct {
	entrant manifest.Manifest
	rules   hand.Rules
	bot     *host.Copy
	batch   process.Batch
	result  Result

	first  []answer // to position.EveryHand
	struck bool     // a fault has cost the bot its process, and more would be slow to find
}

type answer struct {
	view view.View
	hold uint8
}

// reportOf gives the place of a reason among the faults, or -1.
func (t *trial) reportOf(reason string) int {
	return slices.IndexFunc(t.result.Faults, func(known FaultReport) bool { return known.Reason == reason })
}

func (t *trial) fail(f FaultReport) {
	i := t.reportOf(f.Reason)
	if i < 0 {
		i = len(t.result.Faults)
		t.result.Faults = append(t.result.Faults, f)
	}
	t.result.Faults[i].Count++
}

func (t *trial) warn(detail, fix string) {
	t.result.Warnings = append(t.result.Warnings, Warning{detail, fix})
}

// ask puts views to the bot as one batch, and records its faults. Unless the bot
// is struck, the answers are then in the batch. The time leaves out waits for a core, as a tournament's clock does.
func (t *trial) ask(ctx context.Context, views ...view.View) (took time.Duration, err error) {
	t.batch.Reset(t.rules)
	for i := range views {
		t.batch.Add(&views[i])
	}
	took, err = t.bot.AskTimed(ctx, &t.batch)
	if out, ok := errors.AsType[*process.Disqualified](err); ok {
		t.struck = true
		t.fail(FaultReport{Reason: out.Reason, Detail: out.Detail, Fix: t.fix(out.Reason, out.Detail)})
		return took, nil
	}
	if err != nil {
		return took, err
	}
	t.struck = len(t.batch.Strikes) > 0
	for _, f := range t.batch.Faults {
		detail := t.batch.Detail(f)
		t.fail(FaultReport{Reason: f.Reason, Detail: detail, Fix: t.fix(f.Reason, detail), View: t.batch.Line(f.View)})
	}
	if !t.struck {
		return took, nil
	}
	f := t.batch.Strikes[len(t.batch.Strikes)-1]
	if t.reportOf(f.Reason) < 0 {
		detail := t.batch.Detail(f)
		t.fail(FaultReport{Reason: f.Reason, Detail: detail, Fix: fixUnrepeated + t.fix(f.Reason, detail)})
	}
	return took, nil
}

// askAll asks for views until they or the time run out, and reports which. Its
// batches start at one view, so a bot that always hangs is found at the cost of one.
func (t *trial) askAll(ctx context.Context, views iter.Seq[view.View], allowed time.Duration, answered func(answer)) (spent time.Duration, all bool, err error) {
	var pending []view.View
	size := 1
	flush := func() {
		var took time.Duration
		took, err = t.ask(ctx, pending...)
		if err == nil && !t.struck {
			for i, hold := range t.batch.Holds {
				answered(answer{pending[i], hold})
			}
			spent += took
		}
		pending = pending[:0]
		if took < batchTime {
			size = min(2*size, largestBatch)
		}
	}
	for v := range views {
		if err != nil || t.struck || spent > allowed {
			return spent, false, err
		}
		pending = append(pending, v)
		if len(pending) == size {
			flush()
		}
	}
	if len(pending) > 0 {
		flush()
	}
	return spent, !t.struck, err
}

// start asks one view alone, as the last match of a chunk does. A bot that does
// not flush can hide in a batch, but not here.
func (t *trial) start(ctx context.Context) error {
	pair, _ := hand.Of(&[5]int{2, 3, 4, 5, 5})
	v := view.View{Seed: 1, Round: 1, RollsLeft: 2}
	v.Seats[0] = view.Seat{Hand: pair, Rolls: 1}
	took, err := t.ask(ctx, v)
	if err != nil || t.struck {
		return err
	}
	t.result.StartSeconds = took.Seconds()
	t.result.Positions = 1
	// A wrong answer is counted with the others, in the next step.
	if len(t.result.Faults) > 0 {
		return t.askPositions(ctx)
	}
	if limit := t.bot.Spec.Limits.StartTime; took > limit/2 {
		t.warn(fmt.Sprintf("It took %v of the %v allowed to give its first answer.", took.Round(time.Millisecond), limit),
			"A slower machine may disqualify it. Do less before the first answer, or raise --start-time.")
	}
	return nil
}

func (t *trial) askPositions(ctx context.Context) error {
	spent, all, err := t.askAll(ctx, position.EveryHand(t.rules), everyHandTime, func(a answer) { t.first = append(t.first, a) })
	t.result.Positions += len(t.first)
	t.result.EveryHand = all
	switch {
	case err != nil || len(t.result.Faults) > 0:
	case all:
		var more time.Duration
		more, _, err = t.askAll(ctx, position.EveryPairing(t.rules), pairingTime, func(answer) { t.result.Positions++ })
		spent += more
	default:
		t.warn(fmt.Sprintf("It is too slow to be asked every hand: %v went on the first %d of %d positions.",
			spent.Round(time.Second), len(t.first), position.HandCount(t.rules)),
			"A fault may hide in the rest. Keep what it works out in a table, so that it is worked out once.")
	}
	t.result.MeanSeconds = spent.Seconds() / float64(max(t.result.Positions-1, 1))
	return err
}

// askAgain asks a new process the first views in the opposite order, which shows
// up unseeded randomness and memory of earlier views alike.
func (t *trial) askAgain(ctx context.Context) error {
	t.bot.End()
	slices.Reverse(t.first)
	if _, err := t.ask(ctx, t.first[0].view); err != nil || t.struck { // starting is not part of the time
		return err
	}
	views := func(yield func(view.View) bool) {
		for _, a := range t.first {
			if !yield(a.view) {
				return
			}
		}
	}
	next := 0
	same := true
	_, _, err := t.askAll(ctx, views, repeatTime, func(again answer) {
		kept := &hand.Kept[again.view.Own().Hand]
		before := t.first[next].hold
		if same && again.hold != process.Failed && kept[again.hold] != kept[before] {
			same = false
			t.warn(fmt.Sprintf("The same view got two answers: from %v it kept %v, then %v.",
				sdkview.Expand(t.rules, &again.view).Dice, kept[before].Faces(), kept[again.hold].Faces()), t.fixUnrepeatable())
		}
		next++
	})
	t.result.Repeatable = &same
	return err
}

// playMatches plays the bot in each seat in turn, with the reference in the others.
func (t *trial) playMatches(ctx context.Context) error {
	var spent, slowest time.Duration
	for n := range matches {
		m, err := referee.New(referee.Deal{Rules: sdk.Rules(t.rules), Seed: "check", Set: int64(n)})
		for err == nil && !m.Over() && spent < matchTime {
			view := m.View()
			if view.Seat != n%t.rules.Players() {
				err = m.Hold(bots.Reference(view))
				continue
			}
			var took time.Duration
			took, err = t.ask(ctx, sdkview.Compact(&view))
			if err != nil || len(t.result.Faults) > 0 {
				return err
			}
			spent += took
			slowest = max(slowest, took)
			err = m.Hold(hand.Unmask(t.batch.Holds[0]))
		}
		if err != nil {
			return err
		}
		if m.Over() {
			t.result.Matches++
		}
	}
	t.result.SlowestSeconds = slowest.Seconds()
	if limit := t.bot.Spec.Limits.MoveTime; slowest > limit/2 {
		t.warn(fmt.Sprintf("A decision took %v of the %v allowed.", slowest.Round(time.Millisecond), limit),
			"On a slower machine it may forfeit. Think less per decision, or raise --move-time.")
	}
	return nil
}
