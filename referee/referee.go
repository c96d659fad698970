// Package referee runs one match as a state that its caller steps. It does no
// I/O, and rolls the same dice by the same rules as a tournament.
//
// Until the match is [Match.Over], show [Match.View] to the player in that
// view's seat and pass the answer to [Match.Hold].
package referee

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// Nobody is the winner of a drawn or unfinished round or match.
const Nobody = match.Nobody

// ErrOver is the answer to a move in a match that has ended.
var ErrOver = errors.New("the match is over")

// A Deal fixes the dice of a match. Rules and Seed are enough; the other fields
// pick out one match of a tournament.
type Deal struct {
	_ struct{}

	Rules sdk.Rules
	Seed  string
	// Names are the bots at the table, in any order, or nil.
	Names []string
	// The matches of a Set share their dice. Each has another Rotation of the
	// seats. Both count from 0.
	Set      int64
	Rotation int
}

// A Match is one in progress, or the record of one that is over. It is not safe for concurrent use.
type Match struct {
	referee *match.Referee
	dice    *match.Dice
	set     int64
	seats   []string

	state  match.State
	purse  match.Purse
	rounds []Round
	moves  []byte
}

// New starts a match, and rolls up to its first decision.
func New(deal Deal) (*Match, error) {
	rules := hand.Rules(deal.Rules)
	players := deal.Rules.Players()
	if len(deal.Names) != 0 && len(deal.Names) != players {
		return nil, fmt.Errorf("%d names for the %d seats of %v", len(deal.Names), players, rules)
	}
	if deal.Set < 0 || deal.Rotation < 0 || deal.Rotation >= players {
		return nil, fmt.Errorf("set %d has no rotation %d at a table of %d", deal.Set, deal.Rotation, players)
	}
	m := &Match{referee: match.NewReferee(rules), dice: match.NewDice(deal.Seed, rules, deal.Names), set: deal.Set}
	names := slices.Sorted(slices.Values(deal.Names))
	order := m.dice.Order(deal.Set)
	for seat := range names {
		m.seats = append(m.seats, names[order[(seat+deal.Rotation)%players]])
	}
	m.state = m.referee.Start()
	m.rollToDecision()
	return m, nil
}

// Replay plays the moves that [Match.Moves] gave, on the same deal.
func Replay(deal Deal, moves []byte) (*Match, error) {
	m, err := New(deal)
	if err != nil {
		return nil, err
	}
	for i, move := range moves {
		if move > match.ForfeitMove {
			return nil, fmt.Errorf("move %d is neither a hold nor a forfeit", i+1)
		}
		if err := m.move(move); err != nil {
			return nil, fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	return m, nil
}

// Over reports whether the match has ended.
func (m *Match) Over() bool { return m.state.Over() }

// View is what the player to move may know. It is the zero view once the match is over.
func (m *Match) View() sdk.View {
	if m.Over() {
		return sdk.View{}
	}
	return sdkview.Expand(m.referee.Rules, &m.state.View)
}

// Hold makes the move of the player in the view, and rolls up to the next decision.
func (m *Match) Hold(h sdk.Hold) error { return m.move(hand.Mask((*[5]bool)(&h))) }

// Forfeit takes the player in the view out of the match. The others play on,
// and a last one left wins at once.
func (m *Match) Forfeit() error { return m.move(match.ForfeitMove) }

// Rules are the rules of the deal.
func (m *Match) Rules() sdk.Rules { return sdk.Rules(m.referee.Rules) }

// Seats gives the deal's names in order of play.
func (m *Match) Seats() []string { return slices.Clone(m.seats) }

// Winner is the seat that has won, or [Nobody].
func (m *Match) Winner() int { return int(m.state.Winner) }

// Scores gives each seat's rounds won, or its points in Pointy, over the rounds
// that have ended.
func (m *Match) Scores() []int {
	return m.bySeat(func(seat int) int { return int(m.state.Seats[seat].Score) })
}

// Chips gives each seat's winnings less its antes, those of the round in play included.
func (m *Match) Chips() []int {
	return m.bySeat(func(seat int) int { return m.purse.Chips(m.referee, seat) - m.staked() })
}

// Pot is the number of chips on the table.
func (m *Match) Pot() int { return m.purse.Pot(m.referee) + m.staked()*m.referee.Rules.Players() }

// staked is what each seat has paid for the round in play.
func (m *Match) staked() int {
	if m.Over() {
		return 0
	}
	return m.referee.Rules.Ante()
}

// Rounds is the record so far, the round in play included. The caller must not
// change it, and later moves may.
func (m *Match) Rounds() []Round { return m.rounds }

// Moves gives the holds and forfeits so far, a byte each, for [Replay].
func (m *Match) Moves() []byte { return slices.Clone(m.moves) }

func (m *Match) bySeat(value func(seat int) int) []int {
	values := make([]int, m.referee.Rules.Players())
	for seat := range values {
		values[seat] = value(seat)
	}
	return values
}
