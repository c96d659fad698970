package coach

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
)

// Advice ranks the holds of one position.
type Advice struct {
	Rules hand.Rules `json:"-"`
	Name  string     `json:"rules"`
	Position
	Whole
	Hand string `json:"hand"`
	// Exact is false with three players or more, where values are a heuristic's.
	Exact   bool    `json:"exact"`
	Measure Measure `json:"measure"`
	Holds   []Hold  `json:"holds"`
	Bot     *Choice `json:"bot,omitempty"`

	view view.View
}

// A Hold is one choice. Loss is how far its value falls short of the best.
type Hold struct {
	Keep  []int   `json:"keep"`
	Value float64 `json:"value"`
	Loss  float64 `json:"loss"`
}

// A Choice is what a bot makes of a position.
type Choice struct {
	Name string `json:"name"`
	Hold
	// Reason is a built-in's own, and Output is what the bot printed for this view.
	Reason string `json:"reason,omitempty"`
	Output string `json:"output"`
}

// Advise ranks every hold of a view, best first.
func Advise(rules hand.Rules, v view.View) Advice {
	solved := solver.For(rules)
	h := v.Own().Hand
	a := Advice{
		Rules: rules, Name: rules.String(), Position: positionOf(rules, &v), Whole: wholeOf(rules, &v),
		Hand: rules.Ranking().Category[h].String(), Exact: solved.Exact(), Measure: measureOf(rules), view: v,
	}
	holds := solved.Holds(&v)
	for _, hold := range holds {
		loss := holds[0].Worth - hold.Worth
		if loss <= solver.Tolerance {
			loss = 0
		}
		a.Holds = append(a.Holds, Hold{hand.Kept[h][hold.Hold].Faces(), hold.Worth, loss})
	}
	return a
}

// Ask adds a bot's choice.
func (a *Advice) Ask(ctx context.Context, bot *host.Bot) error {
	c := duel.Strict{Copy: bot.Borrow(nil)}
	defer c.Return()
	var batch process.Batch
	batch.Reset(a.Rules)
	batch.Add(&a.view)
	if err := c.Ask(ctx, &batch); err != nil {
		return reproduce.Fault(err, bot)
	}
	keep := hand.Kept[a.view.Own().Hand][batch.Holds[0]].Faces()
	a.Bot = &Choice{
		Name:   bot.Name,
		Hold:   a.Holds[slices.IndexFunc(a.Holds, func(h Hold) bool { return slices.Equal(h.Keep, keep) })],
		Reason: bots.Reason(bot.Policy(), sdkview.Expand(a.Rules, &a.view)),
		Output: c.Output(),
	}
	return nil
}
