package coach

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/host"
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
	Whole
	// Command is the advise command that shows the bot making it.
	Command string `json:"command"`
}

// A standing is how a hand compares with the one to beat in a round of Dice Poker.
type standing uint8

const (
	unopposed standing = iota
	behind
	level
	ahead
)

// A wrongHold is a wrong hold, less the details of the rival's hand and the score.
type wrongHold struct {
	standing    standing
	last        bool // seat
	rolls, hand uint8
	keep, best  hand.Keep
}

// A kindTotal sums up the occurrences of one kind.
type kindTotal struct {
	kind            string
	frequency, cost float64

	example     view.View
	wrongHold   wrongHold
	loss, worst float64 // the example's loss, and that times its weight
}

// A mistakeLog collects a bot's mistakes by kind.
type mistakeLog struct {
	rules  hand.Rules
	solver *solver.Solver

	byHold map[wrongHold]*kindTotal
	byKind map[string]*kindTotal
	totals []*kindTotal
}

func newMistakeLog(rules hand.Rules) *mistakeLog {
	return &mistakeLog{
		rules: rules, solver: solver.For(rules),
		byHold: map[wrongHold]*kindTotal{}, byKind: map[string]*kindTotal{},
	}
}

// ExactMistakes gives those of a bot whose answers are known, by how often they come up against optimal.
func ExactMistakes(bot *host.Bot, own, optimal *solver.Profile) []Mistake {
	rules := bot.Spec.Rules
	log := newMistakeLog(rules)
	duel.Walk(rules, own, optimal, log.visit)
	return log.mistakes(-duel.Exact(rules, own, optimal).Lead.Mid, bot)
}

// visit notes the mistakes in a turn of an evaluation. A failure to answer is not among them.
func (l *mistakeLog) visit(turn solver.Turn, course *solver.Course, share float64) {
	if share < rare {
		return
	}
	for rolls := 1; rolls < turn.Limit; rolls++ {
		for h, chance := range &course.Asked[rolls] {
			hold := course.Holds[rolls][h]
			if chance > 0 && hold != solver.Fail {
				l.note(turn.At(rolls, uint8(h)), hold, share*chance)
			}
		}
	}
}

// note records a hold that comes up with some weight, if it is a mistake.
func (l *mistakeLog) note(v *view.View, hold uint8, weight float64) {
	own := v.Own()
	best := l.solver.Best(v)
	s := wrongHold{rolls: own.Rolls, hand: own.Hand, keep: hand.Kept[own.Hand][hold], best: hand.Kept[own.Hand][best]}
	if s.keep == s.best {
		return
	}
	loss := l.solver.Worth(v, best) - l.solver.Worth(v, hold)
	if loss < slight {
		return
	}
	if rival, ok := v.ToBeat(l.rules.Ranking()); ok && l.rules.HasHandToBeat() {
		strength := &l.rules.Ranking().Strength
		s.last = int(v.Seat) == l.rules.Players()-1
		s.standing = standing(int(level) + cmp.Compare(strength[own.Rolls][own.Hand], strength[rival.Rolls][rival.Hand]))
	}
	e := l.totalFor(s)
	e.frequency += weight
	e.cost += weight * loss
	if weight*loss > e.worst {
		e.example = *v
		e.wrongHold = s
		e.loss = loss
		e.worst = weight * loss
	}
}

func (l *mistakeLog) totalFor(s wrongHold) *kindTotal {
	if e := l.byHold[s]; e != nil {
		return e
	}
	kind := s.kind(l.rules)
	if l.byKind[kind] == nil {
		l.byKind[kind] = &kindTotal{kind: kind}
		l.totals = append(l.totals, l.byKind[kind])
	}
	l.byHold[s] = l.byKind[kind]
	return l.byKind[kind]
}

// scale multiplies every weight so far.
func (l *mistakeLog) scale(by float64) {
	for _, e := range l.totals {
		e.frequency *= by
		e.cost *= by
	}
}

// mistakes ranks the kinds, and shares out among them a gap to perfect play.
func (l *mistakeLog) mistakes(gap float64, bot *host.Bot) []Mistake {
	slices.SortStableFunc(l.totals, func(a, b *kindTotal) int { return cmp.Compare(b.cost, a.cost) })
	var total float64
	for _, e := range l.totals {
		total += e.cost
	}
	mistakes := make([]Mistake, len(l.totals))
	for i, e := range l.totals {
		l.fillSeats(&e.example)
		m := Mistake{
			Kind: e.kind, Frequency: e.frequency, MeanLoss: e.cost / e.frequency, Share: e.cost / total,
			Position: positionOf(l.rules, &e.example), Keep: e.wrongHold.keep.Faces(), Best: e.wrongHold.best.Faces(), Loss: e.loss,
			Whole:   wholeOf(l.rules, &e.example),
			Command: questionOf(l.rules, &e.example).command(l.rules) + reproduce.BotFlags(bot),
		}
		part := new(m.Share * max(gap, 0))
		if l.rules.Players() == 1 {
			m.Points = part
		} else {
			m.Elo = part
		}
		mistakes[i] = m
	}
	return mistakes
}

// fillSeats gives dice to the earlier seats that an evaluation leaves out, since they did not hold the best hand.
func (l *mistakeLog) fillSeats(v *view.View) {
	for i := range v.Seats[:v.Seat] {
		if seat := &v.Seats[i]; seat.Rolls == 0 {
			seat.Hand = l.rules.Ranking().Weakest()
			seat.Rolls = v.Own().Rolls + v.RollsLeft
		}
	}
}
