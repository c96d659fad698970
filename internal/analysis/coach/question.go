package coach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/internal/wire"
)

// A Question is a view as the flags of advise state it. Only Hand is needed: a
// field that is 0 or empty takes the likeliest value.
type Question struct {
	Hand      uint8
	RollsLeft int
	// ToBeat has the hands of the earlier seats, in order. Seats that it leaves
	// out have done as badly as can be.
	ToBeat []uint8
	// RivalRolls has the rolls that each of those hands took, or one number for all.
	RivalRolls []int
	// Seat counts from 0. It defaults to the one after ToBeat, but to the last
	// if that is a single hand.
	Seat, Round, Score int
	// RivalScores has a score for each rival in order, or one for all.
	RivalScores []int
	Seed        uint64
}

// View checks the question against the rules, and gives what its player would see.
func (q Question) View(rules hand.Rules) (view.View, error) {
	for _, settle := range []func(hand.Rules) error{q.settleSeat, q.settleRolls, q.settleScores} {
		if err := settle(rules); err != nil {
			return view.View{}, err
		}
	}
	turn := solver.Opening()
	turn.View.Round = uint16(q.Round)
	turn.View.Seed = q.Seed
	for seat, score := range slices.Insert(slices.Clone(q.RivalScores), q.Seat, q.Score) {
		turn.View.Seats[seat].Score = uint16(score)
	}
	for seat := range q.Seat {
		end := solver.Ending{Hand: rules.Ranking().Weakest(), Rolls: uint8(q.RivalRolls[0])}
		if seat < len(q.ToBeat) {
			end = solver.Ending{Hand: q.ToBeat[seat], Rolls: uint8(q.RivalRolls[seat])}
		}
		turn = turn.Reply(rules, end)
	}
	return *turn.At(turn.Limit-q.RollsLeft, q.Hand), nil
}

func (q *Question) usualSeat(rules hand.Rules) int {
	if len(q.ToBeat) == 1 {
		return rules.Players() - 1
	}
	return len(q.ToBeat)
}

func (q *Question) settleSeat(rules hand.Rules) error {
	last := rules.Players() - 1
	hands := len(q.ToBeat)
	q.Seat = cmp.Or(q.Seat, min(q.usualSeat(rules), last))
	namesRival := hands > 0 || len(q.RivalRolls) > 0 || highest(q.RivalScores) > 0
	switch {
	case last == 0 && namesRival:
		return usage.Errorf("solitaire has no rival: leave out --to-beat, --rival-rolls and --rival-score")
	case q.Seat > last:
		return usage.Errorf("--seat counts from 0, so under %v the last is %d, not %d", rules, last, q.Seat)
	case hands == 0 && q.Seat+len(q.RivalRolls) > 0:
		return usage.Errorf("after the first seat a rival has played: give its dice with --to-beat")
	case hands > q.Seat:
		return usage.Errorf("--to-beat is given %d times, once for each earlier rival, but under %v seat %d comes after only %s",
			hands, rules, q.Seat, text.Plural(q.Seat, "rival"))
	}
	return nil
}

// highest gives the greatest of some counts, or 0 if there are none.
func highest(counts []int) (most int) {
	for _, count := range counts {
		most = max(most, count)
	}
	return most
}

// forEach gives a number for each of so many things, from a flag that was given once for all or once for each.
func forEach(flag string, given []int, usual, count int, thing string) ([]int, error) {
	switch len(given) {
	case count:
		return given, nil
	case 0:
		return slices.Repeat([]int{usual}, count), nil
	case 1:
		return slices.Repeat(given, count), nil
	}
	return nil, usage.Errorf("%s has %d numbers for %s: give one for all, or one for each in the order of the seats", flag, len(given), text.Plural(count, thing))
}

