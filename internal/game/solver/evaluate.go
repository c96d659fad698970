package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A Policy is a way to play that draws on no randomness.
type Policy struct {
	// Hold must not keep or change the view.
	Hold func(*view.View) uint8
	// Plan, if not nil, saves work in Pointy. Turns of one seat, round and roll
	// limit to whose views it gives the same number must be played alike.
	Plan func(*view.View) int
}

// Policy is perfect play.
func (s *Solver) Policy() Policy { return Policy{s.Best, s.game.situation} }

// A Turn is a turn that is about to begin.
type Turn struct {
	// View has the round, the mover's seat, the scores and the rivals' hands.
	View view.View
	// Limit is the number of rolls allowed.
	Limit int
}

// Opening is the first turn of a match.
func Opening() Turn { return Turn{View: view.View{Round: 1}, Limit: hand.MaxRolls} }

// At turns the view to the mover's holding a hand after so many rolls.
func (t *Turn) At(rolls int, h uint8) *view.View {
	own := t.View.Own()
	own.Hand = h
	own.Rolls = uint8(rolls)
	t.View.RollsLeft = uint8(t.Limit - rolls)
	return &t.View
}

// Follow works out how the turn goes under a policy.
func (t Turn) Follow(p Policy) *Course {
	return follow(t.Limit, func(rolls int, h uint8) uint8 { return p.Hold(t.At(rolls, h)) })
}

// Reply is the turn of the next seat, once this one has ended.
func (t Turn) Reply(rules hand.Rules, end Ending) Turn {
	own := t.View.Own()
	own.Hand = end.Hand
	own.Rolls = end.Rolls
	if t.View.Seat == 0 {
		t.Limit = limitAfter(rules, int(end.Rolls))
	}
	t.View.Seat++
	return t
}

// A Visit is told of each turn that can arise, of how it goes, and of the share
// of its seat's turns that are like it.
type Visit func(t Turn, course *Course, share float64)

// Evaluate gives each seat's exact chance to win a match between policies, or
// in solitaire the mean total. The visit may be nil.
//
// In Dice Poker every round is taken to be played as the first, and at larger
// tables a policy to heed only the best hand so far. Pointy is for one or two.
func Evaluate(rules hand.Rules, seats []Policy, visit Visit) []float64 {
	if visit == nil {
		visit = func(Turn, *Course, float64) {}
	}
	switch {
	case len(seats) != rules.Players() || rules.HasPoints() && len(seats) > 2:
		panic("solver: cannot evaluate these seats under " + rules.String())
	case rules.HasHandToBeat():
		return firstTo(rules.Wins(), takeRound(rules, seats, visit))
	case len(seats) == 2:
		chance := evaluatePointy(rules, seats, visit)
		return []float64{chance, 1 - chance}
	}
	course := Opening().Follow(seats[0])
	visit(Opening(), course, 1)
	return []float64{course.MeanPoints(rules) * float64(rules.Rounds())}
}

// MeanPoints is what the turn earns in Pointy, on average.
func (c *Course) MeanPoints(rules hand.Rules) float64 {
	var mean float64
	for points, chance := range c.points(rules) {
		mean += float64(points) * chance
	}
	return mean
}

func (c *Course) points(rules hand.Rules) (chances [maxPoints + 1]float64) {
	points := &rules.Ranking().Points
	for end, chance := range c.Endings {
		chances[points[end.Hand]] += chance
	}
	return chances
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
				if s.at(key).sum() > 0 && !yield(key, s.at(key)) {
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

// A tally sums chances by key, and keeps the keys in the order that they came,
// so that sums over it are the same in every run.
type tally[K comparable] struct {
	places  map[K]int
	keys    []K
	chances []float64
}

// add reports whether the key is new.
func (t *tally[K]) add(key K, chance float64) bool {
	if place, ok := t.places[key]; ok {
		t.chances[place] += chance
		return false
	}
	if t.places == nil {
		t.places = map[K]int{}
	}
	t.places[key], t.keys, t.chances = len(t.keys), append(t.keys, key), append(t.chances, chance)
	return true
}

// takeRound gives each seat's chance to take a round, draws replayed.
func takeRound(rules hand.Rules, seats []Policy, visit Visit) []float64 {
	strength := func(e Ending) uint16 { return rules.Ranking().Strength[e.Rolls][e.Hand] }
	before := new(standings)
	after := new(standings)
	before.at(standing{limit: hand.MaxRolls})[tied] = 1
	for seat, policy := range seats {
		*after = standings{}
		for s, held := range before.all {
			turn := s.turn(rules, seat)
			share := held.sum()
			course := turn.Follow(policy)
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
