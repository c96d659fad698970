package referee

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/sdk"
)

// A Round is the record of one turn for each seat that is still playing.
type Round struct {
	_ struct{}

	Turns []Turn
	// RollOff marks a round after the last, in which Pointy's leaders roll one die each.
	RollOff bool
	// Winner is the seat with the best hand or die, or [Nobody].
	Winner int
	// Scores are those of every seat after the round, and nil until it has ended.
	Scores []int
	// Chips are each seat's winnings less its antes at the same moment.
	Chips []int
}

// A Turn is the record of one seat's rolls.
type Turn struct {
	_ struct{}

	Seat  int
	Steps []Step
	// Hand is what the last step's dice are worth.
	Hand sdk.Hand
	// Forfeited marks a turn that ended with a forfeit instead of a hold.
	Forfeited bool
	// Die is the face rolled in a roll-off, where a turn has no steps.
	Die int
}

// A Step is one roll, and the hold that followed it.
type Step struct {
	_ struct{}

	Dice sdk.Dice
	// Held is false after a turn's last allowed roll, at a forfeit, and until
	// the player has moved.
	Held bool
	Hold sdk.Hold
	// View is what the player was shown, or the zero view if it had no choice.
	View sdk.View
}

func (m *Match) move(move uint8) error {
	if m.Over() {
		return ErrOver
	}
	m.moves = append(m.moves, move)
	turn := m.turn()
	round := m.state.Round
	m.referee.Move(&m.state, move)
	turn.Forfeited = move == match.ForfeitMove
	if !turn.Forfeited {
		step := &turn.Steps[len(turn.Steps)-1]
		step.Held = true
		step.Hold = hand.Unmask(move)
		if move != hand.Stand {
			m.recordRoll()
		}
	}
	m.recordEnd(round)
	m.rollToDecision()
	return nil
}

func (m *Match) rollToDecision() {
	for s := &m.state; !s.Over() && !s.Asking(); {
		round := s.Round
		seat := s.Seat
		if int(round) > len(m.rounds) {
			m.rounds = append(m.rounds, Round{RollOff: m.referee.RollOff(round), Winner: Nobody})
		}
		record := &m.rounds[round-1]
		record.Turns = append(record.Turns, Turn{Seat: int(seat)})
		m.referee.Begin(s, m.dice.Draw(m.set, round, seat))
		if record.RollOff {
			m.turn().Die = int(s.Seats[seat].Hand)
		} else {
			m.recordRoll()
		}
		m.recordEnd(round)
	}
}

// turn is the latest turn of the record.
func (m *Match) turn() *Turn {
	turns := m.rounds[len(m.rounds)-1].Turns
	return &turns[len(turns)-1]
}

func (m *Match) recordRoll() {
	turn := m.turn()
	step := Step{Dice: hand.Faces[m.state.Seats[turn.Seat].Hand]}
	if m.state.Asking() {
		step.View = m.View()
	}
	turn.Steps = append(turn.Steps, step)
	turn.Hand = m.Rules().RankAfter(step.Dice, len(turn.Steps))
}

// recordEnd closes the round's record if the last step of the match ended it.
func (m *Match) recordEnd(round uint16) {
	if m.state.Round == round && !m.Over() {
		return
	}
	m.purse.Settle(m.referee, &m.state, round)
	record := &m.rounds[round-1]
	record.Winner = int(m.state.Taker)
	record.Scores = m.Scores()
	record.Chips = m.bySeat(func(seat int) int { return m.purse.Chips(m.referee, seat) })
	if record.RollOff {
		record.Winner = m.Winner()
	}
}
