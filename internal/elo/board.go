package elo

import (
	"cmp"
	"math"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
)

const (
	// AnchorName is the name of the bot whose rating is [Base].
	AnchorName = "reference"
	// firstMerge is how many tables a board holds before it first merges them.
	firstMerge = 1 << 16
)

// A BotVersion is what gets a rating.
type BotVersion struct{ Name, Version string }

// A Board adds up tables and ranks their bots, for a tournament, a ladder or a contest.
// A bot's place is its index in the list that the board was made with.
type Board struct {
	// Anchor is the place of the bot whose rating is [Base], or -1.
	// It begins as the last that has [AnchorName].
	Anchor int

	rules   hand.Rules
	bots    []BotVersion
	sets    []int64 // of each bot
	sums    []Tally // of each bot, without Products
	tables  []Table
	mergeAt int

	exact       []weighed // of each bot
	answers     []string  // likewise
	exactTables []Table
}

// NewBoard makes an empty board. The order of the bots is that in which ties are listed.
func NewBoard(rules string, bots []BotVersion) (*Board, error) {
	parsed, err := hand.ParseRules(rules)
	if err != nil {
		return nil, err
	}
	b := &Board{
		Anchor:  -1,
		rules:   parsed,
		bots:    bots,
		sets:    make([]int64, len(bots)),
		sums:    make([]Tally, len(bots)),
		mergeAt: firstMerge,
		exact:   make([]weighed, len(bots)),
		answers: make([]string, len(bots)),
	}
	for place, bot := range bots {
		b.sums[place].SeatWins = make([]int64, parsed.Players())
		if bot.Name == AnchorName {
			b.Anchor = place
		}
	}
	return b, nil
}

// Add counts the sets that were played at a table, with a tally for each of its bots. It keeps neither list.
func (b *Board) Add(places []int, sets int64, tallies []Tally) {
	seats := len(places)
	table := Table{Bots: slices.Clone(places), Sets: sets, Wins: make([]int64, seats), Products: make([]int64, 0, seats*seats)}
	for i, tally := range tallies {
		table.Wins[i] = tally.Wins()
		table.Products = append(table.Products, tally.Products...)
		tally.Products = nil // they mean something at one table only
		b.sums[places[i]].Add(tally)
		b.sets[places[i]] += sets
	}
	b.tables = append(b.tables, table)
	// Memory then grows with the different tables, and not with the tournaments.
	if len(b.tables) > b.mergeAt {
		b.merge()
		b.mergeAt = max(b.mergeAt, 2*len(b.tables))
	}
}

// IsRanked reports whether a bot will have a standing.
func (b *Board) IsRanked(place int) bool { return b.sets[place] > 0 || b.exact[place].matches > 0 }

// merge makes one table of those with the same bots, and puts all in an order
// that does not depend on when they were played.
func (b *Board) merge() {
	slices.SortFunc(b.tables, func(x, y Table) int { return slices.Compare(x.Bots, y.Bots) })
	merged := b.tables[:0]
	for _, table := range b.tables {
		if len(merged) == 0 || !slices.Equal(merged[len(merged)-1].Bots, table.Bots) {
			merged = append(merged, table)
			continue
		}
		last := &merged[len(merged)-1]
		last.Sets += table.Sets
		addEach(last.Wins, table.Wins)
		addEach(last.Products, table.Products)
	}
	clear(b.tables[len(merged):])
	b.tables = merged
}

// A Ranking is the bots of a board that have a table.
type Ranking struct {
	Standings []Standing // best first
	Places    []int      // of each standing's bot
	// Separated reports whether the data tells apart the bots with two places.
	Separated func(a, b int) bool
}

