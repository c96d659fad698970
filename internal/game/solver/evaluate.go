package solver

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// An Outcome is what each seat makes of a match.
type Outcome [hand.MaxPlayers]Result

// A Result is what one seat makes of a match.
type Result struct {
	// Win and Forfeit are chances. A solitaire is won unless it is forfeited.
	Win, Forfeit float64
	// Points is the mean total in Pointy, in which a forfeit has none.
	Points float64
}

// CanEvaluate reports whether [Evaluate] takes the rules. Pointy for three or more has too many scores.
func CanEvaluate(rules hand.Rules) bool { return !rules.HasPoints() || rules.Players() <= 2 }

// Evaluate gives the exact outcome of a match between profiles, one for each seat.
//
// At a table of three or more a policy is taken to heed only the best hand so far, and must not fail.
func Evaluate(seats ...*Profile) Outcome {
	rules := rulesOf(seats)
	switch {
	case len(seats) == 1:
		return evaluateSolitaire(seats[0])
	case len(seats) > 2:
		return evaluateMany(seats)
	case rules.HasPoints():
		return evaluatePointy(seats[0], seats[1], nil)
	}
	return evaluatePoker(seats[0], seats[1])
}

func rulesOf(seats []*Profile) hand.Rules {
	rules := seats[0].rules
	if len(seats) != rules.Players() || !CanEvaluate(rules) {
		panic("solver: cannot evaluate these seats under " + rules.String())
	}
	return rules
}

// A Showing is what a profile makes of a table, over all its seats.
type Showing struct {
	Result
	// FirstSeat is its chance to win from there.
	FirstSeat float64
}

// Meet gives the showings of two profiles at one table.
func Meet(a, b *Profile) [2]Showing {
	aFirst := Evaluate(a, b)
	bFirst := Evaluate(b, a)
	showings := [2]Showing{overSeats(aFirst[0], bFirst[1]), overSeats(bFirst[0], aFirst[1])}
	// Without the rounding errors, equal profiles are exactly even.
	total := showings[0].Win + showings[1].Win
	showings[0].Win /= total
	showings[1].Win /= total
	return showings
}

// Alone gives the showing of a profile in solitaire.
func Alone(p *Profile) Showing {
	result := Evaluate(p)[0]
	return overSeats(result, result)
}

func overSeats(first, second Result) Showing {
	mean := Result{
		Win:     (first.Win + second.Win) / 2,
		Forfeit: (first.Forfeit + second.Forfeit) / 2,
		Points:  (first.Points + second.Points) / 2,
	}
	return Showing{Result: mean, FirstSeat: first.Win}
}

func evaluateSolitaire(p *Profile) (o Outcome) {
	course := Opening().Follow(p.policy)
	rounds := float64(p.rules.Rounds())
	survives := max(1-course.Fails, 0)
	var points float64
	for earned, chance := range scoringOf(p.rules, course).points {
		points += float64(earned) * chance
	}
	o[0].Win = math.Pow(survives, rounds)
	o[0].Forfeit = 1 - o[0].Win
	// A turn's points count if no other turn fails.
	o[0].Points = rounds * points * math.Pow(survives, rounds-1)
	return o
}
