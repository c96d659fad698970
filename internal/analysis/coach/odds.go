package coach

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Ways is the number of ways in which five dice can fall.
const Ways = 6 * 6 * 6 * 6 * 6

// A turn is asked whole with new seeds: steadyPasses times to see whether they
// matter, and mostPasses times if they do. After two, passTime of the bot's own time ends it sooner.
const (
	steadyPasses = 32
	mostPasses   = 1000
	passTime     = 3 * time.Second
)

// Odds say how one roll falls, and where a bot ends the first turn of a match.
type Odds struct {
	Bot   string `json:"bot"`
	Rules string `json:"rules"`
	// Exact is false if the bot's holds vary by chance. Final is then the mean
	// over so many Seeds for each position.
	Exact bool `json:"exact"`
	Seeds int  `json:"seeds,omitempty"`

	OneRollWays map[string]int     `json:"one_roll_ways"`
	Final       map[string]float64 `json:"final"`
	// Hands has the same figures as a list, the best hand first.
	Hands []HandOdds `json:"hands"`

	// In Pointy, the turn's mean points, and the most that any policy makes of it.
	MeanPoints     *float64 `json:"mean_points,omitempty"`
	BestMeanPoints *float64 `json:"best_mean_points,omitempty"`

	Players          int        `json:"-"`
	PerfectFirstSeat *FirstSeat `json:"perfect_first_seat,omitempty"`
}

// HandOdds are the odds of one category.
type HandOdds struct {
	Hand    string  `json:"hand"`
	Points  *int    `json:"points,omitempty"`
	Ways    int     `json:"one_roll_ways"`
	OneRoll float64 `json:"one_roll"`
	Final   float64 `json:"final"`
}

// FirstSeat has the first seat's chances between two perfect players. Round,
// with draws replayed, is only for Dice Poker.
type FirstSeat struct {
	Round *float64 `json:"round,omitempty"`
	Match float64  `json:"match"`
}

// OddsOf gives the odds of a bot, and of its rules.
func OddsOf(ctx context.Context, bot *host.Bot) (Odds, error) {
	rules := bot.Spec.Rules
	o := Odds{
		Bot: bot.Name, Rules: rules.String(), Players: rules.Players(),
		OneRollWays: map[string]int{}, Final: map[string]float64{},
	}
	final, err := o.followOpening(ctx, bot)
	if err != nil {
		return Odds{}, reproduce.Fault(err, bot)
	}
	o.listHands(rules, final)

	if rules.HasPoints() {
		o.MeanPoints = new(0.0)
		o.BestMeanPoints = new(solver.MostPoints(rules))
		for _, h := range o.Hands {
			*o.MeanPoints += h.Final * float64(*h.Points)
		}
	}
	if rules.Players() == 2 {
		o.PerfectFirstSeat = &FirstSeat{Match: solver.For(rules).Start()}
		if rules.Aim() == hand.TakeRound {
			o.PerfectFirstSeat.Round = new(solver.For(rules).StartWorth())
		}
	}
	return o, nil
}

// followOpening gives the chance that the bot ends the first turn in each category.
func (o *Odds) followOpening(ctx context.Context, bot *host.Bot) (final [hand.CategoryCount]float64, err error) {
	c := duel.Strict{Copy: bot.Borrow(host.Allow(duel.StrictStrikes))}
	defer c.Return()
	rules := bot.Spec.Rules
	turn := solver.Opening()
	random := rand.New(rand.NewPCG(1, 2))
	var batch process.Batch
	var first solver.Course
	passes := 0
	varies := false
	var spent time.Duration
	for ; needsPass(passes, varies, spent); passes++ {
		batch.Reset(rules)
		for i := range (hand.MaxRolls - 1) * hand.Count {
			turn.View.Seed = position.NewSeed(random)
			batch.Add(turn.At(1+i/hand.Count, uint8(i%hand.Count)))
		}
		took, err := c.AskTimed(ctx, &batch)
		if err != nil {
			return final, err
		}
		spent += took
		course := turn.Follow(solver.PolicyOf(position.Usual, func(v *view.View) uint8 {
			return batch.Holds[int(v.Own().Rolls-1)*hand.Count+int(v.Own().Hand)]
		}))
		if passes == 0 {
			first = *course
		}
		varies = varies || course.Ends != first.Ends || course.Asked != first.Asked
		for end, chance := range course.Endings {
			final[rules.Ranking().Category[end.Hand]] += chance
		}
	}
	for c := range final {
		final[c] /= float64(passes)
	}
	o.Exact = !varies
	if varies {
		o.Seeds = passes
	}
	return final, nil
}

func needsPass(done int, varies bool, spent time.Duration) bool {
	switch {
	case done < 2:
		return true
	case spent >= passTime:
		return false
	case varies:
		return done < mostPasses
	}
	return done < steadyPasses
}

func (o *Odds) listHands(rules hand.Rules, final [hand.CategoryCount]float64) {
	var ways [hand.CategoryCount]int
	for _, h := range hand.Nothing.AppendRolls(nil) {
		ways[rules.Ranking().Category[h]]++
	}
	// A category that no dice make under these rules is a bust, which has no points.
	var points [hand.CategoryCount]int
	for h, c := range rules.Ranking().Category[:hand.Count] {
		points[c] = int(rules.Ranking().Points[h])
	}
	order := []hand.Category{}
	for c := range hand.CategoryCount {
		order = append(order, c)
	}
	slices.SortFunc(order, func(a, b hand.Category) int { return cmp.Or(cmp.Compare(points[b], points[a]), cmp.Compare(b, a)) })
	for _, c := range order {
		h := HandOdds{Hand: c.String(), Ways: ways[c], OneRoll: float64(ways[c]) / Ways, Final: final[c]}
		if rules.HasPoints() {
			h.Points = &points[c]
		}
		o.Hands = append(o.Hands, h)
		o.OneRollWays[h.Hand] = h.Ways
		o.Final[h.Hand] = h.Final
	}
}
