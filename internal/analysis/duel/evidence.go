package duel

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A Set has the first bot's result in each seat, on the same dice. In solitaire it
// has the first bot's result and then the other's.
type Set [hand.MaxPlayers]Result

// SetSize is the number of matches in a set.
func SetSize(rules hand.Rules) int64 { return int64(max(rules.Players(), 2)) }

// SetsIn rounds matches up to whole sets.
func SetsIn(rules hand.Rules, matches int64) int64 {
	return (matches + SetSize(rules) - 1) / SetSize(rules)
}

// Evidence sums up sets.
type Evidence struct {
	Sets int64
	// Wins counts the first bot's wins; in solitaire, the sets in which it scored more.
	Wins int64

	rules hand.Rules
	seats Set // sums
	// Sums of the sets' lead and luck, and of their products. A set's lead is the first
	// bot's share of its wins less an equal share, or the difference in points.
	lead, luck, lead2, luck2, both float64
}

// NewEvidence gives the evidence of no sets.
func NewEvidence(rules hand.Rules) *Evidence { return &Evidence{rules: rules} }

// Matches counts those of the sets.
func (e *Evidence) Matches() int64 { return e.Sets * SetSize(e.rules) }

// Add counts a set.
func (e *Evidence) Add(s *Set) {
	var lead, luck float64
	players := e.rules.Players()
	if players == 1 {
		lead = s[0].Score - s[1].Score
		luck = s[0].Luck - s[1].Luck
		if lead > 0 {
			e.Wins++
		}
	} else {
		for seat, r := range s[:players] {
			lead += r.Score
			luck += r.Luck
			e.seats[seat].Score += r.Score
			e.seats[seat].Luck += r.Luck
		}
		e.Wins += int64(lead)
		lead = (lead - 1) / float64(players)
		luck /= float64(players)
	}
	e.Sets++
	e.lead += lead
	e.luck += luck
	e.lead2 += lead * lead
	e.luck2 += luck * luck
	e.both += lead * luck
}

// swings gives a usual size of a set's lead that is not zero, and the greatest size.
func (e *Evidence) swings() (usual, most float64) {
	if players := float64(e.rules.Players()); players > 1 {
		return 1 / players, 1 - 1/players
	}
	return 5, hand.MaxPoints * float64(e.rules.Rounds())
}

// fit gives the share of luck to subtract, and the variance of a set without it.
//
// The fit starts from all of the luck: between near twins few sets differ, and a
// fit to those alone would see no variance.
func (e *Evidence) fit() (share, variance float64) {
	n := float64(e.Sets)
	leadVar := e.lead2 - e.lead*e.lead/n
	luckVar := e.luck2 - e.luck*e.luck/n
	covar := e.both - e.lead*e.luck/n
	usual, _ := e.swings()
	prior := 4 * usual * usual
	share = (covar + prior) / (luckVar + prior)
	return share, max(0, leadVar-2*share*covar+share*share*luckVar) / max(1, n-2)
}

// Variance is that of one set's lead, with its luck taken out.
func (e *Evidence) Variance() float64 {
	_, variance := e.fit()
	return variance
}

// Strength estimates the first bot's, with its luck taken out. The interval
// reaches z standard errors either way, and allows for sets too rare to have come up.
func (e *Evidence) Strength(z float64) Strength {
	n := float64(e.Sets)
	players := e.rules.Players()
	share, variance := e.fit()
	_, most := e.swings()
	// A kind of set that has not come up in n tries may still have this chance.
	unseen := math.Log(2/math.Erfc(z/math.Sqrt2)) / n
	lead := (e.lead - share*e.luck) / n
	half := math.Hypot(z*math.Sqrt(variance/n), most*unseen)
	if players == 1 {
		bound := func(x float64) float64 { return min(max(x, -most), most) }
		return Strength{Lead: Interval{bound(lead - half), bound(lead), bound(lead + half)}}
	}
	// No number of matches shows a certain win, so the estimate stops half a match short.
	rate := lead + 1/float64(players)
	least := 0.5 / float64(e.Matches()+1)
	s := Strength{WinRate: min(max(rate, least), 1-least)}
	s.Lead = exactly(eloOf(s.WinRate, players))
	s.Lead.Low = eloOf(min(rate-half, s.WinRate), players)
	s.Lead.High = eloOf(max(rate+half, s.WinRate), players)
	for _, sum := range e.seats[:players] {
		s.Seats = append(s.Seats, min(max((sum.Score-share*sum.Luck)/n, 0), 1))
	}
	return s
}
