package coach

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/host"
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
	Hand string `json:"hand"`
	// Exact is false with three players or more, where values are a heuristic's.
	Exact   bool    `json:"exact"`
	Measure Measure `json:"measure"`
	Holds   []Hold  `json:"holds"`
	Bot     *Choice `json:"bot,omitempty"`

	view *view.View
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
	// Reason is a built-in's own, and Output is what the bot printed.
	Reason string `json:"reason,omitempty"`
	Output string `json:"output"`
}

// Advise ranks every hold of a position, best first.
func Advise(rules hand.Rules, p Position) (Advice, error) {
	v, err := p.view(rules)
	if err != nil {
		return Advice{}, err
	}
	solved, h := solver.For(rules), v.Own().Hand
	a := Advice{
		Rules: rules, Name: rules.String(), Position: p, Hand: rules.Ranking().Category[h].String(),
		Exact: solved.Exact(), Measure: measureOf(rules), view: v,
	}
	holds := solved.Holds(v)
	for _, hold := range holds {
		loss := holds[0].Worth - hold.Worth
		if loss <= solver.Tolerance {
			loss = 0
		}
		a.Holds = append(a.Holds, Hold{hand.Kept[h][hold.Hold].Faces(), hold.Worth, loss})
	}
	return a, nil
}

// Ask adds the choice of the bot that an argument names.
func (a *Advice) Ask(ctx context.Context, h *host.Host, arg string) error {
	p, err := startBot(ctx, h, arg, a.Rules)
	if err != nil {
		return err
	}
	defer p.bot.Return()
	p.arg = "" // the user has just typed that command
	holds, err := p.ask(ctx, *a.view)
	if p.bot.End(); err != nil {
		return err
	}
	keep := hand.Kept[a.view.Own().Hand][holds[0]].Faces()
	a.Bot = &Choice{
		Name:   p.name,
		Hold:   a.Holds[slices.IndexFunc(a.Holds, func(h Hold) bool { return slices.Equal(h.Keep, keep) })],
		Reason: bots.Reason(p.name, sdkview.Expand(a.Rules, a.view)),
		Output: p.bot.Output(),
	}
	return nil
}
