package answers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

// ThoroughProbes is a number of probes for a result that is to be called exact.
const ThoroughProbes = 1 << 16

// SurveyOptions say how much a survey may cost.
type SurveyOptions struct {
	// MaxTime is the most that the bot may need for all the views, or 0 for no limit.
	MaxTime time.Duration
	// Probes is how many views are asked beyond one for each position. The default is a tournament's.
	Probes int
	// NoCache keeps the survey from reading and writing the cache.
	NoCache bool
	// Notice, if set, is told of a long wait.
	Notice func(text string)
}

// TooSlow is the error of a survey that would take longer than it may.
type TooSlow struct{ Needed, Allowed time.Duration }

func (e *TooSlow) Error() string {
	return fmt.Sprintf("asking it about every position would take about %v, and --max-time is %v", e.Needed.Round(min(time.Second, e.Allowed)), e.Allowed)
}

// A Failure is the error of a survey in which the bot failed to answer a view.
type Failure struct {
	Fault process.ViewFault
	// Detail is that of [process.Batch.Detail].
	Detail string
	View   view.View
}

func (e *Failure) Error() string { return fmt.Sprintf("it failed (%s): %s", e.Fault.Reason, e.Detail) }

// Survey gives a bot's whole table. Strikes are the copy's to count. The error is
// a *Dependent, a *TooSlow, a *Failure, or one of [host.Copy.Ask].
//
// With two players, a bot may also read its rival's rolls in Dice Poker, and the
// round and the lead in Pointy.
func Survey(ctx context.Context, c *host.Copy, o SurveyOptions) (*Table, error) {
	o.Probes = cmp.Or(o.Probes, usualProbes)
	if c.Bot.Builtin {
		t, err := openBuiltin(c.Bot)
		if err != nil {
			return nil, err
		}
		o.Probes = 0
		return t, (&survey{Asker: t.Through(c), SurveyOptions: o}).run(ctx)
	}
	other := position.WithRivalRolls
	if position.WithLead.Suits(c.Spec.Rules) {
		other = position.WithLead
	}
	t, err := firstThatFits(c.Bot, other, !o.NoCache, func(t *Table) error {
		return (&survey{Asker: t.Through(c), SurveyOptions: o}).run(ctx)
	})
	if err == nil {
		_ = t.Save() // a cache that cannot be written costs only time
	}
	return t, err
}

// A survey asks a bot many views, and gives up once they would take too long.
type survey struct {
	*Asker
	SurveyOptions
	left int // views
	told bool
}

// run probes first, so that a bot which depends on more is soon found out.
func (s *survey) run(ctx context.Context) error {
	t := s.table
	// Faults are met again, so that the error has all their detail.
	clear(t.faults)
	// Those that the cache counts are not asked again.
	s.random = newRandom(uint64(t.probes))
	for next, done := position.Number(0), 0; ; {
		probes := max(s.Probes-t.probes, 0)
		s.left = t.holds.Count() - t.known + probes
		if s.left == 0 {
			return nil
		}
		if err := s.checkPace(); err != nil {
			return err
		}
		// Batches grow while the bot keeps pace.
		size := min(done+1, largestBatch)
		views := []view.View(nil)
		probes = min(probes, size)
		if probes > 0 {
			views = s.drawProbes(nil, probes)
		} else {
			views, _ = s.takeMissing(&next, size)
		}
		if err := s.ask(ctx, views); err != nil {
			return err
		}
		done = done + len(views)
		t.probes = t.probes + probes
		t.changed = true
	}
}

func (s *survey) ask(ctx context.Context, views []view.View) error {
	s.pack(views)
	err := s.exchange(ctx, s.copy.Struck)
	// A fault that was pinned to its view says more than the strikes that followed it.
	if len(s.sent.Faults) > 0 && ctx.Err() == nil {
		f := s.sent.Faults[0]
		return &Failure{f, s.sent.Detail(f), views[f.View]}
	}
	if err != nil {
		return err
	}
	return s.learn(ctx)
}

// checkPace gives up on a bot that is too slow, and tells of a long wait.
func (s *survey) checkPace() error {
	t := s.table
	switch rest := t.timeFor(s.left); {
	case s.MaxTime == 0 || t.spent <= s.MaxTime/20:
		// A shorter sample would mistake a busy machine for a slow bot.
	case t.spent+rest > s.MaxTime:
		return &TooSlow{t.spent + rest, s.MaxTime}
	case !s.told && s.Notice != nil && rest > 2*time.Second:
		s.told = true
		s.Notice(fmt.Sprintf("asking %s about every position: about %v more", t.bot.Name, rest.Round(time.Second)))
	}
	return nil
}

// Positions is the number that have a hold.
func (t *Table) Positions() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.known
}

// keeps is what a bot keeps in the positions of one situation, in which holds that keep the same faces are one.
type keeps [hand.MaxRolls - 1][hand.Count]hand.Keep

func (t *Table) keepsIn(situation int) (k keeps) {
	for rolls := range k {
		for h := range uint8(hand.Count) {
			k[rolls][h] = hand.Kept[h][t.holds.Hold(position.In(situation, uint8(rolls+1), h))&hand.Stand]
		}
	}
	return k
}

// Policy gives the answers of a table from [Survey], for the solver.
func (t *Table) Policy() solver.Policy {
	plans := make([]int, t.holds.Situations())
	numbers := map[keeps]int{}
	for situation := range plans {
		k := t.keepsIn(situation)
		if _, ok := numbers[k]; !ok {
			numbers[k] = len(numbers)
		}
		plans[situation] = numbers[k]
	}
	return solver.Policy{
		Hold: func(v *view.View) uint8 { return t.holds.Hold(t.holds.Of(v)) },
		Plan: func(v *view.View) int { return plans[t.holds.Situation(v)] },
	}
}

// Fingerprint is the same for two tables from [Survey], under the same rules,
// if their bots keep the same faces in every position. It gives away no answer,
// but lets a guess at all of them be checked.
func (t *Table) Fingerprint() string {
	sum := sha256.New()
	fmt.Fprintln(sum, t.holds.Rules, t.holds.Kind)
	for situation := range t.holds.Situations() {
		var row []byte
		for _, byHand := range t.keepsIn(situation) {
			for _, keep := range byHand {
				row = append(row, byte(keep), byte(keep>>8))
			}
		}
		sum.Write(row)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
