// Package solver knows perfect play, and what any fixed policy achieves.
//
// It works by backward induction and rolls no dice. With one or two players it
// is exact under all rules. At larger tables it follows a heuristic: in Dice
// Poker the best chance in the round, taking later seats to play for the same;
// in Pointy the most points on average.
package solver

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A game sorts views into situations: all that matters to a turn but its own dice.
type game interface {
	situation(v *view.View) int
	goal(situation int) goal
	// toValue turns a worth into a value: base + scale × worth.
	toValue(v *view.View) (base, scale float64)
	// start is the first seat's worth and value before any roll.
	start() (worth, value float64)
}

// A Solver is the solution of one set of rules. It is safe for concurrent use.
type Solver struct {
	rules hand.Rules
	game  game
	tables
}

var (
	solved sync.Map // from hand.Rules to func() *Solver
	latest atomic.Pointer[Solver]
)

// For gives the solution of the rules, which it works out on first use.
func For(rules hand.Rules) *Solver {
	if s := latest.Load(); s != nil && s.rules == rules {
		return s
	}
	return lookUp(rules)
}

func lookUp(rules hand.Rules) *Solver {
	once, ok := solved.Load(rules)
	if !ok {
		once, _ = solved.LoadOrStore(rules, sync.OnceValue(func() *Solver { return solve(rules) }))
	}
	s := once.(func() *Solver)()
	latest.Store(s)
	return s
}

func solve(rules hand.Rules) *Solver {
	s := &Solver{rules: rules}
	switch {
	case rules.Aim() == hand.WinMatch:
		s.game = newPointyForTwo(rules, &s.tables)
	case rules.Aim() == hand.MostPoints:
		s.game = newSolitaire(rules, &s.tables)
	case rules.Players() == 2:
		s.game = newPokerForTwo(rules, &s.tables)
	default:
		s.game = newPokerForMany(rules, &s.tables)
	}
	s.distinct = nil
	return s
}

// Exact reports whether play is perfect: with two players, or in solitaire.
// Otherwise every figure is the heuristic's own, and no chance to win the match.
func (s *Solver) Exact() bool { return s.rules.Players() <= 2 }

// Best gives the best hold. Of holds within [Tolerance] of the best it is the
// one with the most dice, then the lowest faces.
func (s *Solver) Best(v *view.View) uint8 {
	return s.choicesIn(s.game.situation(v))[rowOf(v)][v.Own().Hand]
}

// A Hold is one choice in a position.
type Hold struct {
	Hold uint8
	// Worth is what perfect play makes of the hold. In Dice Poker it is the
	// chance to take the round, draws replayed; in two-player Pointy, to win
	// the match; in other games of Pointy it is the turn's mean points.
	Worth float64
}

// Holds ranks the distinct holds of a position. The first is [Solver.Best].
func (s *Solver) Holds(v *view.View) []Hold {
	h := v.Own().Hand
	w := &s.worthsIn(s.game.situation(v))[rowOf(v)]
	var holds []Hold
	for _, hold := range keepLinks().preferred[h] {
		holds = append(holds, Hold{hold, w[hand.Kept[h][hold]]})
	}
	// Being within Tolerance is not transitive, so no sort can do this.
	for i := range holds {
		rest := holds[i:]
		most := holds[i].Worth
		for _, hold := range rest {
			most = max(most, hold.Worth)
		}
		at := slices.IndexFunc(rest, func(hold Hold) bool { return hold.Worth >= most-Tolerance })
		best := rest[at]
		copy(rest[1:], rest[:at])
		rest[0] = best
	}
	return holds
}

// Worth gives one hold's [Hold.Worth].
func (s *Solver) Worth(v *view.View, hold uint8) float64 {
	return s.worthsIn(s.game.situation(v))[rowOf(v)][hand.Kept[v.Own().Hand][hold&hand.Stand]]
}

// Value is the mover's chance to win the match with perfect play from here, or
// in solitaire its mean final total.
func (s *Solver) Value(v *view.View) float64 {
	base, scale := s.game.toValue(v)
	return base + scale*s.Worth(v, s.Best(v))
}

// Loss is how much of [Solver.Value] a hold gives away. It is never negative.
func (s *Solver) Loss(v *view.View, hold uint8) float64 {
	situation := s.game.situation(v)
	left := rowOf(v)
	h := v.Own().Hand
	best := hand.Kept[h][s.choicesIn(situation)[left][h]&hand.Stand]
	kept := hand.Kept[h][hold&hand.Stand]
	if kept == best {
		return 0
	}
	w := &s.worthsIn(situation)[left]
	_, scale := s.game.toValue(v)
	return scale * max(w[best]-w[kept], 0)
}

// Start is the first seat's [Solver.Value] before any roll.
func (s *Solver) Start() float64 {
	_, value := s.game.start()
	return value
}

// StartWorth is the first seat's [Hold.Worth] before any roll.
func (s *Solver) StartWorth() float64 {
	worth, _ := s.game.start()
	return worth
}

// rowOf is a view's row in worths and choices.
func rowOf(v *view.View) int { return int(v.RollsLeft-1) & 1 }

// limitOf is the number of rolls that the view's turn may take in all.
func limitOf(rules hand.Rules, v *view.View) int {
	if rules.Has(hand.RollLimit) && v.RollsLeft == 1 && v.Own().Rolls == 1 {
		return 2
	}
	return hand.MaxRolls
}

// limitAfter is the number of rolls allowed to those who follow the round's first turn.
func limitAfter(rules hand.Rules, firstRolls int) int {
	if rules.Has(hand.RollLimit) {
		return firstRolls
	}
	return hand.MaxRolls
}

// limits lists the numbers of rolls that a turn can be allowed.
func limits(rules hand.Rules) []int {
	if rules.Has(hand.RollLimit) {
		return []int{1, 2, hand.MaxRolls}
	}
	return []int{hand.MaxRolls}
}

// strengths is one more than the greatest strength of a hand.
func strengths(ranking *hand.Ranking) int { return int(slices.Max(ranking.Strength[1][:])) + 1 }
