package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// evaluateMany follows a round of Dice Poker for three or more, seat by seat.
func evaluateMany(seats []*Profile) (o Outcome) {
	takes := takeRound(seats, func(Turn, *Course, float64) {})
	for seat, chance := range firstTo(seats[0].rules.Wins(), takes) {
		o[seat].Win = chance
	}
	return o
}

// A standing is what the next seat meets in a round of Dice Poker.
type standing struct {
	best  Ending
	limit int
}

// holders are the chances of a standing: by the seat that holds its hand alone, and last that it is tied.
type holders [hand.MaxPlayers + 1]float64

const tied = hand.MaxPlayers

func (h *holders) sum() (chance float64) {
	for _, part := range h {
		chance += part
	}
	return chance
}

// standings are the holders of each standing, by its limit and its hand's rolls and number.
type standings [hand.MaxRolls + 1][hand.MaxRolls + 1][hand.Count]holders

func (s *standings) at(key standing) *holders { return &s[key.limit][key.best.Rolls][key.best.Hand] }

// all yields those that can arise.
func (s *standings) all(yield func(standing, *holders) bool) {
	for limit := range s {
		for rolls := range s[limit] {
			for h := range s[limit][rolls] {
				key := standing{Ending{uint8(h), uint8(rolls)}, limit}
				held := s.at(key)
				if held.sum() > 0 && !yield(key, held) {
					return
				}
			}
		}
	}
}

// turn gives a seat's turn, with the best hand in the earliest seat that can have it.
func (s standing) turn(rules hand.Rules, seat int) Turn {
	t := Turn{View: view.View{Round: 1, Seat: uint8(seat)}, Limit: s.limit}
	holder := 0
	if seat > 0 && limitAfter(rules, int(s.best.Rolls)) != s.limit {
		holder = 1
	}
	t.View.Seats[holder] = view.Seat{Hand: s.best.Hand, Rolls: s.best.Rolls}
	return t
}

// takeRound gives each seat's chance to take a round, draws replayed.
func takeRound(seats []*Profile, visit Visit) []float64 {
	rules := seats[0].rules
	strength := func(e Ending) uint16 { return rules.Ranking().Strength[e.Rolls][e.Hand] }
	before := new(standings)
	after := new(standings)
	before.at(standing{limit: hand.MaxRolls})[tied] = 1
	for seat, profile := range seats {
		*after = standings{}
		for s, held := range before.all {
			turn := s.turn(rules, seat)
			share := held.sum()
			course := turn.Follow(profile.policy)
			visit(turn, course, share)
			var beaten float64
			for end, chance := range course.Endings {
				switch {
				case strength(end) < strength(s.best):
					beaten += chance
				case strength(end) == strength(s.best):
					after.at(s)[tied] += share * chance
				default:
					after.at(standing{end, turn.Reply(rules, end).Limit})[seat] += share * chance
				}
			}
			for holder, chance := range held {
				after.at(s)[holder] += chance * beaten
			}
		}
		before, after = after, before
	}
	takes := make([]float64, len(seats))
	decided := 0.0
	for _, held := range before.all {
		for seat, chance := range held[:len(seats)] {
			takes[seat] += chance
			decided += chance
		}
	}
	for seat := range takes {
		takes[seat] /= decided
	}
	return takes
}

// firstTo gives each seat's chance to be the first to take so many rounds.
func firstTo(wins int, takes []float64) []float64 {
	chances := make([]float64, len(takes))
	for seat, own := range takes {
		// short[n] is the chance that n rounds, which fall among the rivals
		// counted so far, leave every one of them short of winning.
		short := []float64{1}
		rivals := 0.0
		for rival, take := range takes {
			if rival == seat || take == 0 {
				continue
			}
			rivals += take
			short = shareOut(short, take/rivals, wins)
		}
		exactly := 1.0 // the chance that the rivals take n rounds before the seat has won
		for range wins {
			exactly *= own
		}
		for n, chance := range short {
			chances[seat] += exactly * chance
			exactly *= rivals * float64(wins+n) / float64(n+1)
		}
	}
	return chances
}

// shareOut counts one more rival, who takes this share of the rivals' rounds, into
// the chances that n rounds leave every rival short of winning.
func shareOut(short []float64, share float64, wins int) []float64 {
	next := make([]float64, len(short)+wins-1)
	taken := make([]float64, wins) // the chance that the rival has k of n rounds
	taken[0] = 1
	for n := range next {
		for k := max(n-len(short)+1, 0); k <= min(n, wins-1); k++ {
			next[n] += taken[k] * short[n-k]
		}
		for k := wins - 1; k > 0; k-- {
			taken[k] = taken[k]*(1-share) + taken[k-1]*share
		}
		taken[0] *= 1 - share
	}
	return next
}
