package record

import "github.com/dicearena/dicearena/internal/elo"

// mostExactSeats is the size of the largest table that is computed.
const mostExactSeats = 2

// Computes reports whether the plan has its tables computed, where their bots allow that.
func (p *Plan) Computes() bool { return p.Exact && p.Players <= mostExactSeats }

// AwaitsComputing reports whether that is yet to be done. Until then no table is played.
func (p *Plan) AwaitsComputing() bool { return p.Computes() && !p.Computed }

// WhyPlayed says why a plan that is to be exact plays all its tables. It is "" for any other.
func (p *Plan) WhyPlayed() string {
	if !p.Exact || p.Computes() {
		return ""
	}
	return "only tables of one or two seats can be computed"
}

// IsExact reports whether the entrant's tables against others like it are computed.
func (e *Entrant) IsExact() bool { return e.Answers != "" && e.Live == "" }

// IsExact reports whether a table of these entrants is computed, and not played.
func (p *Plan) IsExact(bots []int) bool {
	for _, bot := range bots {
		if !p.Entrants[bot].IsExact() {
			return false
		}
	}
	return true
}

// Plays reports whether a table of these entrants counts, and has matches to play.
func (p *Plan) Plays(bots []int) bool { return p.Counts(bots) && !p.IsExact(bots) }

// ExactTables counts those that count.
func (p *Plan) ExactTables() (count int64) {
	for _, bots := range p.Tables() {
		if p.Counts(bots) && p.IsExact(bots) {
			count++
		}
	}
	return count
}

// A Computation is all that comes of asking a plan's bots for their answers.
type Computation struct {
	// Entrants are the plan's, with their Answers, Live, Disqualified and ChunkSets as they have turned out.
	Entrants []Entrant
	// Odds are in the order of [Plan.Seating]. Those of a table that is not exact mean nothing.
	Odds     []elo.Odds
	Failings []Failing
	Asked    int64 // views
}

// A Failing is the positions in which an exact entrant fails for one reason.
type Failing struct {
	Bot       int
	Reason    string
	Positions int
	// Share is the reason's part of the bot's forfeits.
	Share float64
	// Detail and View describe the position that is likeliest to come up.
	Detail, View string
}
