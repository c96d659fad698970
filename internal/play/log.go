package play

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/ui/text"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A Kind says what an entry of the log tells.
type Kind string

// The kinds of entry.
const (
	OrderRoll   Kind = "order" // a die for the turn order, before the first round
	RoundBegins Kind = "round"
	Roll        Kind = "roll"
	Hold        Kind = "hold" // a stand is the hold of all five
	RollOff     Kind = "roll-off"
	Forfeit     Kind = "forfeit"
	RoundEnds   Kind = "round-end"
	MatchEnds   Kind = "match-end"
)

// An Entry is one line of the log.
type Entry struct {
	Kind  Kind
	Round int    // from 1; 0 before the first
	Seat  int    // who acted or won, or referee.Nobody
	Name  string // of that player
	Text  string // a whole sentence, not escaped

	Dice  sdk.Dice // of a Roll or a Hold
	Hold  sdk.Hold
	Die   int    // of an OrderRoll or a RollOff
	Fault *Fault // of a Forfeit; Text gives only its reason
}

// Log tells the match so far. Later calls only add to it.
func (g *Game) Log(faces Faces) []Entry {
	log := slices.Clone(g.order)
	for i, e := range log {
		log[i].Text = fmt.Sprintf("%s rolled %s for the turn order.", e.Name, faces.Face(e.Die))
	}
	rounds := g.match.Rounds()
	for i, round := range rounds {
		begins := Entry{Kind: RoundBegins, Round: i + 1, Seat: referee.Nobody, Text: RoundName(g.match.Rules(), i+1)}
		log = append(log, begins)
		for _, turn := range round.Turns {
			log = g.appendTurn(log, i+1, turn, faces)
		}
		if ended := Outcome(g.match, i+1, g.Names()); ended != "" {
			log = append(log, g.entry(RoundEnds, i+1, round.Winner, ended))
		}
	}
	if g.Over() {
		log = append(log, g.entry(MatchEnds, len(rounds), g.match.Winner(), Result(g.match, g.Names())))
	}
	return log
}

// StoredLog gives a tournament's match the log that it would have had as a game.
// The faults are by seat.
func StoredLog(m *referee.Match, faults map[int]*Fault, faces Faces) []Entry {
	g := &Game{match: m, faults: faults}
	for _, name := range m.Seats() {
		g.players = append(g.players, Player{Name: name})
	}
	return g.Log(faces)
}

func (g *Game) entry(kind Kind, round, seat int, sentence string) Entry {
	e := Entry{Kind: kind, Round: round, Seat: seat, Text: sentence}
	if seat != referee.Nobody {
		e.Name = g.players[seat].Name
	}
	return e
}

func (g *Game) appendTurn(log []Entry, round int, turn referee.Turn, faces Faces) []Entry {
	rules := g.match.Rules()
	add := func(kind Kind, sentence string) *Entry {
		log = append(log, g.entry(kind, round, turn.Seat, g.players[turn.Seat].Name+" "+sentence+"."))
		return &log[len(log)-1]
	}
	if turn.Die != 0 {
		add(RollOff, "rolled "+faces.Face(turn.Die)).Die = turn.Die
	}
	for i, step := range turn.Steps {
		add(Roll, fmt.Sprintf("rolled %s (%s)", faces.Dice(step.Dice[:]), HandName(rules, rules.Rank(step.Dice)))).Dice = step.Dice
		if !step.Held {
			continue
		}
		sentence := "held " + faces.Dice(step.Dice.Kept(step.Hold))
		if step.Hold == sdk.Stand() {
			sentence = "stood"
		}
		if reason := g.reasons[place{round, turn.Seat, i + 1}]; reason != "" {
			sentence += ": " + reason
		}
		held := add(Hold, sentence)
		held.Dice, held.Hold = step.Dice, step.Hold
	}
	if turn.Forfeited {
		fault := g.faults[turn.Seat]
		add(Forfeit, "forfeited the match ("+fault.Reason+")").Fault = fault
	}
	return log
}

// Names lists the players' names by seat.
func (g *Game) Names() []string {
	names := make([]string, len(g.players))
	for seat, p := range g.players {
		names[seat] = p.Name
	}
	return names
}

// Status gives the round and the score in one line.
func (g *Game) Status() string {
	return g.status(len(g.match.Rounds()), g.match.Scores(), g.match.Pot())
}

// StatusAt is the status as it was when a round began. It has no pot for a round
// that has ended.
func (g *Game) StatusAt(round int) string {
	rounds, scores := g.match.Rounds(), make([]int, len(g.players))
	if round == len(rounds) && !g.Over() {
		return g.Status()
	}
	if round > 1 {
		scores = rounds[round-2].Scores
	}
	return g.status(round, scores, 0)
}

func (g *Game) status(round int, scores []int, pot int) string {
	rules := g.match.Rules()
	status := RoundName(rules, round)
	if rules.Wins() > 0 {
		status += fmt.Sprintf(", first to %d", rules.Wins())
	}
	status += ": " + byName(g.Names(), "%d", scores)
	if pot > 0 {
		status += fmt.Sprintf("; pot %d", pot)
	}
	return status
}

// RoundName names a round, counted from 1.
func RoundName(rules sdk.Rules, round int) string {
	switch {
	case rules.Rounds() == 0:
		return fmt.Sprintf("Round %d", round)
	case round > rules.Rounds():
		return "Roll-off"
	}
	return fmt.Sprintf("Round %d of %d", round, rules.Rounds())
}

// Outcome says how a round ended. It is empty for one that is in play, or that
// a forfeit cut short.
func Outcome(m *referee.Match, round int, names []string) string {
	r := m.Rounds()[round-1]
	switch {
	case r.Scores == nil || cutShort(m) && round == len(m.Rounds()):
		return ""
	case r.RollOff && r.Winner == referee.Nobody:
		return "The highest dice are equal, and roll again."
	case r.RollOff:
		return names[r.Winner] + " won the roll-off."
	case hand.Rules(m.Rules()).HasPoints():
		return "Points: " + byName(names, "%d", r.Scores) + "."
	case r.Winner == referee.Nobody:
		return "A draw: nobody scored."
	}
	return names[r.Winner] + " won the round. Score: " + byName(names, "%d", r.Scores) + "."
}

// cutShort reports whether forfeits have left nobody to play against.
func cutShort(m *referee.Match) bool {
	forfeits := 0
	for _, round := range m.Rounds() {
		for _, turn := range round.Turns {
			if turn.Forfeited {
				forfeits++
			}
		}
	}
	return forfeits >= max(1, m.Rules().Players()-1)
}

// Result says how a match that is over ended.
func Result(m *referee.Match, names []string) string {
	var sentence string
	switch {
	case m.Winner() == referee.Nobody:
		return names[0] + " forfeited, and scored nothing."
	case len(names) == 1:
		return names[0] + " scored " + text.Plural(m.Scores()[0], "point") + "."
	case cutShort(m):
		sentence = names[m.Winner()] + " won the match by forfeit."
	default:
		sentence = names[m.Winner()] + " won the match."
	}
	if m.Rules().Ante() > 0 {
		sentence += " Chips: " + byName(names, "%+d", m.Chips()) + "."
	}
	return sentence
}

func byName(names []string, verb string, values []int) string {
	parts := make([]string, len(names))
	for seat, name := range names {
		parts[seat] = fmt.Sprintf("%s "+verb, name, values[seat])
	}
	return strings.Join(parts, ", ")
}
