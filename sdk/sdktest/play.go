package sdktest

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A Decision is what a bot was shown, and what it held.
type Decision struct {
	_ struct{}

	View sdk.View
	Hold sdk.Hold
}

// String gives the dice and the faces kept, as in "2 3 4 5 5: keep [5 5]".
func (d Decision) String() string {
	return fmt.Sprintf("%v: keep %v", d.View.Dice, d.View.Dice.Kept(d.Hold))
}

// A Turn is the record of [PlayTurn].
type Turn struct {
	_ struct{}

	Decisions []Decision
	Hand      sdk.Hand // at the end
}

// PlayTurn lets the bot finish its turn from a position. If the dice there are
// unrolled, as in the zero view, it plays the whole turn. The same seed gives
// the same turn. A bot's panic is not caught.
func PlayTurn(bot sdk.Bot, from sdk.View, seed uint64) Turn {
	v := from
	dice := rand.New(rand.NewPCG(seed, 0x7475726e))
	roll := func(hold sdk.Hold) {
		v.Dice = v.Dice.Roll(hold, dice)
		v.Seed = dice.Uint64() >> 11
		v.RollsUsed++
		v.RollsLeft--
	}
	if v.Dice == (sdk.Dice{}) {
		v = beforeRolling(v)
		roll(sdk.Hold{})
	}
	var turn Turn
	for v.RollsLeft > 0 {
		hold := bot(own(v))
		turn.Decisions = append(turn.Decisions, Decision{View: v, Hold: hold})
		if hold == sdk.Stand() {
			break
		}
		roll(hold)
	}
	turn.Hand = v.Hand()
	return turn
}

// beforeRolling completes a view that has no dice yet.
func beforeRolling(v sdk.View) sdk.View {
	v.Round = max(v.Round, 1)
	v.RollsUsed = 0
	v.RollsLeft = hand.MaxRolls
	for _, rival := range v.Rivals {
		if v.Rules.RollLimit() && rival.RollsUsed > 0 {
			v.RollsLeft = rival.RollsUsed
			break
		}
	}
	if v.Rivals == nil {
		for seat := range v.Rules.Players() {
			if seat != v.Seat {
				v.Rivals = append(v.Rivals, sdk.Rival{Seat: seat})
			}
		}
	}
	return v
}

// A Match is the record of [PlayMatch].
type Match struct {
	_ struct{}

	Decisions []Decision // of all seats, in order; each view says whose
	Winner    int        // a seat
	Scores    []int      // by seat
}

// PlayMatch plays one match with the bots seated in this order. The same seed
// gives the same match. It panics unless there is a bot for each seat, and a
// bot's panic is not caught.
func PlayMatch(rules sdk.Rules, seed uint64, bots ...sdk.Bot) Match {
	if len(bots) != rules.Players() {
		panic(fmt.Sprintf("the rules %v need %d bots, and PlayMatch was given %d", rules, rules.Players(), len(bots)))
	}
	var decisions []Decision
	m, err := referee.New(referee.Deal{Rules: rules, Seed: strconv.FormatUint(seed, 10)})
	for err == nil && !m.Over() {
		v := m.View()
		hold := bots[v.Seat](own(v))
		decisions = append(decisions, Decision{View: v, Hold: hold})
		err = m.Hold(hold)
	}
	if err != nil {
		panic(err) // the deal is valid, and the match was not over
	}
	return Match{Decisions: decisions, Winner: m.Winner(), Scores: m.Scores()}
}
