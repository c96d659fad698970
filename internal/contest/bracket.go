package contest

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// knockoutSize is the most entrants that the exhibition takes.
const knockoutSize = 8

// ErrNoBracket is the error of a contest that has no exhibition, or none yet.
var ErrNoBracket = errors.New("the exhibition follows the final, and needs two rated entrants")

// A Bracket is a knockout of the final's best entrants. It is an exhibition, and changes no rating.
type Bracket struct {
	Rules  string  // the contest's, at two seats
	Rounds [][]Tie // each has half the ties of the one before; those of ties 2i and 2i+1 meet in tie i
}

// A Tie is one match. The better ranked bot comes first here, and takes the second seat.
type Tie struct {
	Bots   [2]string // the second is "" for a bye
	Ranks  [2]int    // among the entrants
	Winner string
	// Match of Tournament can be replayed. It is 0 for a bye, and where a bot failed so badly that there is none.
	Tournament, Match int64
}

// Bracket gives the exhibition of a closed contest, or [ErrNoBracket]. It runs no bot.
func (c *Contest) Bracket(ctx context.Context) (Bracket, error) {
	r, err := c.read(ctx)
	if err != nil {
		return Bracket{}, err
	}
	best, err := r.best()
	if err != nil {
		return Bracket{}, err
	} else if len(best) < 2 || r.exhibition == nil || !r.Revealed {
		return Bracket{}, ErrNoBracket
	}
	b := Bracket{Rules: r.exhibition.Rules}
	for left := seeding(len(best)); len(left) > 1; {
		var ties []Tie
		var winners []int
		for pair := range slices.Chunk(left, 2) {
			tie, winner := r.tie(best, min(pair[0], pair[1]), max(pair[0], pair[1]))
			ties = append(ties, tie)
			winners = append(winners, winner)
		}
		b.Rounds = append(b.Rounds, ties)
		left = winners
	}
	return b, nil
}

// best gives the entries of the final's best entrants, in order.
func (r *reading) best() (entries []int, err error) {
	s, err := r.state()
	if err != nil || r.final == nil {
		return nil, err
	}
	for _, standing := range slices.DeleteFunc(slices.Clone(s.Standings), func(s results.Standing) bool { return isAnchor(r.Settings, s.Bot) }) {
		entries = append(entries, r.current(named(r.Contest, standing.Bot)))
	}
	return entries[:min(len(entries), knockoutSize)], nil
}

// seeding orders the places from 0 so that neighbours meet, and the best meet last. Those past the bots are byes.
func seeding(bots int) []int {
	order := []int{0}
	for range bits.Len(uint(bots - 1)) {
		var next []int
		for _, place := range order {
			next = append(next, place, 2*len(order)-1-place)
		}
		order = next
	}
	return order
}

// tie reads the match between two places. The exhibition has a set for every pair, so that it is played at one go.
func (r *reading) tie(best []int, better, worse int) (tie Tie, winner int) {
	tie = Tie{Bots: [2]string{r.nameOf(best[better])}, Ranks: [2]int{better + 1}}
	winner = better
	if worse < len(best) {
		tie.Bots[1] = r.nameOf(best[worse])
		tie.Ranks[1] = worse + 1
		out := func(place int) bool {
			return slices.ContainsFunc(r.exhibition.Entrants, func(e record.Entrant) bool { return e.Entry == best[place] && e.Disqualified != nil })
		}
		if out(better) && !out(worse) {
			winner = worse
		}
		for _, t := range r.tablesOf(r.exhibition) {
			if i := slices.Index(t.bots, r.botOf[best[better]]); i >= 0 && t.bots[1-i] == r.botOf[best[worse]] {
				// The first match of a set seats the bots in order, and the second the other way.
				tie.Tournament = int64(t.in.ID)
				tie.Match = t.in.FirstMatch(t.number) + int64(1-i)
				if t.sums.Tallies[i].SeatWins[1] == 0 {
					winner = worse
				}
			}
		}
	}
	tie.Winner = r.nameOf(best[winner])
	return tie, winner
}
