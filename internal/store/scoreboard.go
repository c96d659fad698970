package store

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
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
	bots   []botSums
	tables []elo.Table
}

// botSums are the sums of one version of a bot over all tables.
type botSums struct {
	name, version                  string
	sets, forfeits, strikes, chips int64
	seatWins                       []int64
	points, pointSquares           float64
	bestPoints                     int64
}

func newScoreboard(rules string) (*scoreboard, error) {
	parsed, err := hand.ParseRules(rules)
	return &scoreboard{rules: parsed, anchor: -1}, err
}

// enter adds a bot. Bots are entered by name, then version, which breaks ties.
func (b *scoreboard) enter(name, version string) {
	b.bots = append(b.bots, botSums{name: name, version: version, seatWins: make([]int64, b.rules.Players())})
}

// add counts a table, whose bots have these places on the board.
func (b *scoreboard) add(bots []int, sums *Totals) {
	n := len(bots)
	sets := sums.played.Sets()
	table := elo.Table{Bots: slices.Clone(bots), Sets: sets, Wins: make([]int64, n), Products: make([]int64, 0, n*n)}
	for i, tally := range sums.Tallies {
		c := &b.bots[bots[i]]
		c.sets += sets
		c.forfeits += tally.Forfeits
		c.strikes += tally.Strikes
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
	standings []StandingRow
	bots      []int // each standing's place on the board
	// separated reports whether the data tells two bots of the board apart.
	separated func(a, b int) bool
}

func (b *scoreboard) rank() ranking {
	var r ranking
	standings := make([]StandingRow, len(b.bots))
	means := make([]elo.Mean, len(b.bots))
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
			s := &standings[bot]
			rating := fit.Bots[bot]
			value, low, high := interval(rating.Elo, rating.Error)
			s.Elo = &value
			s.EloLow = &low
			s.EloHigh = &high
			s.Anchored = &rating.Anchored
			s.Prior = &rating.Prior
		}
		score = func(bot int) float64 { return *standings[bot].Elo }
		r.separated = fit.Separated
	}

	slices.SortStableFunc(r.bots, func(x, y int) int { return cmp.Compare(score(y), score(x)) })
	r.standings = make([]StandingRow, len(r.bots))
	for i, bot := range r.bots {
		r.standings[i] = standings[bot]
		r.standings[i].Rank = i + 1
		r.standings[i].Separated = i+1 == len(r.bots) || r.separated(bot, r.bots[i+1])
	}
	return r
}

// standing gives all but a bot's rating and rank, and its points per set.
func (b *scoreboard) standing(c botSums) (s StandingRow, perSet elo.Mean) {
	seatWins, _ := json.Marshal(c.seatWins) // a list of integers always encodes
	s = StandingRow{
		Bot: c.name, Version: c.version,
		Matches: c.sets * int64(b.rules.Players()), Wins: sum(c.seatWins), Forfeits: c.forfeits, Strikes: c.strikes, SeatWins: string(seatWins),
	}
	if b.rules.Ante() > 0 {
		s.Chips = &c.chips
	}
	if b.rules.HasPoints() {
		// Rounds vary most if each scores all or nothing, in a whole set alike.
		seats := float64(b.rules.Players())
		rounds := float64(b.rules.Rounds())
		deviation := seats * roundPoints / 2
		perSet = elo.MeanOf(float64(c.sets), c.points, c.pointSquares, rounds*deviation*deviation)
		_, low, high := interval(perSet.Value/seats, perSet.Error/seats)
		s.Points = new(c.points / float64(s.Matches))
		s.BestPoints = &c.bestPoints
		s.PointsLow = new(max(low, 0))
		s.PointsHigh = new(min(high, rounds*roundPoints))
	}
	return s, perSet
}

// interval rounds an estimate to thousandths, and its 95% interval outwards.
func interval(estimate, standardError float64) (value, low, high float64) {
	const unit = 1000
	margin := elo.Z * standardError
	return math.Round(estimate*unit) / unit, math.Floor((estimate-margin)*unit) / unit, math.Ceil((estimate+margin)*unit) / unit
}

// TableKey is a map key for the bots of a table.
func TableKey(bots []int) string {
	var key []byte
	for _, bot := range bots {
		key = binary.AppendUvarint(key, uint64(bot))
	}
	return string(key)
}
