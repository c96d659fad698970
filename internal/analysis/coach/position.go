package coach

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

// A Measure is what the values of holds count.
type Measure string

// The measures.
const (
	RoundChance Measure = "round"  // Dice Poker: the chance to take the round, draws replayed
	MatchChance Measure = "match"  // two-player Pointy: the chance to win the match
	TurnPoints  Measure = "points" // other Pointy: the turn's mean points
)

func measureOf(rules hand.Rules) Measure {
	return [...]Measure{hand.TakeRound: RoundChance, hand.WinMatch: MatchChance, hand.MostPoints: TurnPoints}[rules.Aim()]
}

// A Position is a decision as a person would state it. Only Dice is needed: a
// number that is 0 takes the likeliest value.
type Position struct {
	Dice      []int `json:"dice"`
	RollsLeft int   `json:"rolls_left"`
	// ToBeat is the best hand of the earlier seats, and nil in the first.
	ToBeat []int `json:"to_beat"`
	// RivalRolls is the rolls that ToBeat took, which is also any roll limit.
	RivalRolls int `json:"rival_rolls"`
	// Seat counts from 0. With ToBeat it defaults to the last.
	Seat  int `json:"seat"`
	Round int `json:"round"`
	// The scores are those before this round.
	Score      int `json:"score"`
	RivalScore int `json:"rival_score"`
	// Seed is the view's, for a bot that draws on it.
	Seed uint64 `json:"-"`
}

// positionOf states a view of one or two players.
func positionOf(rules hand.Rules, v *view.View) Position {
	own := v.Own()
	p := Position{
		Dice: hand.Keep(own.Hand).Faces(), RollsLeft: int(v.RollsLeft), Seat: int(v.Seat), Round: int(v.Round),
		Score: int(own.Score), RivalScore: int(v.Seats[1-v.Seat%2].Score), Seed: v.Seed,
	}
	if best, ok := v.ToBeat(rules.Ranking()); ok {
		p.ToBeat, p.RivalRolls = hand.Keep(best.Hand).Faces(), int(best.Rolls)
	}
	return p
}

// Essentials leaves out of a position what cannot change its advice.
func (p Position) Essentials(rules hand.Rules) Position {
	if !rules.Has(hand.FewerRolls | hand.RollLimit) {
		p.RivalRolls = 0
	}
	if measureOf(rules) != MatchChance {
		p.Round, p.Score, p.RivalScore = 1, 0, 0
	}
	return p
}

// Command gives the advise command for the position, with only the flags that it needs.
func (p Position) Command(rules hand.Rules) string {
	digits := func(faces []int) (text string) {
		for _, face := range faces {
			text += strconv.Itoa(face)
		}
		return text
	}
	words := []string{"dicearena advise", digits(p.Dice)}
	flag := func(name, value, usual string) {
		if value != usual {
			words = append(words, name, value)
		}
	}
	flag("--rules", rules.String(), hand.Rules{}.String())
	flag("--rolls-left", strconv.Itoa(p.RollsLeft), "2")
	flag("--to-beat", digits(p.ToBeat), "")
	flag("--rival-rolls", strconv.Itoa(cmp.Or(p.RivalRolls, hand.MaxRolls)), "3")
	flag("--round", strconv.Itoa(p.Round), "1")
	flag("--score", strconv.Itoa(p.Score), "0")
	flag("--rival-score", strconv.Itoa(p.RivalScore), "0")
	return strings.Join(words, " ")
}

// view checks the position against the rules, fills in its defaults, and gives
// what its player would see.
func (p *Position) view(rules hand.Rules) (*view.View, error) {
	if err := cmp.Or(p.settleSeat(rules), p.settleRolls(rules), p.settleScore(rules)); err != nil {
		return nil, err
	}
	turn := solver.Opening()
	turn.View.Round, turn.View.Seed = uint16(p.Round), p.Seed
	for seat := range rules.Players() {
		turn.View.Seats[seat].Score = uint16(p.RivalScore)
	}
	for seat := range p.Seat {
		// The seats between the first and the mover have done as badly as can be.
		end := solver.Ending{Hand: weakest(rules), Rolls: uint8(p.RivalRolls)}
		if seat == 0 {
			end.Hand = handOf(&p.ToBeat)
		}
		turn = turn.Reply(rules, end)
	}
	turn.View.Own().Score = uint16(p.Score)
	return turn.At(turn.Limit-p.RollsLeft, handOf(&p.Dice)), nil
}

// handOf numbers five valid dice, and puts them in order.
func handOf(dice *[]int) uint8 {
	h, _ := hand.Of((*[5]int)(*dice))
	*dice = hand.Keep(h).Faces()
	return h
}

func weakest(rules hand.Rules) uint8 {
	strengths := rules.Ranking().Strength[hand.MaxRolls][:hand.Count]
	return uint8(slices.Index(strengths, slices.Min(strengths)))
}

func (p *Position) settleSeat(rules hand.Rules) error {
	last := rules.Players() - 1
	switch {
	case last == 0 && (p.ToBeat != nil || p.RivalRolls != 0 || p.RivalScore != 0):
		return usage.Errorf("solitaire has no rival: leave out --to-beat, --rival-rolls and --rival-score")
	case p.Seat > last:
		return usage.Errorf("--seat counts from 0, so under %v the last is %d, not %d", rules, last, p.Seat)
	case p.ToBeat == nil && (p.Seat > 0 || p.RivalRolls != 0):
		return usage.Errorf("after the first seat a rival has played: give its dice with --to-beat")
	case p.ToBeat != nil:
		p.Seat, p.RivalRolls = cmp.Or(p.Seat, last), cmp.Or(p.RivalRolls, hand.MaxRolls)
	}
	return nil
}

func (p *Position) settleRolls(rules hand.Rules) error {
	most := hand.MaxRolls - 1
	if rules.Has(hand.RollLimit) && p.ToBeat != nil {
		most = p.RivalRolls - 1
	}
	switch p.RollsLeft = cmp.Or(p.RollsLeft, most); {
	case most == 0:
		return usage.Errorf("under roll-limit a rival that stood on its first roll leaves you one roll, and nothing to choose")
	case p.RollsLeft > most:
		return usage.Errorf("this turn has %d rolls, so --rolls-left cannot be %d", most+1, p.RollsLeft)
	}
	return nil
}

func (p *Position) settleScore(rules hand.Rules) error {
	highest := max(p.Score, p.RivalScore)
	if rules.Wins() > 0 {
		if p.Round = cmp.Or(p.Round, p.Score+p.RivalScore*(rules.Players()-1)+1); highest >= rules.Wins() {
			return usage.Errorf("at a score of %d the match is over: under %v it takes %d to win", highest, rules, rules.Wins())
		}
		return nil
	}
	p.Round = cmp.Or(p.Round, 1)
	switch most := int(slices.Max(rules.Ranking().Points[:])) * (p.Round - 1); {
	case p.Round > rules.Rounds():
		return usage.Errorf("under %v the last round is %d, so --round cannot be %d", rules, rules.Rounds(), p.Round)
	case highest > most:
		return usage.Errorf("nobody can have %d points before round %d; give the round with --round, and the scores before it", highest, p.Round)
	}
	return nil
}
