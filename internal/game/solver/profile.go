package solver

import (
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
)

// A Profile is a policy that is ready to be evaluated against any number of others.
//
// For two seats it is a few vectors: where its turn ends in the first seat, and what it
// makes of each such ending in the second. A round between two profiles is then a few
// dot products. It is safe for concurrent use.
type Profile struct {
	rules  hand.Rules
	policy Policy
	sight  sight

	// Dice Poker for two.
	opening *opening
	replies pokerReplies

	// Pointy for two, worked out for the rounds and leads that come up.
	mu       sync.Mutex
	stages   map[stageKey]*stage
	openings map[Choices]*opening
	scorings map[limitedChoices]*scoring
}

// NewProfile works out a policy's vectors.
func NewProfile(rules hand.Rules, policy Policy) *Profile {
	p := &Profile{rules: rules, policy: policy, sight: sightOf(rules, policy.Reads)}
	switch {
	case rules.Players() != 2:
	case rules.HasPoints():
		p.stages = map[stageKey]*stage{}
		p.openings = map[Choices]*opening{}
		p.scorings = map[limitedChoices]*scoring{}
	default:
		p.opening = newOpening(rules, Opening().Follow(policy))
		p.replies = p.replyInPoker()
	}
	return p
}

// A sight is how finely a policy in the second seat tells the first seat's endings apart.
// Endings that it takes for the same are a class.
type sight uint8

const (
	byHand sight = iota
	byHandAndRolls
	byPointsAndRolls
	sights
)

func sightOf(rules hand.Rules, reads position.Kind) sight {
	switch {
	case reads == position.WithLead:
		return byPointsAndRolls
	case reads == position.WithRivalRolls, rules.Has(hand.FewerRolls | hand.RollLimit):
		return byHandAndRolls
	}
	return byHand
}

func (s sight) classes() int {
	return [...]int{hand.Count, hand.MaxRolls * hand.Count, hand.MaxRolls * (hand.MaxPoints + 1)}[s]
}

func (s sight) classOf(ranking *hand.Ranking, end Ending) int {
	switch s {
	case byHandAndRolls:
		return int(end.Rolls-1)*hand.Count + int(end.Hand)
	case byPointsAndRolls:
		return int(end.Rolls-1)*(hand.MaxPoints+1) + int(ranking.Points[end.Hand])
	}
	return int(end.Hand)
}

// examples gives an ending of each class. That of a class which has none took no rolls.
func (s sight) examples(ranking *hand.Ranking) []Ending {
	examples := make([]Ending, s.classes())
	for rolls := uint8(1); rolls <= hand.MaxRolls; rolls++ {
		for h := range uint8(hand.Count) {
			end := Ending{Hand: h, Rolls: rolls}
			examples[s.classOf(ranking, end)] = end
		}
	}
	return examples
}

// An opening is how a turn in the first seat goes.
type opening struct {
	ends  [sights][]float64 // the chance of each class, for a rival of each sight
	fails float64
}

func newOpening(rules hand.Rules, course *Course) *opening {
	o := &opening{fails: course.Fails}
	ranking := rules.Ranking()
	for s := range sights {
		o.ends[s] = make([]float64, s.classes())
		for end, chance := range course.Endings {
			o.ends[s][s.classOf(ranking, end)] += chance
		}
	}
	return o
}

// limitedChoices decide how a turn goes.
type limitedChoices struct {
	limit   int
	choices Choices
}

func (p *Profile) choose(t Turn) limitedChoices { return limitedChoices{t.Limit, p.policy.Choose(t)} }

// nilIfZero spares the work on a vector that adds nothing.
func nilIfZero(vector []float64) []float64 {
	if slices.Max(vector) == 0 {
		return nil
	}
	return vector
}
