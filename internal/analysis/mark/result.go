package mark

import (
	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/student"
)

// A Result is one bot as the mark command prints it. A figure is nil where there is none.
type Result struct {
	Bot      string            `json:"bot"`
	Version  string            `json:"version"`
	Students []student.Printed `json:"students"`
	Late     bool              `json:"late"`

	Status Status  `json:"status"`
	Reason *string `json:"reason"`
	// Summary is [Judgement.Summary].
	Summary string `json:"summary,omitempty"`
	Exact   bool   `json:"exact"`

	// Elo and WinRate are against reference. Solitaire has MeanPoints in their place.
	Elo        *float64 `json:"elo"`
	WinRate    *float64 `json:"win_rate"`
	MeanPoints *float64 `json:"mean_points"`
	Share      *float64 `json:"share"`
	Mark       *float64 `json:"mark"`
	MarkLow    *float64 `json:"mark_low"`
	MarkHigh   *float64 `json:"mark_high"`
	// Explanation says in sentences how the mark follows from the strength.
	Explanation []string `json:"explanation"`

	Matches int64  `json:"matches"`
	Why     string `json:"why_estimated,omitempty"`
	Seed    string `json:"seed,omitempty"`

	ForfeitChance *float64        `json:"forfeit_chance"`
	Faults        []FaultChance   `json:"faults"`
	Mistakes      []coach.Mistake `json:"mistakes"`

	// By is who handed it in, for matching with a gradebook.
	By student.Entrant `json:"-"`
	// Named means that an argument of its own named the bot. The command sets it.
	Named bool `json:"-"`
}

// Result gives the judgement of a bot as it is printed. The manifest needs no files.
func (j Judgement) Result(m manifest.Manifest, scale Scale) Result {
	r := Result{
		Bot: m.Name, Version: m.Version, Students: student.ToPrint(m.By.Students), Late: m.Record.Late, By: m.By,
		Status: j.Status, Summary: j.Summary, Exact: j.Exact, Matches: j.Matches, Why: j.Why, Seed: j.Seed,
		Explanation: append([]string{}, j.explain(scale)...),
		Faults:      append([]FaultChance{}, j.Faults...),
		Mistakes:    append([]coach.Mistake{}, j.Mistakes...),
	}
	if j.Status != Waiting {
		r.ForfeitChance = &j.ForfeitChance
	}
	mark, rated := j.Mark(scale)
	if !rated {
		r.Reason = &j.Reason
		return r
	}
	r.Mark = &mark.Mid
	r.MarkLow = &mark.Low
	r.MarkHigh = &mark.High
	strength := *j.Strength
	r.Share = &strength.Share.Mid
	if strength.Solitaire {
		r.MeanPoints = &strength.Score
	} else {
		r.Elo = &strength.Lead.Mid
		r.WinRate = &strength.Score
	}
	return r
}
