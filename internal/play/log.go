package play

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/bots"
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
	Hold        Kind = "hold"  // a stand is the hold of all five
	Limited     Kind = "limit" // the turn that has just ended leaves the others fewer rolls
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
	Die   int        // of an OrderRoll or a RollOff
	Fault *GameFault // of a Forfeit; Text gives only its reason

	Verdict Verdict // of a RoundEnds or a MatchEnds: Text in its parts
	// Chips are each seat's after a RoundBegins, a RoundEnds or a MatchEnds.
	Chips []int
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
		begins.Chips, _ = chipsAt(g.match, i+1)
		log = append(log, begins)
		limiter, limit := Limit(g.match.Rules(), round, g.Names())
		for _, turn := range round.Turns {
			log = g.appendTurn(log, i+1, turn, faces)
			if turn.Seat == limiter {
				log = append(log, g.entry(Limited, i+1, limiter, limit))
			}
		}
		if ended := Outcome(g.match, i+1, g.Names(), faces); ended.Headline != "" {
			log = append(log, g.verdict(RoundEnds, i+1, round.Winner, ended))
		}
	}
	if g.Over() {
		log = append(log, g.verdict(MatchEnds, len(rounds), g.match.Winner(), Result(g.match, g.Names())))
	}
	return log
}

// StoredLog gives a tournament's match the log that it would have had as a game.
// The names and the faults are by seat.
func StoredLog(m *referee.Match, names []string, faults map[int]*GameFault, faces Faces) []Entry {
	g := &Game{match: m, faults: faults}
	for _, name := range names {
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

func (g *Game) verdict(kind Kind, round, winner int, v Verdict) Entry {
	e := g.entry(kind, round, winner, v.String())
	e.Verdict = v
	e.Chips = g.match.Rounds()[round-1].Chips
	return e
}

func (g *Game) appendTurn(log []Entry, round int, turn referee.Turn, faces Faces) []Entry {
	rules := g.match.Rules()
	add := func(kind Kind, sentence string) *Entry {
		log = append(log, g.entry(kind, round, turn.Seat, g.players[turn.Seat].Name+" "+sentence+"."))
		return &log[len(log)-1]
	}
	if turn.Die != 0 {
		rolled := add(RollOff, "rolled "+faces.Face(turn.Die))
		rolled.Die = turn.Die
	}
	for _, step := range turn.Steps {
		name := HandName(rules, rules.Rank(step.Dice))
		rolled := add(Roll, fmt.Sprintf("rolled %s (%s)", faces.Dice(step.Dice[:]), name))
		rolled.Dice = step.Dice
		if !step.Held {
			continue
		}
		sentence := "held " + faces.Dice(step.Dice.Kept(step.Hold))
		if step.Hold == sdk.Stand() {
			sentence = "stood"
		}
		if reason := bots.Reason(g.players[turn.Seat].Policy, step.View); reason != "" {
			sentence += ": " + reason
		}
		held := add(Hold, sentence)
		held.Dice = step.Dice
		held.Hold = step.Hold
	}
	if turn.Forfeited {
		fault := cmp.Or(g.faults[turn.Seat], &GameFault{})
		forfeited := add(Forfeit, "forfeited the match ("+cmp.Or(fault.Reason, "unknown")+")")
		forfeited.Fault = fault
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

// Status gives the score and the pot in one line, as they were when a round began.
func (g *Game) Status(round int) string {
	rules := g.match.Rules()
	scores := make([]int, len(g.players))
	if round > 1 {
		scores = g.match.Rounds()[round-2].Scores
	}
	status := RoundName(rules, round)
	if rules.Wins() > 0 {
		status += fmt.Sprintf(", first to %d", rules.Wins())
	}
	status += ": " + byName(g.Names(), "%d", scores)
	if _, pot := chipsAt(g.match, round); pot > 0 {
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
