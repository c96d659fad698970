package coach

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

const (
	// slight is a loss too small to call a mistake. A match that is as good as
	// decided is full of them.
	slight = 1e-9
	// rare is the share of turns below which a turn adds nothing to any figure shown.
	rare = 1e-12
)

// A Mistake is one kind of wrong hold.
type Mistake struct {
	// Kind says in words where it happens, what the bot holds and what is best.
	Kind string `json:"kind"`
	// Frequency is how often it happens in a turn, and MeanLoss what it gives away.
	Frequency float64 `json:"frequency"`
	MeanLoss  float64 `json:"mean_loss"`
	// Share is its part of frequency times loss over all kinds. Elo is that part
	// of the distance to optimal; in solitaire, Points is.
	Share  float64  `json:"share"`
	Elo    *float64 `json:"elo,omitempty"`
	Points *float64 `json:"points,omitempty"`

	// The other fields are its costliest example.
	Position
	Keep []int   `json:"keep"`
	Best []int   `json:"best"`
	Loss float64 `json:"loss"`
}

// A standing is how a hand compares with the rival's in a round of Dice Poker.
type standing uint8

const (
	unopposed standing = iota
	behind
	level
	ahead
)

// A slip is a wrong hold, less the details of the rival's hand and the score.
type slip struct {
	standing    standing
	rolls, hand uint8
	keep, best  hand.Keep
}

// An entry sums up the occurrences of one kind.
type entry struct {
	kind            string
	frequency, cost float64

	example     view.View
	slip        slip
	loss, worst float64 // the example's loss, and that times its weight
}

// A notebook collects a bot's mistakes by kind.
type notebook struct {
	rules  hand.Rules
	solver *solver.Solver
	turns  int // played, if the mistakes are from matches

	bySlip  map[slip]*entry
	byKind  map[string]*entry
	entries []*entry
}

func newNotebook(rules hand.Rules) *notebook {
	return &notebook{rules: rules, solver: solver.For(rules), bySlip: map[slip]*entry{}, byKind: map[string]*entry{}}
}

// visit notes the mistakes of a policy in one seat of an evaluation.
func (n *notebook) visit(seat uint8, policy solver.Policy) solver.Visit {
	var turn solver.Turn
	return func(t solver.Turn, course *solver.Course, share float64) {
		if turn = t; t.View.Seat != seat || share < rare {
			return
		}
		share /= float64(n.rules.Players())
		for rolls := 1; rolls < turn.Limit; rolls++ {
			for h, chance := range &course.Asked[rolls] {
				if chance > 0 {
					v := turn.At(rolls, uint8(h))
					n.note(v, policy.Hold(v), share*chance)
				}
			}
		}
	}
}

// note records a hold that comes up with some weight, if it is a mistake.
func (n *notebook) note(v *view.View, hold uint8, weight float64) {
	own, best := v.Own(), n.solver.Best(v)
	s := slip{rolls: own.Rolls, hand: own.Hand, keep: hand.Kept[own.Hand][hold], best: hand.Kept[own.Hand][best]}
	if s.keep == s.best {
		return
	}
	loss := n.solver.Worth(v, best) - n.solver.Worth(v, hold)
	if loss < slight {
		return
	}
	if strength := &n.rules.Ranking().Strength; v.Seat > 0 && !n.rules.Pointy() {
		rival := v.Seats[0]
		s.standing = standing(int(level) + cmp.Compare(strength[own.Rolls][own.Hand], strength[rival.Rolls][rival.Hand]))
	}
	e := n.entryFor(s)
	e.frequency += weight
	e.cost += weight * loss
	if weight*loss > e.worst {
		e.example, e.slip, e.loss, e.worst = *v, s, loss, weight*loss
	}
}

func (n *notebook) entryFor(s slip) *entry {
	if e := n.bySlip[s]; e != nil {
		return e
	}
	kind := s.kind(n.rules)
	if n.byKind[kind] == nil {
		n.byKind[kind] = &entry{kind: kind}
		n.entries = append(n.entries, n.byKind[kind])
	}
	n.bySlip[s] = n.byKind[kind]
	return n.byKind[kind]
}

// scale multiplies every weight so far.
func (n *notebook) scale(by float64) {
	for _, e := range n.entries {
		e.frequency, e.cost = by*e.frequency, by*e.cost
	}
}

// mistakes ranks the kinds, and shares out among them a gap to perfect play.
func (n *notebook) mistakes(gap float64) []Mistake {
	slices.SortStableFunc(n.entries, func(a, b *entry) int { return cmp.Compare(b.cost, a.cost) })
	var total float64
	for _, e := range n.entries {
		total += e.cost
	}
	mistakes := make([]Mistake, len(n.entries))
	for i, e := range n.entries {
		m := Mistake{
			Kind: e.kind, Frequency: e.frequency, MeanLoss: e.cost / e.frequency, Share: e.cost / total,
			Position: positionOf(n.rules, &e.example), Keep: e.slip.keep.Faces(), Best: e.slip.best.Faces(), Loss: e.loss,
		}
		if part := new(m.Share * max(gap, 0)); n.rules.Players() == 1 {
			m.Points = part
		} else {
			m.Elo = part
		}
		mistakes[i] = m
	}
	return mistakes
}
