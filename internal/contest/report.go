package contest

import (
	"context"
	"math"
	"time"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/student"
)

// A Report is what an organiser marks by. Grades and Feedback are in the order of the state's entrants.
type Report struct {
	State
	Grades   []Grade
	Feedback []Feedback

	contest *Contest
	reading *reading
}

// A Grade is one entrant's figures. Each is nil where there is none.
type Grade struct {
	Bot     string   `json:"bot"`
	Status  Status   `json:"status"`
	Reason  *string  `json:"reason"`
	Rank    *int     `json:"rank"`
	Elo     *float64 `json:"elo"`
	EloLow  *float64 `json:"elo_low"`
	EloHigh *float64 `json:"elo_high"`
	// ExactElo follows from all the bot's answers against reference, with no dice.
	ExactElo *float64 `json:"exact_elo"`
	// Share is 0 at reference and 1 at optimal, by the judgement.
	Share   *float64   `json:"share"`
	Entered *time.Time `json:"entered"`
	SameAs  []string   `json:"same_as"`
	PlaysAs *string    `json:"plays_as"`
	Version *string    `json:"version"`
	Entries int        `json:"entries"`
	Matches *int64     `json:"matches"`
	Wins    *int64     `json:"wins"`

	Forfeits    *int64   `json:"forfeits"`
	MeanPoints  *float64 `json:"mean_points,omitempty"`  // in Pointy
	ExactPoints *float64 `json:"exact_points,omitempty"` // in solitaire

	Alias    string            `json:"alias"`
	Students []student.Printed `json:"students"`
	Late     bool              `json:"late"`
	Mark     *float64          `json:"mark"`
	MarkLow  *float64          `json:"mark_low"`
	MarkHigh *float64          `json:"mark_high"`
	// By is who the entrant is, for matching with a gradebook.
	By student.Entrant `json:"-"`
}

// Report describes every entrant, once each entry that counts has been judged and has a rank.
// Before the close it goes by the ladder.
func (c *Contest) Report(ctx context.Context, o Options) (Report, error) {
	s, err := c.newScheduler(ctx, o, ranked)
	if err != nil {
		return Report{}, err
	}
	defer s.close()
	if _, err := s.runToEnd(ctx); err != nil {
		return Report{}, err
	}
	r := s.reading
	d, err := r.describer()
	if err != nil {
		return Report{}, err
	}
	report := Report{contest: c, reading: r}
	report.State, err = r.state()
	if err != nil {
		return Report{}, err
	}
	for _, e := range report.Entrants {
		f, err := c.feedback(ctx, d, e.id)
		if err != nil {
			return Report{}, err
		}
		report.Feedback = append(report.Feedback, f)
		g := gradeOf(e, f)
		g.By = personOf(*r.Entrant(e.id))
		report.Grades = append(report.Grades, g)
	}
	return report, nil
}

func gradeOf(e Entrant, f Feedback) Grade {
	g := Grade{
		Bot: e.Bot, Status: e.Status, Reason: e.Reason, SameAs: e.SameAs, PlaysAs: e.PlaysAs,
		Entered: e.Entered, Version: e.Version, Entries: len(f.Versions),
		Alias: e.Alias, Students: e.Students, Late: e.Late,
		Share: e.Share, Mark: e.Mark, MarkLow: e.MarkLow, MarkHigh: e.MarkHigh,
	}
	if e.Mark != nil && f.Result.Exact {
		if f.Result.Elo != nil {
			g.ExactElo = rounded(elo.Base + *f.Result.Elo)
		} else {
			g.ExactPoints = rounded(*f.Result.MeanPoints)
		}
	}
	s := f.Standing
	if s == nil {
		return g
	}
	g.Rank = &s.Rank
	g.Matches = &s.Matches
	g.Wins = &s.Wins
	g.Forfeits = &s.Forfeits
	if s.Points != nil {
		g.MeanPoints = rounded(s.MeanPoints)
	}
	if s.Rating != nil {
		g.Elo = &s.Elo
		g.EloLow = &s.EloLow
		g.EloHigh = &s.EloHigh
	}
	return g
}

// rounded gives thousandths, as ratings have.
func rounded(x float64) *float64 {
	const unit = 1000
	return new(float64(int64(math.Round(x*unit))) / unit) // an integer has no -0
}
