package results

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/hand"
)

const (
	anchorName = "reference"
	// roundPoints is the most that a round of Pointy can score.
	roundPoints = 10
)

// A scoreboard adds up tables and ranks their bots, for a tournament or a ladder.
type scoreboard struct {
	rules  hand.Rules
	anchor int
	bots   []contender
	tables []elo.Table
}

// A contender is one version of a bot, with its sums over all tables.
type contender struct {
	name, version         string
	sets, forfeits, chips int64
	seatWins              []int64
	points, pointSquares  float64
	bestPoints            int64
}

func newScoreboard(rules string) (*scoreboard, error) {
	parsed, err := hand.ParseRules(rules)
	return &scoreboard{rules: parsed, anchor: -1}, err
}

// enter adds a bot. Bots are entered by name, then version, which breaks ties.
func (b *scoreboard) enter(name, version string) {
	b.bots = append(b.bots, contender{name: name, version: version, seatWins: make([]int64, b.rules.Players())})
}

// add counts a table, whose bots have these places on the board.
func (b *scoreboard) add(bots []int, sums *totals) {
	n, sets := len(bots), sums.sets()
	table := elo.Table{Bots: slices.Clone(bots), Sets: sets, Wins: make([]int64, n), Products: make([]int64, 0, n*n)}
	for i, tally := range sums.tallies {
		c := &b.bots[bots[i]]
		c.sets += sets
		c.forfeits += tally.Forfeits
		c.chips += tally.Chips
		addEach(c.seatWins, tally.SeatWins)
		c.points += float64(tally.Points)
		c.pointSquares += float64(tally.PointSquares)
		c.bestPoints = max(c.bestPoints, tally.BestPoints)
		table.Wins[i] = sum(tally.SeatWins)
		table.Products = append(table.Products, tally.Products...)
	}
	b.tables = append(b.tables, table)
}

// merge makes one table of those with the same bots, and puts all in an order
// that does not depend on when they were played.
func (b *scoreboard) merge() {
	slices.SortFunc(b.tables, func(x, y elo.Table) int { return slices.Compare(x.Bots, y.Bots) })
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

// A ranking is the bots that have played, best first.
type ranking struct {
	standings []Standing
	bots      []int // each standing's place on the board
	// separated reports whether the data tells two bots of the board apart.
	separated func(a, b int) bool
}

func (b *scoreboard) rank() ranking {
	var r ranking
	standings, means := make([]Standing, len(b.bots)), make([]elo.Mean, len(b.bots))
	for bot, c := range b.bots {
		if c.sets > 0 {
			r.bots = append(r.bots, bot)
			standings[bot], means[bot] = b.standing(c)
		}
	}

	score := func(bot int) float64 { return means[bot].Value }
	r.separated = func(x, y int) bool { return means[x].Separated(means[y]) }
	if b.rules.Players() > 1 {
		b.merge()
		fit := elo.Fit(len(b.bots), b.tables, b.anchor)
		for _, bot := range r.bots {
			rating := &Rating{Anchored: fit.Bots[bot].Anchored, Prior: fit.Bots[bot].Prior}
			rating.Elo, rating.EloLow, rating.EloHigh = interval(fit.Bots[bot].Elo, fit.Bots[bot].Error)
			standings[bot].Rating = rating
		}
		score = func(bot int) float64 { return standings[bot].Elo }
		r.separated = fit.Separated
	}

	slices.SortStableFunc(r.bots, func(x, y int) int { return cmp.Compare(score(y), score(x)) })
	r.standings = make([]Standing, len(r.bots))
	for i, bot := range r.bots {
		r.standings[i] = standings[bot]
		r.standings[i].Rank = i + 1
		r.standings[i].Separated = i+1 == len(r.bots) || r.separated(bot, r.bots[i+1])
	}
	return r
}

// standing gives all but a bot's rating and rank, and its points per set.
func (b *scoreboard) standing(c contender) (s Standing, perSet elo.Mean) {
	s = Standing{
		Bot: c.name, Version: c.version,
		Matches: c.sets * int64(b.rules.Players()), Wins: sum(c.seatWins), Forfeits: c.forfeits, SeatWins: c.seatWins,
	}
	if b.rules.Ante() > 0 {
		s.Chips = &c.chips
	}
	if b.rules.Pointy() {
		// Rounds vary most if each scores all or nothing, in a whole set alike.
		seats, rounds := float64(b.rules.Players()), float64(b.rules.Rounds())
		deviation := seats * roundPoints / 2
		perSet = elo.MeanOf(float64(c.sets), c.points, c.pointSquares, rounds*deviation*deviation)
		_, low, high := interval(perSet.Value/seats, perSet.Error/seats)
		s.Points = &Points{
			MeanPoints:    c.points / float64(s.Matches),
			MeanPointsLow: max(low, 0), MeanPointsHigh: min(high, rounds*roundPoints),
			BestPoints: c.bestPoints,
		}
	}
	return s, perSet
}

// interval rounds an estimate to thousandths, and its 95% interval outwards.
func interval(estimate, standardError float64) (value, low, high float64) {
	const unit = 1000
	margin := elo.Z * standardError
	return math.Round(estimate*unit) / unit, math.Floor((estimate-margin)*unit) / unit, math.Ceil((estimate+margin)*unit) / unit
}

// lineUp is a map key for the bots of a table.
func lineUp(bots []int) string {
	var key []byte
	for _, bot := range bots {
		key = binary.AppendUvarint(key, uint64(bot))
	}
	return string(key)
}
