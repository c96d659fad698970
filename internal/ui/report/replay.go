package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

type replayMatch struct {
	Tournament int64            `json:"tournament"`
	Match      int64            `json:"match"`
	Rules      sdk.Rules        `json:"rules"`
	Seats      []string         `json:"seats"`
	Winner     *int             `json:"winner"`
	Scores     []int            `json:"scores"`
	Chips      []int            `json:"chips,omitzero"`
	Forfeits   []replay.Forfeit `json:"forfeits"`
	Rounds     []replayRound    `json:"rounds"`
	// RollOffs are apart, so that Pointy has just its agreed number of rounds.
	RollOffs [][]replayDie `json:"roll_offs,omitzero"`
}

type replayRound struct {
	Winner *int         `json:"winner"`
	Scores []int        `json:"scores"`
	Turns  []replayTurn `json:"turns"`
}

type replayTurn struct {
	Seat      int          `json:"seat"`
	Hand      string       `json:"hand"`
	Points    *int         `json:"points,omitzero"`
	Forfeited bool         `json:"forfeited,omitzero"`
	Steps     []replayStep `json:"steps"`
}

type replayStep struct {
	Dice sdk.Dice `json:"dice"`
	Keep []int    `json:"keep,omitzero"` // nil where there was no hold
}

type replayDie struct {
	Seat int `json:"seat"`
	Die  int `json:"die"`
}

// A replayRoll is a row of CSV, which cannot nest steps in turns in rounds.
type replayRoll struct {
	Round   int    `json:"round"`
	Seat    int    `json:"seat"`
	Bot     string `json:"bot"`
	Roll    int    `json:"roll"`
	Dice    []int  `json:"dice"`
	Hand    string `json:"hand"`
	Keep    []int  `json:"keep"`
	Forfeit string `json:"forfeit"`
	Winner  *int   `json:"winner"` // of the round
}

// Replay prints a match roll by roll. The function gives the command that puts a bot in a view.
func Replay(w io.Writer, format Format, m *replay.Match, faces play.Faces, reproduce func(bot, view string) string) error {
	return Print(w, format, replayJSON(m), replayRolls(m), func(p *Page) {
		names := m.Seats()
		p.Heading(fmt.Sprintf("Tournament %d, match %d", m.Tournament, m.Number))
		p.Textf("Rules %v; in order of play: %s", m.Rules(), text.Series(names, "and"))
		for i, round := range m.Rounds() {
			p.Heading(play.RoundName(m.Rules(), i+1))
			p.round(m, round, faces)
			if _, limit := play.Limit(m.Rules(), round, names); limit != "" {
				p.Note(limit)
			}
			if outcome := play.Outcome(m.Match, i+1, names, faces).String(); outcome != "" {
				p.Note(outcome)
			}
		}
		for _, f := range m.Forfeits {
			p.Textf("%s forfeited (%s):", names[f.Seat], cmp.Or(f.Reason, "unknown"))
			p.Block(f.Detail)
		}
		for _, f := range m.Faults {
			if !slices.ContainsFunc(m.Forfeits, func(forfeit replay.Forfeit) bool { return forfeit.Seat == f.Seat }) {
				p.Textf("%s had a strike (%s), and played on:", names[f.Seat], f.Reason)
				p.Block(f.Detail)
			}
			if f.View != "" {
				p.Textf("Ask %s that view again with:", names[f.Seat])
				p.Block(reproduce(names[f.Seat], f.View))
			}
		}
		p.Text(play.Result(m.Match, names).String())
	})
}

func (p *Page) round(m *replay.Match, round referee.Round, faces play.Faces) {
	columns := []Column{{Title: "Bot", Wraps: true}, {Title: "Dice"}, {Title: "Hand"}, {Title: "Then"}}
	if round.RollOff {
		columns = []Column{columns[0], {Title: "Die"}}
	}
	var rows [][]string
	for _, turn := range round.Turns {
		name := m.Seats()[turn.Seat]
		if round.RollOff {
			rows = append(rows, []string{name, faces.Face(turn.Die)})
		}
		for _, step := range turn.Steps {
			then := ""
			switch {
			case step.Held && step.Hold == sdk.Stand():
				then = "stands"
			case step.Held:
				then = "holds " + faces.Dice(step.Dice.Kept(step.Hold))
			case turn.Forfeited:
				then = "forfeits"
			}
			rows = append(rows, []string{name, faces.Dice(step.Dice[:]), play.HandName(m.Rules(), m.Rules().Rank(step.Dice)), then})
			name = ""
		}
	}
	p.Grid(columns, rows)
}

func replayJSON(m *replay.Match) replayMatch {
	whole := replayMatch{
		Tournament: m.Tournament, Match: m.Number, Rules: m.Rules(), Seats: m.Seats(),
		Winner: seatOrNull(m.Winner()), Scores: m.Scores(), Forfeits: m.Forfeits,
	}
	if m.Rules().Ante() > 0 {
		whole.Chips = m.Chips()
	}
	for _, round := range m.Rounds() {
		r := replayRound{Winner: seatOrNull(round.Winner), Scores: round.Scores}
		var dice []replayDie
		for _, turn := range round.Turns {
			t := replayTurn{Seat: turn.Seat, Hand: turn.Hand.Category().String(), Forfeited: turn.Forfeited}
			if hand.Rules(m.Rules()).HasPoints() && !turn.Forfeited {
				t.Points = new(turn.Hand.Points())
			}
			for _, step := range turn.Steps {
				t.Steps = append(t.Steps, replayStep{step.Dice, kept(step)})
			}
			r.Turns = append(r.Turns, t)
			dice = append(dice, replayDie{turn.Seat, turn.Die})
		}
		if round.RollOff {
			whole.RollOffs = append(whole.RollOffs, dice)
		} else {
			whole.Rounds = append(whole.Rounds, r)
		}
	}
	return whole
}

func replayRolls(m *replay.Match) []replayRoll {
	reasons := map[int]string{}
	for _, f := range m.Forfeits {
		reasons[f.Seat] = cmp.Or(f.Reason, "unknown")
	}
	var rolls []replayRoll
	for i, round := range m.Rounds() {
		for _, turn := range round.Turns {
			roll := replayRoll{Round: i + 1, Seat: turn.Seat, Bot: m.Seats()[turn.Seat], Winner: seatOrNull(round.Winner)}
			if round.RollOff {
				roll.Roll = 1
				roll.Dice = []int{turn.Die}
				rolls = append(rolls, roll)
			}
			for _, step := range turn.Steps {
				roll.Roll++
				roll.Dice = step.Dice[:]
				roll.Hand = m.Rules().Rank(step.Dice).Category().String()
				roll.Keep = kept(step)
				if turn.Forfeited && !step.Held {
					roll.Forfeit = reasons[turn.Seat]
				}
				rolls = append(rolls, roll)
			}
		}
	}
	return rolls
}

func kept(step referee.Step) []int {
	if !step.Held {
		return nil
	}
	return step.Dice.Kept(step.Hold)
}

func seatOrNull(seat int) *int {
	if seat == referee.Nobody {
		return nil
	}
	return &seat
}
