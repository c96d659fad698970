package mark

import (
	"math"
	"sync"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A yardstick is the two ends of every scale under some rules: reference and optimal.
type yardstick struct {
	rules hand.Rules
	// The profiles are nil where the solver cannot evaluate the rules.
	reference, optimal *solver.Profile
	// These are as in [Strength].
	referenceScore, optimalLead float64
}

var yardsticks sync.Map // from hand.Rules to func() *yardstick

// yardstickOf works one out on first use.
func yardstickOf(rules hand.Rules) *yardstick {
	build := sync.OnceValue(func() *yardstick { return newYardstick(rules) })
	once, _ := yardsticks.LoadOrStore(rules, build)
	return once.(func() *yardstick)()
}

func newYardstick(rules hand.Rules) *yardstick {
	y := &yardstick{rules: rules, referenceScore: 1 / float64(rules.Players())}
	if !solver.CanEvaluate(rules) {
		y.optimalLead = measureOptimal(rules)
		return y
	}
	y.reference = solver.NewProfile(rules, solver.PolicyOf(position.Usual, referencePlayer(rules)))
	y.optimal = solver.NewProfile(rules, solver.For(rules).Policy())
	y.optimalLead = duel.Exact(rules, y.optimal, y.reference).Lead.Mid
	if rules.Players() == 1 {
		y.referenceScore = solver.Alone(y.reference).Points
	}
	return y
}

// strength places a lead over reference between the two ends.
func (y *yardstick) strength(lead duel.Interval) *Strength {
	s := &Strength{
		Solitaire: y.rules.Players() == 1,
		Lead:      Interval(lead), OptimalLead: y.optimalLead,
		Score: y.scoreAt(lead.Mid), ReferenceScore: y.referenceScore,
	}
	s.Share = s.Lead.through(y.shareAt)
	s.OfReference = s.Lead.through(func(lead float64) float64 { return y.scoreAt(lead) / y.referenceScore })
	return s
}

// shareAt takes a share within rounding error of optimal's for that.
func (y *yardstick) shareAt(lead float64) float64 {
	share := lead / y.optimalLead
	if math.Abs(share-1) < 1e-9 {
		return 1
	}
	return share
}

func (y *yardstick) scoreAt(lead float64) float64 {
	if y.rules.Players() == 1 {
		return max(y.referenceScore+lead, 0)
	}
	if lead <= -duel.EloBound {
		return 0
	}
	odds := math.Pow(10, lead/400)
	return odds / (odds + float64(y.rules.Players()-1))
}

// A player is a way to play, in this process. It gives a move.
type player func(*view.View) uint8

func referencePlayer(rules hand.Rules) player {
	holds := answers.ReferenceHolds(rules)
	return func(v *view.View) uint8 { return holds[v.Own().Hand] }
}

// measureOptimal estimates optimal's lead where that cannot be computed. The dice are
// fixed, so every machine has the same scale.
func measureOptimal(rules hand.Rules) float64 {
	const (
		step      = 1 << 10 // sets
		precision = 0.02    // of the lead
		mostSets  = 1 << 18
	)
	t := newLocalDuel(rules, "yardstick", solver.For(rules).Best)
	for {
		t.playTo(t.Sets + step)
		lead := Interval(t.Strength(elo.Z).Lead)
		if lead.reach() <= precision*lead.Mid || t.Sets >= mostSets {
			return lead.Mid
		}
	}
}

// A localDuel plays a function against reference, with two seats or more.
type localDuel struct {
	*duel.Evidence
	own, reference player

	referee *match.Referee
	dice    *match.Dice
	judge   duel.Judge
	moves   []byte
}

func newLocalDuel(rules hand.Rules, seed string, own player) *localDuel {
	return &localDuel{
		Evidence: duel.NewEvidence(rules), own: own, reference: referencePlayer(rules),
		referee: match.NewReferee(rules), dice: match.NewDice(seed, rules, nil), judge: duel.NewJudge(rules),
	}
}

func (d *localDuel) playTo(sets int64) {
	for d.Sets < sets {
		var set duel.Set
		for seat := range uint8(d.referee.Rules.Players()) {
			set[seat] = d.playIn(seat)
		}
		d.Add(&set)
	}
}

// playIn plays the match of the next set in which the function has a seat.
func (d *localDuel) playIn(seat uint8) duel.Result {
	d.moves = d.moves[:0]
	s := d.referee.Start()
	for !s.Over() {
		if !s.Asking() {
			d.referee.Begin(&s, d.dice.Draw(d.Sets, s.Round, s.Seat))
			continue
		}
		mover := d.reference
		if s.Seat == seat {
			mover = d.own
		}
		move := mover(&s.View)
		d.moves = append(d.moves, move)
		d.referee.Move(&s, move)
	}
	return d.judge.Result(duel.Match{Dice: d.dice, Set: d.Sets, Moves: d.moves, Seat: seat})
}
