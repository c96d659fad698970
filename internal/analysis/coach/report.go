package coach

// A Report is a bot's strength, and where it falls short of perfect play.
type Report struct {
	Bot     string `json:"bot"`
	Version string `json:"version"`
	Rules   string `json:"rules"`
	// Exact means that no figure is an estimate. Otherwise Why says what prevented that.
	Exact bool `json:"exact"`
	// Positions counts the bot's answers, if it has one for each. Matches were
	// played, against all rivals together, on the dice of Seed.
	Positions int    `json:"positions,omitempty"`
	Why       string `json:"why_estimated,omitempty"`
	Matches   int64  `json:"matches,omitempty"`
	Seed      string `json:"seed,omitempty"`
	// Strikes counts the failures that did not repeat when the bot was asked again.
	Strikes int64 `json:"strikes"`
	// Heuristic means that perfect play is unknown, as it is for three or more.
	// VsOptimal and the mistakes then rest on the heuristic that stands in for it.
	Heuristic bool `json:"heuristic"`

	VsReference *Score  `json:"vs_reference,omitempty"`
	VsOptimal   *Score  `json:"vs_optimal,omitempty"`
	Other       string  `json:"other,omitempty"`
	VsOther     *Score  `json:"vs_other,omitempty"`
	Solitaire   *Totals `json:"solitaire,omitempty"`

	// Measure is the unit of the mistakes' losses. The costliest come first.
	Measure  Measure   `json:"measure"`
	Mistakes []Mistake `json:"mistakes"`
}

// A Score is the chance to win a match with one rival in every other seat. An
// exact score's interval is a single point, and an equal share is 0 Elo.
type Score struct {
	WinRate    float64   `json:"win_rate"`
	FirstSeat  float64   `json:"first_seat"`
	SecondSeat float64   `json:"second_seat"`
	Elo        float64   `json:"elo"`
	EloLow     float64   `json:"elo_low"`
	EloHigh    float64   `json:"elo_high"`
	Seats      []float64 `json:"seats"`
	Exact      bool      `json:"exact"`
}

// Totals are the mean points of a game of solitaire.
type Totals struct {
	Mean      float64  `json:"mean_points"`
	Low       float64  `json:"mean_points_low"`
	High      float64  `json:"mean_points_high"`
	Reference float64  `json:"reference_points"`
	Optimal   float64  `json:"optimal_points"`
	Other     *float64 `json:"other_points,omitempty"`
}