// Rank orders the bots by rating, or in solitaire by points.
func (b *Board) Rank() Ranking {
	var r Ranking
	standings := make([]Standing, len(b.bots))
	means := make([]Mean, len(b.bots))
	for place := range b.bots {
		if !b.IsRanked(place) {
			continue
		}
		r.Places = append(r.Places, place)
		standings[place] = b.counts(place)
		if b.rules.HasPoints() {
			standings[place].Points, means[place] = b.points(place)
		}
	}

	if b.rules.Players() == 1 {
		r.Separated = func(x, y int) bool { return means[x].Separated(means[y]) }
	} else {
		r.Separated = b.rate(standings, r.Places)
	}

	slices.SortStableFunc(r.Places, func(x, y int) int { return cmp.Compare(standings[y].score(), standings[x].score()) })
	r.Standings = make([]Standing, len(r.Places))
	for i, place := range r.Places {
		isLast := i+1 == len(r.Places)
		r.Standings[i] = standings[place]
		r.Standings[i].Separated = isLast || r.Separated(place, r.Places[i+1])
	}
	SetRanks(r.Standings)
	return r
}

// rate gives the standings at some places their ratings, and gives [Ranking.Separated].
func (b *Board) rate(standings []Standing, places []int) func(x, y int) bool {
	b.merge()
	players := b.players()
	anchor := b.Anchor
	if anchor >= 0 {
		anchor = players[anchor]
	}
	fit := Fit(len(b.bots), between(players, slices.Concat(b.tables, b.exactTables)), anchor)
	for _, place := range places {
		rating := fit.Bots[players[place]]
		rating.Prior = rating.Prior || b.exact[place].raised
		standings[place].Rating = rating.rounded()
	}
	return func(x, y int) bool {
		return standings[x].score() != standings[y].score() && fit.Separated(players[x], players[y])
	}
}

// counts gives what a standing has that is counted or computed, and not estimated.
func (b *Board) counts(place int) Standing {
	sums := b.sums[place]
	s := Standing{
		BotVersion: b.bots[place],
		Matches:    b.sets[place] * int64(b.rules.Players()),
		Wins:       sums.Wins(),
		Forfeits:   sums.Forfeits,
		Strikes:    sums.Strikes,
		SeatWins:   slices.Clone(sums.SeatWins),
		Exact:      b.sets[place] == 0,
		Chances:    b.chances(place),
	}
	if b.rules.Ante() > 0 {
		s.Chips = new(sums.Chips)
	}
	return s
}

// points gives a bot's points in a match, and their mean with its error.
func (b *Board) points(place int) (*Points, Mean) {
	sums := b.sums[place]
	exact := b.exact[place]
	sets := float64(b.sets[place])
	seats := float64(b.rules.Players())
	rounds := float64(b.rules.Rounds())
	matches := sets*seats + exact.matches
	mean := Mean{Value: (float64(sums.Points) + exact.Points) / matches}
	if sets == 0 {
		return &Points{MeanPoints: mean.Value, MeanPointsLow: mean.Value, MeanPointsHigh: mean.Value}, mean
	}
	// Rounds vary most if each scores all or nothing, in a whole set alike.
	deviation := seats * hand.MaxPoints / 2
	perSet := meanOf(sets, float64(sums.Points), float64(sums.PointSquares), rounds*deviation*deviation)
	mean.Error = perSet.Error * sets / matches
	low, high := interval(mean.Value, mean.Error)
	return &Points{
		MeanPoints:     mean.Value,
		MeanPointsLow:  max(low, 0),
		MeanPointsHigh: min(high, rounds*hand.MaxPoints),
		BestPoints:     sums.BestPoints,
	}, mean
}

// Ratings and intervals are given in thousandths, so that they are the same on every machine.
const thousandths = 1000

func (r Rating) rounded() *RoundedRating {
	// noise is an error that rounding leaves where no luck does.
	const noise = 1e-5
	elo := math.Round(r.Elo*thousandths) / thousandths
	rating := &RoundedRating{Elo: elo, EloLow: elo, EloHigh: elo, Anchored: r.Anchored, Prior: r.Prior}
	if r.Error > noise {
		rating.EloLow, rating.EloHigh = interval(r.Elo, r.Error)
	}
	return rating
}

// interval gives the 95% interval of an estimate, rounded outwards.
func interval(estimate, standardError float64) (low, high float64) {
	margin := Z * standardError
	low = math.Floor((estimate-margin)*thousandths) / thousandths
	high = math.Ceil((estimate+margin)*thousandths) / thousandths
	return low, high
}
