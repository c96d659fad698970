package tune

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/results"
)

// plotRows is the most values of an option that are plotted.
const plotRows = 11

// A Result is the strongest options that a search found.
type Result struct {
	Bot     string `json:"bot"`
	Against string `json:"against"`
	Rules   string `json:"rules"`
	// Best has every option, and Argument names the bot with them.
	Best     map[string]any `json:"best"`
	Argument string         `json:"argument"`

	// The best candidate's lead is exact, or else from Matches on dice that the search never saw.
	Exact               bool   `json:"exact"`
	*results.EloLead           // nil in solitaire
	*results.PointsLead        // nil but in solitaire
	Why                 string `json:"why_estimated,omitempty"`
	Matches             int64  `json:"matches,omitempty"`
	Seed                string `json:"seed"`

	// EveryCandidate means that all combinations of the options were tried.
	EveryCandidate bool     `json:"every_candidate"`
	Interrupted    bool     `json:"interrupted"`
	Effects        []Effect `json:"effects"`
	// Trials are the candidates that were rated, the strongest first.
	Trials  []Trial   `json:"trials"`
	Skipped []Skipped `json:"skipped"`
}

// A Lead is in Elo, or in solitaire in points.
type Lead struct {
	Elo    *float64 `json:"elo,omitempty"`
	Points *float64 `json:"points,omitempty"`
}

// Value is the one that is set.
func (l Lead) Value() float64 { return *cmp.Or(l.Elo, l.Points) }

func (l Lead) String() string {
	if l.Elo == nil {
		return fmt.Sprintf("%+.2f points", *l.Points)
	}
	return fmt.Sprintf("%+.1f Elo", *l.Elo)
}

// A Trial is a candidate's rating in the search. It is exact unless it took Matches.
type Trial struct {
	Options map[string]any `json:"options"`
	Lead
	Matches int64 `json:"matches"`
}

// Skipped is a candidate that faulted.
type Skipped struct {
	Options  map[string]any `json:"options"`
	Argument string         `json:"argument"`
	Reason   string         `json:"reason"`
	Detail   string         `json:"detail"`
	// View is the protocol line that failed, if one did, and Command shows that again.
	View    string `json:"view,omitempty"`
	Command string `json:"command,omitempty"`
}

// An Effect is what one option does.
type Effect struct {
	Option string `json:"option"`
	// None means that candidates which differed in this option alone were always equally strong.
	None bool `json:"changes_nothing"`
	// Plot has the strongest candidate of each value, or of each part of a long range.
	Plot []Plotted `json:"plot"`
}

// Plotted is a value of an option, and the greatest lead that it had.
type Plotted struct {
	Value string `json:"value"`
	Lead
	Best bool `json:"best"`
}

// effect sums up an axis from the candidates, of which the best comes first and the failed last.
func (t *tuning) effect(axis int) Effect {
	a := &t.space[axis]
	e := Effect{Option: a.Name, None: t.changesNothing(axis)}
	rows := map[int64]bool{}
	var plotted []*candidate
	for _, c := range t.candidates {
		row := c.at[axis]
		if a.choices == nil && a.count > plotRows {
			row = (2*row*(plotRows-1)/(a.count-1) + 1) / 2 // the nearest
		}
		if c.skipped == nil && !rows[row] {
			rows[row] = true
			plotted = append(plotted, c)
		}
	}
	slices.SortFunc(plotted, func(a, b *candidate) int { return cmp.Compare(a.at[axis], b.at[axis]) })
	for _, c := range plotted {
		e.Plot = append(e.Plot, Plotted{a.value(c.at[axis]), t.leadOf(c), c == t.candidates[0]})
	}
	return e
}

func (t *tuning) changesNothing(axis int) bool {
	firsts := map[string]*candidate{}
	compared := false
	for _, c := range t.candidates {
		others := fmt.Sprint(c.at.with(axis, 0))
		first := firsts[others]
		switch {
		case first == nil:
			firsts[others] = c
		case first.skipped != nil:
		case c.skipped != nil:
			return false
		case c.matches != first.matches:
			// They differ by their dice in any case.
		case c.Lead.Mid != first.Lead.Mid:
			return false
		default:
			compared = true
		}
	}
	return compared
}

func (t *tuning) leadOf(c *candidate) Lead {
	if t.Rules.Players() == 1 {
		return Lead{Points: new(c.Lead.Mid)}
	}
	return Lead{Elo: new(c.Lead.Mid)}
}

// result reports the candidates, which are in order, with the first one's final rating.
func (t *tuning) result(final rating) Result {
	best := t.candidates[0].at
	r := Result{
		Bot: t.bot.Name, Against: t.rater.rival.Name, Rules: t.Rules.String(),
		Best: t.space.values(best), Argument: t.argument(best),
		Exact: final.matches == 0, Why: final.why, Matches: final.matches, Seed: t.rater.seed,
		Effects: []Effect{}, Skipped: []Skipped{},
	}
	r.EloLead, r.PointsLead = final.Leads()
	for _, axis := range t.space.free() {
		r.Effects = append(r.Effects, t.effect(axis))
	}
	for _, c := range t.candidates {
		if c.skipped != nil {
			r.Skipped = append(r.Skipped, *c.skipped)
		} else {
			r.Trials = append(r.Trials, Trial{t.space.values(c.at), t.leadOf(c), c.matches})
		}
	}
	return r
}
