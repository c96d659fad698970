// Package mark judges one version of a bot: its verdict, its strength against reference,
// the mark that follows, and its mistakes. The mark command and contests both use it.
//
// A judgement belongs to the version alone. It is exact where it can be. Otherwise it comes
// from matches on dice that the seed fixes, and the data alone say when there are enough.
// Nothing in it depends on a name, another entry, the workers or the clock.
package mark

import (
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/coach"
)

// A Status is a verdict.
type Status string

// The verdicts.
const (
	Rated        Status = "rated"
	Disqualified Status = "disqualified"
	// Waiting is no verdict on the bot: the cause is ours, or the judging is not over.
	Waiting Status = "waiting"
)

// A Judgement is what is known of one version under some rules and limits. It holds no
// mark, which follows from any [Scale]. It is stored as JSON, whose names never change.
type Judgement struct {
	Status Status `json:"status"`
	// Reason says why it is not rated and what to change, in words that need no command line.
	Reason string `json:"reason,omitempty"`
	// Summary is the first sentence of a disqualified bot's reason, for a page that shows its faults in full.
	Summary string `json:"summary,omitempty"`

	// Unavailable means that it waits because this machine cannot run it, which may be mended.
	Unavailable bool `json:"unavailable,omitempty"`

	// Exact means that the figures were computed from the bot's answer to every position,
	// for which Answers is the fingerprint.
	Exact   bool   `json:"exact,omitempty"`
	Answers string `json:"answers,omitempty"`
	// Otherwise Why says what prevented that, and the bot played Matches on the dice of Seed.
	Why     string `json:"why_estimated,omitempty"`
	Matches int64  `json:"matches,omitempty"`
	Seed    string `json:"seed,omitempty"`

	// Strength is nil unless the bot is rated.
	Strength *Strength `json:"strength,omitempty"`
	// ForfeitChance is that of a match against reference. It is 1 for a bot that does not start.
	ForfeitChance float64 `json:"forfeit_chance,omitempty"`
	// Faults and Mistakes have the costliest first. A rated bot may have faults too.
	Faults   []FaultChance   `json:"faults,omitempty"`
	Mistakes []coach.Mistake `json:"mistakes,omitempty"`
}

// Mark gives the mark on a scale, or false unless the bot is rated.
func (j Judgement) Mark(s Scale) (Interval, bool) {
	if j.Status != Rated {
		return Interval{}, false
	}
	return s.markOf(*j.Strength), true
}

// mistakesKept is more than any page shows.
const mistakesKept = 10

// ToStore gives the judgement with only its costliest mistakes, and without the
// commands, which may hold paths of this machine.
func (j Judgement) ToStore() Judgement {
	j.Mistakes = slices.Clone(j.Mistakes[:min(len(j.Mistakes), mistakesKept)])
	for i := range j.Mistakes {
		j.Mistakes[i].Command = ""
	}
	j.Faults = slices.Clone(j.Faults)
	for i := range j.Faults {
		j.Faults[i].Command = ""
	}
	return j
}
