package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// negligible is a chance so small that all such together stay within rounding error.
const negligible = 1e-18

// evaluatePointy gives the first seat's chance in two-player Pointy. A policy may
// heed the round and the lead, but not the scores that make it up.
func evaluatePointy(rules hand.Rules, seats []Policy, visit Visit) float64 {
	reach := maxPoints * rules.Rounds()
	leads := make([]float64, 2*reach+1) // the chance of each, from -reach
	leads[reach] = 1
	for round := 1; round <= rules.Rounds(); round++ {
		r := pointyRound{rules: rules, seats: seats, visit: visit, plans: map[planKey]*plan{}}
		after := make([]float64, len(leads))
		for i, chance := range leads {
			if chance < negligible {
				continue
			}
			turn := Turn{View: view.View{Round: uint16(round)}, Limit: hand.MaxRolls}
			turn.View.Seats[0].Score = uint16(max(i-reach, 0))
			turn.View.Seats[1].Score = uint16(max(reach-i, 0))
			r.play(turn, chance, after[i-maxPoints:])
		}
		leads = after
	}
	chance := leads[reach] / 2
	for _, ahead := range leads[reach+1:] {
		chance += ahead
	}
	return chance
}

// A pointyRound remembers how the turns of one round go.
type pointyRound struct {
	rules hand.Rules
	seats []Policy
	visit Visit
	plans map[planKey]*plan
}

type planKey struct{ seat, limit, number int }

type plan struct {
	course *Course
	points [maxPoints + 1]float64
}

// A reply stands for the first seat's endings that lead to the same game.
type reply struct {
	plan   *plan
	points int
}

// play adds a round that has this chance to swings: the chance of each change in
// the first seat's lead, from -maxPoints up.
func (r *pointyRound) play(first Turn, chance float64, swings []float64) {
	rounds := float64(r.rules.Rounds())
	points := &r.rules.Ranking().Points
	course := r.plan(&first).course
	r.visit(first, course, chance/rounds)
	var replies tally[reply]
	var turns []Turn
	var second Turn
	for end, share := range course.Endings {
		second = first.Reply(r.rules, end)
		if replies.add(reply{r.plan(&second), int(points[end.Hand])}, chance*share) {
			turns = append(turns, second)
		}
	}
	for i, reply := range replies.keys {
		r.visit(turns[i], reply.plan.course, replies.chances[i]/rounds)
		for points, share := range reply.plan.points {
			swings[maxPoints+reply.points-points] += replies.chances[i] * share
		}
	}
}

func (r *pointyRound) plan(t *Turn) *plan {
	policy := r.seats[t.View.Seat]
	key := planKey{seat: int(t.View.Seat), limit: t.Limit}
	if policy.Plan != nil && t.Limit > 1 {
		key.number = policy.Plan(t.At(1, 0))
	}
	p := r.plans[key]
	if p == nil {
		p = &plan{course: t.Follow(policy)}
		p.points = p.course.points(r.rules)
		if policy.Plan != nil {
			r.plans[key] = p
		}
	}
	return p
}
