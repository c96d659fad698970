package coach

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

const (
	// probes is how many views of each seat are asked again with another seed,
	// round and score.
	probes       = 1 << 15
	largestBatch = 1 << 13
	seedBits     = 53
)

// notExact is the error of a survey that cannot give a bot's whole policy.
type notExact string

func (n notExact) Error() string { return string(n) }

// A turnHolds is a bot's holds in one turn, by rolls used less one.
type turnHolds [hand.MaxRolls - 1][hand.Count]uint8

// answers are a bot's whole policy.
type answers struct {
	// turns are by the rolls and the hand on which the first seat ended. The first
	// seat's own turn is at [0][0].
	turns     [hand.MaxRolls + 1][hand.Count]turnHolds
	positions int
}

func rivalEnding(v *view.View) solver.Ending {
	if v.Seat == 0 {
		return solver.Ending{}
	}
	return solver.Ending{Hand: v.Seats[0].Hand, Rolls: v.Seats[0].Rolls}
}

func (a *answers) at(v *view.View) *uint8 {
	rival, own := rivalEnding(v), v.Own()
	return &a.turns[rival.Rolls][rival.Hand][own.Rolls-1][own.Hand]
}

func (a *answers) policy() solver.Policy {
	var plans [hand.MaxRolls + 1][hand.Count]int
	numbers := map[turnHolds]int{}
	for rolls := range a.turns {
		for h, s := range &a.turns[rolls] {
			if _, ok := numbers[s]; !ok {
				numbers[s] = len(numbers)
			}
			plans[rolls][h] = numbers[s]
		}
	}
	return solver.Policy{
		Hold: func(v *view.View) uint8 { return *a.at(v) },
		Plan: func(v *view.View) int { rival := rivalEnding(v); return plans[rival.Rolls][rival.Hand] },
	}
}

// turnsBySeat lists the turns with a choice that a bot can meet against the two
// rivals, apart from their round and score.
func turnsBySeat(rules hand.Rules) [][]solver.Turn {
	opening := solver.Opening()
	if rules.Players() == 1 {
		return [][]solver.Turn{{opening}}
	}
	reference, optimal := opening.Follow(referencePolicy(rules)), opening.Follow(solver.For(rules).Policy())
	var replies []solver.Turn
	for rolls := uint8(1); rolls <= hand.MaxRolls; rolls++ {
		for h := range uint8(hand.Count) {
			// In Pointy the score can make a perfect player stand on anything.
			met := rules.HasPoints() || reference.Ends[rolls][h]+optimal.Ends[rolls][h] > 0
			if reply := opening.Reply(rules, solver.Ending{Hand: h, Rolls: rolls}); met && reply.Limit > 1 {
				replies = append(replies, reply)
			}
		}
	}
	return [][]solver.Turn{{opening}, replies}
}

// A position is a hand after so many rolls of a turn.
type position struct {
	turn        *solver.Turn
	rolls, hand uint8
}

func positionsOf(turns []solver.Turn) []position {
	positions := make([]position, 0, len(turns)*(hand.MaxRolls-1)*hand.Count)
	for i := range turns {
		for rolls := 1; rolls < turns[i].Limit; rolls++ {
			for h := range uint8(hand.Count) {
				positions = append(positions, position{&turns[i], uint8(rolls), h})
			}
		}
	}
	return positions
}

// view gives the position at the start of a match, with a new seed.
func (p position) view(random *rand.Rand) view.View {
	v := *p.turn.At(int(p.rolls), p.hand)
	v.Seed = random.Uint64N(1 << seedBits)
	return v
}

// newRandom gives the same draws every time, so that a bot always gets the same questions.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// A survey asks a bot many views, and gives up once they would take too long.
type survey struct {
	*askedBot
	random *rand.Rand

	allowed, spent time.Duration
	asked, total   int
	told           bool
}

