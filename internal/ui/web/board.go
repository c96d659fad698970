package web

import (
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A line is an entry of a match's log, worded for both kinds of face.
type line struct {
	play.Entry
	Cards    string // Text with card faces
	CardsWhy string // the same for Verdict.Why
	Index    int
	Cost     *cost
	Cause    *cause // of a bot's failure here
}

func newLines(log func(play.Faces) []play.Entry) []line {
	pips := log(play.Pips)
	cards := log(play.Cards)
	lines := make([]line, len(pips))
	for i := range lines {
		lines[i] = line{Entry: pips[i], Cards: cards[i].Text, CardsWhy: cards[i].Verdict.Why, Index: i}
		if fault := pips[i].Fault; fault != nil {
			lines[i].Cause = &cause{Reason: fault.Reason}
		}
	}
	return lines
}

// A board is the players, scores and dice as they stand after one line of the log.
// The game and the replay viewer show the same boards.
type board struct {
	Line      line
	Round     string
	Seats     []seat
	Player    string // whose dice are in the middle
	Dice      []die
	Hand      string
	Roll      int // of the turn, from 1; 0 for a single die
	HasPoints bool
	Wins      int
	// Pot and each seat's Chips are shown only with an Ante.
	Ante bool
	Pot  int
	// Limit says why the rest of this round has fewer rolls than usual, if it has.
	Limit string
	// LastRound is the latest to have ended.
	LastRound *endedRound
}

type endedRound struct {
	Name, Limit string
	Verdict     line
}

type seat struct {
	Name                string
	Earned              *int // the points of a round that has just ended
	Score, Chips        int
	Dice                []int
	Hand                string
	Active, Winner, Out bool
}

type die struct {
	Face         int
	Held, Rolled bool
}

// boards gives the board of each line from first up to, but not including, end.
func boards(m *referee.Match, names []string, lines []line, first, end int) []board {
	rules := m.Rules()
	now := board{Round: "Turn order", HasPoints: hand.Rules(rules).HasPoints(), Wins: rules.Wins(), Ante: rules.Ante() > 0}
	for _, name := range names {
		now.Seats = append(now.Seats, seat{Name: name})
	}
	var list []board
	for _, l := range lines[:end] {
		now.follow(m, l)
		if l.Index >= first {
			list = append(list, now)
			now.Seats = slices.Clone(now.Seats)
			now.Dice = slices.Clone(now.Dice)
		}
	}
	return list
}

func (s *board) follow(m *referee.Match, l line) {
	s.Line = l
	for i := range s.Dice {
		s.Dice[i].Rolled = false
	}
	ends := l.Kind == play.RoundEnds || l.Kind == play.MatchEnds
	for i := range s.Seats {
		s.Seats[i].Active = i == l.Seat && !ends
		s.Seats[i].Winner = i == l.Seat && ends
		s.Seats[i].Earned = nil
	}
	if l.Chips != nil {
		s.Pot = 0
		for i, chips := range l.Chips {
			s.Seats[i].Chips = chips
			s.Pot -= chips
		}
	}
	switch l.Kind {
	case play.RoundBegins:
		s.Round = l.Text
		s.Limit = ""
		s.Player = ""
		s.Dice = nil
		s.Hand = ""
		s.Roll = 0
		for i := range s.Seats {
			s.Seats[i].Dice = nil
			s.Seats[i].Hand = ""
		}
	case play.OrderRoll, play.RollOff:
		s.Player = l.Name
		s.Dice = []die{{Face: l.Die, Rolled: true}}
		s.Hand = ""
		s.Roll = 0
		if l.Seat != referee.Nobody {
			s.Seats[l.Seat].Dice = []int{l.Die}
		}
	case play.Roll:
		if s.Seats[l.Seat].Dice == nil {
			s.Dice = nil
			s.Roll = 0
		}
		s.Player = l.Name
		s.Hand = play.HandName(m.Rules(), m.Rules().Rank(l.Dice))
		s.Dice = reroll(s.Dice, l.Dice)
		s.Roll++
		s.Seats[l.Seat].Dice = l.Dice[:]
		s.Seats[l.Seat].Hand = s.Hand
	case play.Hold:
		hold(s.Dice, l.Dice.Kept(l.Hold))
	case play.Limited:
		s.Limit = l.Text
	case play.Forfeit:
		s.Seats[l.Seat].Out = true
	case play.RoundEnds:
		round := m.Rounds()[l.Round-1]
		s.score(round.Scores)
		s.LastRound = &endedRound{s.Round, s.Limit, l}
		for _, turn := range round.Turns {
			if s.HasPoints && !round.RollOff && !turn.Forfeited {
				s.Seats[turn.Seat].Earned = new(turn.Hand.Points())
			}
		}
	case play.MatchEnds:
		s.score(m.Scores())
	}
}

func (s *board) score(scores []int) {
	for i, score := range scores {
		s.Seats[i].Score = score
	}
}

// Verdict reports whether the board ends a round or the match.
func (s board) Verdict() bool { return s.Line.Kind == play.RoundEnds || s.Line.Kind == play.MatchEnds }

// reroll leaves held dice where they lie, although the referee sorts them.
func reroll(dice []die, rolled sdk.Dice) []die {
	if dice == nil {
		dice = make([]die, len(rolled))
	}
	fresh := rolled[:]
	for _, d := range dice {
		if d.Held {
			fresh, _ = takeOut(fresh, d.Face)
		}
	}
	for i, d := range dice {
		if !d.Held {
			dice[i] = die{Face: fresh[0], Rolled: true}
			fresh = fresh[1:]
		}
	}
	return dice
}

// hold marks one die for each face, and prefers those that are held already.
func hold(dice []die, faces []int) {
	faces = slices.Clone(faces)
	before := slices.Clone(dice)
	for _, held := range []bool{true, false} {
		for i, d := range before {
			if d.Held == held {
				faces, dice[i].Held = takeOut(faces, d.Face)
			}
		}
	}
}

func takeOut(faces []int, face int) (rest []int, found bool) {
	i := slices.Index(faces, face)
	if i < 0 {
		return faces, false
	}
	return slices.Delete(faces, i, i+1), true
}