func (q *Question) settleRolls(rules hand.Rules) (err error) {
	q.RivalRolls, err = forEach("--rival-rolls", q.RivalRolls, hand.MaxRolls, len(q.ToBeat), "hand")
	if err != nil {
		return err
	}
	limit := hand.MaxRolls
	if rules.Has(hand.RollLimit) && q.Seat > 0 {
		limit = q.RivalRolls[0]
	}
	q.RollsLeft = cmp.Or(q.RollsLeft, limit-1)
	switch {
	case limit == 1:
		return usage.Errorf("under roll-limit a rival that stood on its first roll leaves you one roll, and nothing to choose")
	case highest(q.RivalRolls) > limit:
		return usage.Errorf("under roll-limit no seat gets more rolls than the first took, which --rival-rolls gives as %d", limit)
	case q.RollsLeft >= limit:
		return usage.Errorf("this turn has %d rolls, so --rolls-left cannot be %d", limit, q.RollsLeft)
	}
	return nil
}

// usualRound is the earliest in which the scores can stand so.
func (q *Question) usualRound(rules hand.Rules) int {
	if rules.Wins() == 0 {
		return 1
	}
	round := 1 + q.Score
	for _, score := range q.RivalScores {
		round += score
	}
	return round
}

func (q *Question) settleScores(rules hand.Rules) (err error) {
	q.RivalScores, err = forEach("--rival-score", q.RivalScores, 0, rules.Players()-1, "rival")
	if err != nil {
		return err
	}
	q.Round = cmp.Or(q.Round, q.usualRound(rules))
	top := max(q.Score, highest(q.RivalScores))
	switch {
	case rules.Wins() > 0 && top >= rules.Wins():
		return usage.Errorf("at a score of %d the match is over: under %v it takes %d to win", top, rules, rules.Wins())
	case rules.Wins() > 0:
	case q.Round > rules.Rounds():
		return usage.Errorf("under %v the last round is %d, so there is no round %d", rules, rules.Rounds(), q.Round)
	case top > hand.MaxPoints*(q.Round-1):
		return usage.Errorf("nobody can have %d points before round %d; give the round, and the scores before it", top, q.Round)
	}
	return nil
}

// ParseView reads a line of the line protocol, and checks that its scores can stand so.
func ParseView(line string) (hand.Rules, view.View, error) {
	// On Windows it is typed with single quotes. No text in a view has an apostrophe.
	rules, v, err := wire.ParseLine(strings.ReplaceAll(line, "'", `"`))
	if err == nil {
		q := questionOf(rules, &v)
		err = q.settleScores(rules)
	}
	if err != nil {
		return rules, v, usage.Errorf("--view: %v", err)
	}
	return rules, v, nil
}

// questionOf states the whole of a view in which nobody has forfeited.
func questionOf(rules hand.Rules, v *view.View) Question {
	p := positionOf(rules, v)
	q := Question{
		Hand: v.Own().Hand, RollsLeft: p.RollsLeft, Seat: p.Seat, Round: p.Round,
		Score: p.Score, RivalScores: rivalScores(rules, v), Seed: v.Seed,
	}
	for _, rival := range v.Seats[:v.Seat] {
		q.ToBeat = append(q.ToBeat, rival.Hand)
		q.RivalRolls = append(q.RivalRolls, int(rival.Rolls))
	}
	return q
}

// command gives the advise command for a whole question, less the flags that are at their defaults.
func (q Question) command(rules hand.Rules) string {
	joined := func(numbers []int, between string) string {
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", between)
	}
	command := "dicearena advise " + joined(hand.Faces[q.Hand][:], "")
	flag := func(name string, value, usual any) {
		if value != usual {
			command += fmt.Sprintf(" --%s %v", name, value)
		}
	}
	list := func(name string, values []int, usual int) {
		if len(values) > 0 && slices.Min(values) == slices.Max(values) {
			values = values[:1]
		}
		if len(values) > 0 {
			flag(name, joined(values, ","), fmt.Sprint(usual))
		}
	}
	flag("rules", rules, hand.Rules{})
	flag("rolls-left", q.RollsLeft, hand.MaxRolls-1)
	for _, h := range q.ToBeat {
		flag("to-beat", joined(hand.Faces[h][:], ""), nil)
	}
	list("rival-rolls", q.RivalRolls, hand.MaxRolls)
	flag("seat", q.Seat, q.usualSeat(rules))
	flag("round", q.Round, q.usualRound(rules))
	flag("score", q.Score, 0)
	list("rival-score", q.RivalScores, 0)
	flag("seed", q.Seed, uint64(0))
	return command
}
