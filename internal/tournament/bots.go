package tournament

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/sdk"
)

// A built-in bot is the running program, started again under another name. That
// is caught here so that any program which holds tournaments can be one.
func init() {
	if len(os.Args) == 2 && os.Args[0] == source.BuiltinArg0 {
		if bot, ok := bots.Named(os.Args[1]); ok {
			sdk.Serve(bot)
		}
		os.Exit(1)
	}
}

// Open makes the bot that an argument names ready to start.
func (h *Host) Open(ctx context.Context, arg string, rules hand.Rules) (source.Entrant, *process.Spec, error) {
	e, err := source.Resolve(arg)
	if err != nil {
		return e, nil, err
	}
	spec, err := h.Prepare(ctx, e, rules)
	return e, spec, err
}

// Prepare builds an entrant. Its errors are those of [source.Entrant.Prepare].
func (h *Host) Prepare(ctx context.Context, e source.Entrant, rules hand.Rules) (*process.Spec, error) {
	program, err := e.Prepare(ctx, h.Notice)
	if err != nil {
		return nil, fmt.Errorf("%s cannot play: %w", e.Name, err)
	}
	return &process.Spec{Name: e.Name, Program: program, Rules: rules, Limits: h.Limits}, nil
}

// TimeDecision starts a bot and estimates how long it takes to decide, on dice
// that belong to no match. Faults here count for nothing, but a bot that does
// not start gives a *process.Disqualified.
func TimeDecision(ctx context.Context, bot *process.Bot) (time.Duration, error) {
	const enough, most = 5 * time.Millisecond, 4096
	spec := bot.Spec
	views := throwawayViews(spec.Rules)
	var batch process.Batch
	each, warm := spec.Limits.MoveTime/100, false
	var slow retrial
	for count := 1; count <= most; {
		batch.Reset(spec.Rules)
		for range count {
			batch.Add(&views().View)
		}
		began := time.Now()
		err := bot.Ask(ctx, &batch)
		took := time.Since(began)
		spec.Strikes.Add(-int64(len(batch.Strikes)))
		var out *process.Disqualified
		switch {
		case errors.As(err, &out) && out.Reason != process.Start:
			bot.Forgive()
			return each, nil
		case err != nil:
			return 0, err
		case !spec.Started():
			continue // until it answers or is disqualified
		case len(batch.Strikes) > 0:
			bot.Forgive()
			return each, nil
		case !warm:
			warm = true // the first answer includes the bot's start
			continue
		}
		took = slow.add(took)
		if each = took / time.Duration(count); (took > enough || count == most) && !slow.sure() {
			continue
		} else if took > enough && count > 1 || took > 10*enough {
			break
		}
		slow = retrial{}
		count = max(count+3, min(32*count, int(2*enough/max(each, 1))))
		count = min(count, max(most, batch.Len()+1))
	}
	return each, nil
}

// TryStart starts a bot. One that has no handshake is asked for a decision that
// belongs to no match. Faults count for nothing, but a bot that does not start
// gives a *process.Disqualified.
func TryStart(ctx context.Context, bot *process.Bot) error {
	spec := bot.Spec
	defer spec.Strikes.Store(spec.Strikes.Load())
	defer bot.Forgive()
	var batch process.Batch
	batch.Reset(spec.Rules)
	batch.Add(&throwawayViews(spec.Rules)().View)
	err := bot.Start(ctx)
	for err == nil && !spec.Started() {
		err = bot.Ask(ctx, &batch)
	}
	if out, ok := errors.AsType[*process.Disqualified](err); ok && out.Reason != process.Start {
		return nil
	}
	return err
}

// A retrial is the timings of batches of one size. On a busy machine any one of
// them may be a stall, and a fast bot that is taken for slow would play its
// whole tournament in tiny chunks. So the least counts.
type retrial struct {
	tries        int
	least, total time.Duration
}

func (r *retrial) add(took time.Duration) (least time.Duration) {
	if r.tries++; r.tries == 1 || took < r.least {
		r.least = took
	}
	r.total += took
	return r.least
}

func (r *retrial) sure() bool { return r.tries >= 6 || r.tries >= 2 && r.total > time.Second/2 }

// throwawayViews gives a function that steps through matches in which nobody holds a die.
func throwawayViews(rules hand.Rules) func() *match.State {
	game, dice := match.NewReferee(rules), match.NewDice("", rules, nil)
	s, set := game.Start(), int64(0)
	return func() *match.State {
		if s.Asking() {
			game.Hold(&s, 0)
		}
		for !s.Asking() {
			if s.Over() {
				s, set = game.Start(), set+1
			}
			game.Begin(&s, dice.Draw(set, s.Round, s.Seat))
		}
		return &s
	}
}

// decisionsPerSet estimates how often all the bots of a table are asked in a set.
func decisionsPerSet(rules hand.Rules) float64 {
	players := float64(rules.Players())
	rounds := float64(rules.Rounds())
	if !rules.Pointy() {
		rounds = 1 + 0.9*players*float64(rules.Wins()-1)
	}
	return 1.8 * rounds * players * players
}

// ChunkSets is the most sets that a bot with this time for a decision should
// play in one go: about a second's work, and few enough matches for the
// processor's cache.
func ChunkSets(rules hand.Rules, decision time.Duration) int64 {
	const matches, decisions, work = 16384, 6e6, time.Second
	affordable := min(decisions, float64(work)/float64(max(decision, 1)))
	return max(1, min(matches/int64(rules.Players()), int64(affordable/decisionsPerSet(rules))))
}
