package contest

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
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
	Bots   [2]string // their public names; the second is "" for a bye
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
	best, err := bestOfFinal(r)
	if err != nil {
		return Bracket{}, err
	}
	if len(best) < 2 || r.exhibition == nil || !r.Revealed {
		return Bracket{}, ErrNoBracket
	}
	k := knockout{r.entries, r.exhibition, best}
	b := Bracket{Rules: r.exhibition.Rules}
	for left := seeding(len(best)); len(left) > 1; {
		var ties []Tie
		var winners []int
		for pair := range slices.Chunk(left, 2) {
			tie, winner := k.tie(min(pair[0], pair[1]), max(pair[0], pair[1]))
			ties = append(ties, tie)
			winners = append(winners, winner)
		}
		b.Rounds = append(b.Rounds, ties)
		left = winners
	}
	return b, nil
}

// bestOfFinal gives the entries of the final's best entrants, in order.
func bestOfFinal(r *reading) (entries []entryID, err error) {
	if r.final == nil {
		return nil, nil
	}
	ranked, err := r.ranking()
	if err != nil {
		return nil, err
	}
	for _, standing := range ranked.standings {
		if len(entries) < knockoutSize && !isAnchor(r.Settings, standing.Bot) {
			entrant := named(r.Contest, standing.Bot)
			entries = append(entries, r.lineup.current(entrant))
		}
	}
	return entries, nil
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

// A knockout reads ties from the exhibition, in which every pair has played a set.
type knockout struct {
	entries    *catalog
	exhibition *store.ContestTournament
	places     []entryID // the best first
}

// tie reads the match between two places, and gives the place that goes on.
func (k knockout) tie(better, worse int) (tie Tie, winner int) {
	tie.Bots[0] = k.entries.publicNameOf(k.places[better])
	tie.Ranks[0] = better + 1
	tie.Winner = tie.Bots[0]
	if worse >= len(k.places) {
		return tie, better
	}
	tie.Bots[1] = k.entries.publicNameOf(k.places[worse])
	tie.Ranks[1] = worse + 1
	upset := k.isOut(better) && !k.isOut(worse)
	for t := range tablesOf(k.exhibition) {
		seated := entriesAt(t.in.Plan, t.seated)
		i := slices.Index(seated, k.places[better])
		if i < 0 || seated[1-i] != k.places[worse] {
			continue
		}
		// The first match of a set seats the bots in order, and the second the other way.
		tie.Tournament = int64(t.in.ID)
		tie.Match = t.in.FirstMatch(t.number) + int64(1-i)
		upset = t.sums.Tallies[i].SeatWins[1] == 0
	}
	if !upset {
		return tie, better
	}
	tie.Winner = tie.Bots[1]
	return tie, worse
}

func (k knockout) isOut(place int) bool {
	return slices.ContainsFunc(k.exhibition.Entrants, func(e record.Entrant) bool {
		return e.Entry == k.places[place] && e.Disqualified != nil
	})
}
