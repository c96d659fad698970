package answers

import (
	"context"
	"sync"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// A builtin is a built-in bot, as a function in this process.
type builtin sdk.Bot

// OfBuiltin gives the table of a built-in that reads only the position, which is
// filled in this process. For any other bot it gives nil.
func OfBuiltin(bot *host.Bot) *Table {
	if !bot.Builtin {
		return nil
	}
	t, _ := openBuiltin(bot)
	return t
}

// openBuiltin gives a built-in's table, or a Dependent. What each reads is known,
// so it is neither probed nor sampled.
func openBuiltin(bot *host.Bot) (*Table, error) {
	rules := bot.Spec.Rules
	kind := position.Usual
	switch {
	case bot.Policy() == "random":
		return nil, &Dependent{Why: "its answers vary with the seed, from which it tosses its coins"}
	case bot.Policy() == "optimal" && rules.Aim() == hand.WinMatch && rules.Rounds() > 1:
		kind = position.WithLead
		if !kind.Suits(rules) {
			return nil, &Dependent{Why: "its answers vary with the round and the score, which make too many positions in so long a match"}
		}
	}
	play, _ := bots.Named(bot.Policy())
	t := newTable(bot, kind, nil)
	t.builtin = builtin(play)
	return t, nil
}

// surveyedBuiltins has the whole *position.Holds of each builtinKey, since a contest needs them for every judgement.
var surveyedBuiltins sync.Map

type builtinKey struct {
	policy string
	rules  hand.Rules
}

func surveyBuiltin(ctx context.Context, c *host.Copy) (*Table, error) {
	t, err := openBuiltin(c.Bot)
	if err != nil {
		return nil, err
	}
	key := builtinKey{c.Bot.Policy(), c.Spec.Rules}
	if whole, ok := surveyedBuiltins.Load(key); ok {
		t.holds = whole.(*position.Holds)
		t.known = t.holds.Count()
		return t, nil
	}
	q := &inquiry{Asker: t.Through(c)}
	if err := q.fill(ctx); err != nil {
		return nil, err
	}
	surveyedBuiltins.Store(key, t.holds)
	return t, nil
}

// ReferenceHolds gives reference's hold of each hand. It heeds nothing else.
func ReferenceHolds(rules hand.Rules) (holds [hand.Count]uint8) {
	shown := sdkview.Expand(rules, &view.View{})
	for h := range holds {
		shown.Dice = hand.Faces[h]
		hold := bots.Reference(shown)
		holds[h] = hand.Mask((*[5]bool)(&hold))
	}
	return holds
}

func (b builtin) answer(rules hand.Rules, batch *process.Batch) {
	shown := sdkview.Expand(rules, &view.View{})
	batch.Holds = batch.Holds[:0]
	for i := range batch.Len() {
		v := batch.View(i)
		sdkview.Refill(&shown, &v)
		hold := b(shown)
		batch.Holds = append(batch.Holds, hand.Mask((*[5]bool)(&hold)))
	}
}
