package solver

import "github.com/dicearena/dicearena/internal/game/hand"

// pokerReplies are a policy's chances in the second seat, by the class of the first
// seat's ending. What they leave is the chance of a draw.
type pokerReplies struct {
	takes, loses []float64
	fails        []float64 // nil if it never does
}

func (p *Profile) replyInPoker() pokerReplies {
	ranking := p.rules.Ranking()
	classes := p.sight.classes()
	r := pokerReplies{takes: make([]float64, classes), loses: make([]float64, classes), fails: make([]float64, classes)}
	var course Course
	var played limitedChoices
	for class, rival := range p.sight.examples(ranking) {
		chosen := p.choose(Opening().Reply(p.rules, rival))
		if chosen != played {
			played = chosen
			course.play(played.limit, &played.choices)
		}
		r.takes[class], r.loses[class] = course.against(ranking, rival)
		r.fails[class] = course.Fails
	}
	r.fails = nilIfZero(r.fails)
	return r
}

// against gives the chances that a turn ends above a rival's hand, and below it.
func (c *Course) against(ranking *hand.Ranking, rival Ending) (above, below float64) {
	target := ranking.Strength[rival.Rolls][rival.Hand]
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		strengths := &ranking.Strength[rolls]
		for h, chance := range &c.Ends[rolls] {
			if strengths[h] > target {
				above += chance
			} else if strengths[h] < target {
				below += chance
			}
		}
	}
	return above, below
}

// evaluatePoker takes a match for a race of rounds, which a forfeit may cut short.
func evaluatePoker(first, second *Profile) (o Outcome) {
	ends := first.opening.ends[second.sight]
	firstTakes := dot(ends, second.replies.loses)
	secondTakes := dot(ends, second.replies.takes)
	firstFails := first.opening.fails
	secondFails := 0.0
	if second.replies.fails != nil {
		secondFails = dot(ends, second.replies.fails)
	}
	fails := firstFails + secondFails
	decided := firstTakes + secondTakes + fails // a draw is played again
	wins := first.rules.Wins()
	o[0].Win = race(firstTakes/decided, secondTakes/decided, wins)
	o[1].Win = race(secondTakes/decided, firstTakes/decided, wins)
	if fails == 0 {
		return o
	}
	// Every round is the same, so whichever ends the match, the forfeits fall in the same proportion.
	cutShort := max(1-o[0].Win-o[1].Win, 0)
	o[0].Forfeit = cutShort * firstFails / fails
	o[1].Forfeit = cutShort * secondFails / fails
	o[0].Win += o[1].Forfeit
	o[1].Win += o[0].Forfeit
	return o
}

// dot is written here because bots are built against this package, and need no library for it.
// Its two sums let the processor add side by side. Every vector has an even length.
func dot(a, b []float64) float64 {
	b = b[:len(a)]
	var even, odd float64
	for i := 1; i < len(a); i += 2 {
		even += a[i-1] * b[i-1]
		odd += a[i] * b[i]
	}
	return even + odd
}

// race gives the chance to take so many rounds before the rival does, and before
// anything else happens, from each one's chance to take a round.
func race(own, rival float64, wins int) (chance float64) {
	exactly := 1.0 // the chance to win once the rival has taken n rounds
	for range wins {
		exactly *= own
	}
	for n := range wins {
		chance += exactly
		exactly *= rival * float64(wins+n) / float64(n+1)
	}
	return chance
}
