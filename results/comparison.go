package results

// A Verdict says how a bot compares with another.
type Verdict string

// A bot is stronger or weaker once the interval of its lead excludes zero, and
// equal once that lies within the margin.
const (
	Stronger  Verdict = "stronger"
	Weaker    Verdict = "weaker"
	Equal     Verdict = "equal"
	Undecided Verdict = "undecided"
)

// A Comparison is the result of playing two bots until one is known to be the
// stronger. It is not stored.
type Comparison struct {
	Bot          string  `json:"bot"`
	Version      string  `json:"version"`
	Other        string  `json:"other"`
	OtherVersion string  `json:"other_version"`
	Rules        string  `json:"rules"`
	Seed         string  `json:"seed"`
	Verdict      Verdict `json:"verdict"`

	*EloLead    // nil in solitaire
	*PointsLead // nil but in solitaire

	Margin float64 `json:"margin"` // in the unit of the lead
	// LuckAdjusted says that the lead has had the luck of the dice taken out.
	LuckAdjusted bool `json:"luck_adjusted"`

	// Wins is Bot's plain count. In solitaire each bot plays half of the
	// Matches, on the same dice, and Wins counts those in which Bot scored more.
	Matches int64   `json:"matches"`
	Wins    int64   `json:"wins"`
	Faults  []Fault `json:"faults"`

	// Exact means that the lead was computed from both bots' answers, with no
	// match. If that was asked for and could not be done, Why says so.
	Exact bool   `json:"exact"`
	Why   string `json:"why_estimated,omitempty"`
}

// An EloLead is how far a bot is above another, with the 95% interval. A bound
// of ±9999 means that the matches set none. At a table of three or more the
// other bot has every other seat, and 0 is an equal share of the wins.
type EloLead struct {
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
	WinRate float64 `json:"win_rate"` // the same estimate, as a chance
}

// A PointsLead is how many more points a bot scores in a match than another,
// with the 95% interval.
type PointsLead struct {
	Points     float64 `json:"points"`
	PointsLow  float64 `json:"points_low"`
	PointsHigh float64 `json:"points_high"`
}