// survey asks the bot about every position. The error is a notExact if its
// answers vary or come too slowly.
func (p *askedBot) survey(ctx context.Context, allowed time.Duration) (*answers, error) {
	s, a := survey{askedBot: p, random: newRandom(), allowed: allowed}, new(answers)
	var seats [][]position
	for _, turns := range turnsBySeat(p.rules) {
		seats = append(seats, positionsOf(turns))
		a.positions += len(seats[len(seats)-1])
	}
	s.total = a.positions + probes*len(seats)
	// The first answer includes the bot's start, so it is not timed.
	if _, err := p.ask(ctx, seats[0][0].view(s.random)); err != nil {
		return nil, err
	}
	for _, positions := range seats {
		err := s.each(ctx, len(positions),
			func(i int) view.View { return positions[i].view(s.random) },
			func(v *view.View, hold uint8) error { *a.at(v) = hold; return nil })
		if err != nil {
			return nil, err
		}
		err = s.each(ctx, probes,
			func(int) view.View { return s.later(positions[s.random.IntN(len(positions))].view(s.random)) },
			func(v *view.View, hold uint8) error { return s.compare(ctx, v, *a.at(v), hold) })
		if err != nil {
			return nil, err
		}
	}
	return a, nil
}

// each asks so many views, in batches that grow while the bot keeps pace. It stops at the first error.
func (s *survey) each(ctx context.Context, count int, nth func(int) view.View, answered func(*view.View, uint8) error) error {
	var views []view.View
	for first := 0; first < count; first += len(views) {
		views = views[:0]
		for i := range min(s.asked+1, largestBatch, count-first) {
			views = append(views, nth(first+i))
		}
		began := time.Now()
		holds, err := s.ask(ctx, views...)
		if err != nil {
			return err
		}
		s.spent, s.asked = s.spent+time.Since(began), s.asked+len(views)
		for i, hold := range holds {
			if err := answered(&views[i], hold); err != nil {
				return err
			}
		}
		if err := s.checkPace(); err != nil {
			return err
		}
	}
	return nil
}

// checkPace gives up on a bot that is too slow, and tells the user of a long wait.
func (s *survey) checkPace() error {
	needed := time.Duration(float64(s.spent) * float64(s.total) / float64(s.asked))
	switch {
	case s.spent < s.allowed/20 || s.asked == s.total:
		// A shorter sample would mistake a busy machine for a slow bot.
	case needed > s.allowed:
		return notExact(fmt.Sprintf("asking it about every position would take about %v, and --max-time is %v",
			needed.Round(min(time.Second, s.allowed)), s.allowed))
	case !s.told && needed-s.spent > 2*time.Second:
		s.told = true
		s.host.Notice(fmt.Sprintf("asking %s about every position: about %v more", s.name, (needed - s.spent).Round(time.Second)))
	}
	return nil
}

// later moves a view to some round and score of a match, with a bias to the extremes.
func (s *survey) later(v view.View) view.View {
	seats, random := v.Seats[:s.rules.Players()], s.random
	if wins := s.rules.Wins(); wins > 0 {
		v.Round = uint16(1 + random.IntN(2)*int(3*random.ExpFloat64())) // draws
		for i := range seats {
			seats[i].Score = uint16([]int{0, wins - 1, random.IntN(wins), random.IntN(wins)}[random.IntN(4)])
			v.Round += seats[i].Score
		}
		return v
	}
	points := &s.rules.Ranking().Points
	v.Round = uint16(1 + random.IntN(s.rules.Rounds()))
	for i := range seats {
		tries := 1 + random.IntN(8)
		for range v.Round - 1 {
			var best uint8
			for range tries {
				best = max(best, points[random.IntN(hand.Count)])
			}
			seats[i].Score += uint16(best)
		}
	}
	return v
}

// compare gives a notExact that names the cause, if a later view got another hold than the first.
func (s *survey) compare(ctx context.Context, later *view.View, first, hold uint8) error {
	kept := &hand.Kept[later.Own().Hand]
	if kept[first] == kept[hold] {
		return nil
	}
	// The same position again, in the first round and in this one, with other seeds.
	views := make([]view.View, 16)
	for i := range views {
		views[i] = *later
		if views[i].Seed = s.random.Uint64N(1 << seedBits); i%2 == 0 {
			views[i].Round, views[i].Seats[0].Score, views[i].Seats[1].Score = 1, 0, 0
		}
	}
	again, err := s.ask(ctx, views...)
	if err != nil {
		return err
	}
	for i, answer := range again {
		if kept[answer] != kept[[2]uint8{first, hold}[i%2]] {
			return notExact("its answers vary with the seed, or by chance")
		}
	}
	return notExact("its answers vary with the round or the score")
}
