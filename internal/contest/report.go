package contest

import (
	"context"
	"math"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/elo"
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
	// Share is 0 at reference and 1 at optimal: by the exact figure, or else by the rating.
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
}

// Report describes every entrant, once it has played the entries that waited because of the machine
// and coached those that have not been. Before the close it goes by the ladder.
func (c *Contest) Report(ctx context.Context, o Options) (Report, error) {
	s, _, err := c.begin(ctx, o)
	if err != nil {
		return Report{}, err
	}
	defer s.host.Close()
	if err := s.catchUp(ctx); err != nil {
		return Report{}, err
	}
	if err := s.examineAll(ctx, true); err != nil {
		return Report{}, err
	}
	best, err := s.coachOptimal(ctx)
	if err != nil {
		return Report{}, err
	}
	r, err := c.read(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{contest: c, reading: r}
	report.State, err = r.state()
	if err != nil {
		return Report{}, err
	}
	for _, e := range report.Entrants {
		f, err := c.feedback(ctx, r, e.id)
		if err != nil {
			return Report{}, err
		}
		report.Feedback = append(report.Feedback, f)
		report.Grades = append(report.Grades, gradeOf(e, f, best))
	}
	return report, nil
}

// coachOptimal gives the far end of the share, or nil if coach cannot tell it under these rules.
func (s *session) coachOptimal(ctx context.Context) (*coach.Report, error) {
	r, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	version, _ := builtin.Version(perfect)
	if !r.Findings[version].Coached {
		bot, err := s.host.OpenBuiltin(ctx, perfect, r.rules)
		if err == nil {
			err = s.examineBot(ctx, r, bot, true)
		}
		if err == nil {
			r, err = s.read(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	said, err := s.coaching(ctx, r, version)
	return said.Report, err
}

func gradeOf(e Entrant, f Feedback, best *coach.Report) Grade {
	g := Grade{
		Bot: e.Bot, Status: e.Status, Reason: e.Reason, SameAs: e.SameAs, PlaysAs: e.PlaysAs,
		Entered: e.Entered, Version: e.Version, Entries: len(f.Versions),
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
		g.MeanPoints = rounded(s.MeanPoints, 3)
	}
	exact := f.Coach != nil && (f.Coach.Exact || f.Coach.VsReference != nil && f.Coach.VsReference.Exact)
	if s.Rating == nil {
		points := s.MeanPoints
		if exact {
			points = f.Coach.Solitaire.Mean
			g.ExactPoints = rounded(points, 3)
		}
		if best != nil {
			g.Share = share(points-best.Solitaire.Reference, best.Solitaire.Optimal-best.Solitaire.Reference)
		}
		return g
	}
	g.Elo = &s.Elo
	g.EloLow = &s.EloLow
	g.EloHigh = &s.EloHigh
	if exact {
		g.ExactElo = rounded(elo.Base+f.Coach.VsReference.Elo, 3)
	}
	switch {
	case best == nil:
	case exact, !s.Anchored && f.Coach != nil:
		g.Share = share(f.Coach.VsReference.Elo, best.VsReference.Elo)
	case s.Anchored:
		g.Share = share(s.Elo-elo.Base, best.VsReference.Elo)
	}
	return g
}

func share(gained, possible float64) *float64 {
	if possible <= 0 {
		return nil
	}
	return rounded(gained/possible, 4)
}

func rounded(x float64, digits int) *float64 {
	unit := math.Pow10(digits)
	return new(float64(int64(math.Round(x*unit))) / unit) // an integer has no -0
}
