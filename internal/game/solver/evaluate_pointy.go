package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// negligible is a chance so small that all such together stay within rounding error.
const negligible = 1e-18

// A stageKey is a round of Pointy for two, and the first seat's lead before it.
// A policy may heed those, but not the scores that make up the lead.
type stageKey struct{ round, lead int }

// turn gives the first seat's.
func (k stageKey) turn() Turn {
	t := Turn{View: view.View{Round: uint16(k.round)}, Limit: hand.MaxRolls}
	t.View.Seats[0].Score = uint16(max(k.lead, 0))
	t.View.Seats[1].Score = uint16(max(-k.lead, 0))
	return t
}

// A stage is how a policy plays at one round and lead, in either seat.
type stage struct {
	opening *opening
	replies []reply // by the class of the first seat's ending
}

type reply struct {
	rivalPoints int
	*scoring    // nil for a class that has no ending
}

// A scoring has the chance of each number of points from a turn.
type scoring struct {
	points [hand.MaxPoints + 1]float64
	fails  float64
}

func scoringOf(rules hand.Rules, course *Course) *scoring {
	s := &scoring{fails: course.Fails}
	points := &rules.Ranking().Points
	for end, chance := range course.Endings {
		s.points[points[end.Hand]] += chance
	}
	return s
}

// heeded gives the earliest stage that the policy plays as it does this one.
func (p *Profile) heeded(key stageKey) stageKey {
	if p.policy.Reads != position.WithLead {
		return stageKey{round: 1}
	}
	return key
}

func (p *Profile) stageAt(key stageKey) *stage {
	key = p.heeded(key)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stages[key] == nil {
		p.stages[key] = p.newStage(key.turn())
	}
	return p.stages[key]
}

// newStage shares with the stages before it the turns that are played alike, as most are.
func (p *Profile) newStage(first Turn) *stage {
	choices := p.policy.Choose(first)
	if p.openings[choices] == nil {
		p.openings[choices] = newOpening(p.rules, follow(first.Limit, &choices))
	}
	ranking := p.rules.Ranking()
	s := &stage{opening: p.openings[choices], replies: make([]reply, p.sight.classes())}
	for class, rival := range p.sight.examples(ranking) {
		if rival.Rolls == 0 {
			continue
		}
		chosen := p.choose(first.Reply(p.rules, rival))
		if p.scorings[chosen] == nil {
			p.scorings[chosen] = scoringOf(p.rules, follow(chosen.limit, &chosen.choices))
		}
		s.replies[class] = reply{int(ranking.Points[rival.Hand]), p.scorings[chosen]}
	}
	return s
}

// A mass is a chance, and the first seat's points in that case times the chance.
type mass struct{ chance, points float64 }

// A pointyRound is how a round goes between two stages.
type pointyRound struct {
	first, second *stage
	swings        [2*hand.MaxPoints + 1]mass // by the change in the first seat's lead, from -hand.MaxPoints
	fails         [2]float64
}

func playRound(first, second *stage, secondSight sight) pointyRound {
	r := pointyRound{first: first, second: second}
	r.fails[0] = first.opening.fails
	var joint [hand.MaxPoints + 1][hand.MaxPoints + 1]float64 // by each seat's points
	for class, chance := range first.opening.ends[secondSight] {
		if chance == 0 {
			continue
		}
		reply := second.replies[class]
		r.fails[1] += chance * reply.fails
		row := &joint[reply.rivalPoints]
		for points, share := range &reply.points {
			row[points] += chance * share
		}
	}
	for firstPoints := range joint {
		for secondPoints, chance := range &joint[firstPoints] {
			swing := &r.swings[hand.MaxPoints+firstPoints-secondPoints]
			swing.chance += chance
			swing.points += chance * float64(firstPoints)
		}
	}
	return r
}

// evaluatePointy carries the chance of each lead from round to round. It tells
// reached, unless that is nil, of each stage that comes up.
func evaluatePointy(first, second *Profile, reached func(key stageKey, chance float64)) (o Outcome) {
	rounds := first.rules.Rounds()
	reach := hand.MaxPoints * rounds
	before := make([]mass, 2*reach+1) // by lead, from -reach
	after := make([]mass, len(before))
	before[reach].chance = 1
	varies := first.policy.Reads == position.WithLead || second.policy.Reads == position.WithLead
	var r pointyRound
	for round := 1; round <= rounds; round++ {
		clear(after)
		for i, m := range before {
			if m.chance < negligible {
				continue
			}
			key := stageKey{round: round, lead: i - reach}
			if reached != nil {
				reached(key, m.chance)
			}
			if varies || round == 1 {
				r.moveTo(first.stageAt(key), second.stageAt(key), second.sight)
			}
			r.carry(m, after[i-hand.MaxPoints:])
			o.addForfeits(m, key.lead, r.fails)
		}
		before, after = after, before
	}
	for i, m := range before {
		o.addEnd(m, i-reach)
	}
	return o
}

func (r *pointyRound) moveTo(first, second *stage, secondSight sight) {
	if first != r.first || second != r.second {
		*r = playRound(first, second, secondSight)
	}
}

// carry adds what becomes of a mass in the round to the leads around its own.
func (r *pointyRound) carry(m mass, around []mass) {
	around = around[:len(r.swings)]
	for i, swing := range &r.swings {
		around[i].chance += m.chance * swing.chance
		around[i].points += m.points*swing.chance + m.chance*swing.points
	}
}

// pointsOf gives both seats' points in a mass, times its chance.
func (m mass) pointsOf(lead int) [2]float64 {
	return [2]float64{m.points, m.points - float64(lead)*m.chance}
}

// addForfeits ends the matches in which a seat fails. Its rival keeps the points of the rounds before.
func (o *Outcome) addForfeits(m mass, lead int, fails [2]float64) {
	points := m.pointsOf(lead)
	for seat, chance := range fails {
		rival := 1 - seat
		o[seat].Forfeit += m.chance * chance
		o[rival].Win += m.chance * chance
		o[rival].Points += points[rival] * chance
	}
}

// addEnd ends the matches that went through all their rounds. The roll-off is even.
func (o *Outcome) addEnd(m mass, lead int) {
	for seat, points := range m.pointsOf(lead) {
		o[seat].Points += points
	}
	switch {
	case lead > 0:
		o[0].Win += m.chance
	case lead < 0:
		o[1].Win += m.chance
	default:
		o[0].Win += m.chance / 2
		o[1].Win += m.chance / 2
	}
}
