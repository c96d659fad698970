package web

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/dicearena/dicearena/internal/game"
	"github.com/dicearena/dicearena/internal/record"
	"github.com/dicearena/dicearena/internal/replay"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

type replayView struct {
	Tournament, Number int64
	Game, About, Rules string
	Names              []string
	Now                scene
	Lines              []line
	// Steps are the lines of the log, counted from 1.
	Step, Steps, Previous, Next int
	NextCostly                  int // 0 if there is none
	Costs                       []cost
	Unsolved                    string
}

func (s *server) replay(r *http.Request) (page, error) {
	id, err := number(r.PathValue("id"), "tournament")
	if err != nil {
		return page{}, err
	}
	n, err := number(r.URL.Query().Get("match"), "match")
	if err != nil {
		return page{}, err
	}
	m, err := replay.Load(r.Context(), (*record.Handle)(s.db).Ledger(), id, n)
	if errors.Is(err, replay.ErrMissing) {
		return page{}, refuse(http.StatusNotFound, "%v", err)
	} else if err != nil {
		return page{}, err
	}
	rules, lines := m.Rules(), newLines(func(faces game.Faces) []game.Entry { return tell(m, faces) })
	step, err := strconv.Atoi(r.URL.Query().Get("step"))
	if err != nil {
		step = 2 // the first roll
	}
	step = min(max(step, 1), len(lines))
	v := replayView{
		Tournament: id, Number: n, Game: gameName(rules), About: describe(rules), Rules: rules.String(), Names: m.Seats(),
		Step: step, Steps: len(lines), Previous: max(step-1, 1), Next: min(step+1, len(lines)), Unsolved: notSolved,
	}
	if game.Solved(rules) {
		all := costs(m.Match, lines)
		for _, c := range all {
			if c.Index >= step && (v.NextCostly == 0 || c.Index < v.NextCostly) {
				v.NextCostly = c.Index + 1
			}
		}
		v.Costs, v.Unsolved = costliest(all), ""
	}
	v.Now = scenes(m.Match, v.Names, lines, step-1, step)[0]
	first := max(0, min(step-linesShown/2, len(lines)-linesShown))
	v.Lines = lines[first:min(first+linesShown, len(lines))]
	return page{template: "replay", Title: fmt.Sprintf("Match %d of tournament %d", n, id), Section: "tournaments", Script: "replay.js", Body: v}, nil
}

// At is the address of a step.
func (v replayView) At(step int) string { return fmt.Sprintf("?match=%d&step=%d", v.Number, step) }

// tell gives a stored match the log that it would have had as a game.
func tell(m *replay.Match, faces game.Faces) []game.Entry {
	var log []game.Entry
	names, rules, forfeits := m.Seats(), m.Rules(), m.Forfeits
	for i, round := range m.Rounds() {
		log = append(log, game.Entry{Kind: game.RoundBegins, Round: i + 1, Seat: referee.Nobody, Text: game.RoundName(rules, i+1)})
		for _, turn := range round.Turns {
			add := func(e game.Entry, format string, args ...any) {
				e.Round, e.Seat, e.Name = i+1, turn.Seat, names[turn.Seat]
				e.Text = e.Name + " " + fmt.Sprintf(format, args...) + "."
				log = append(log, e)
			}
			if turn.Die != 0 {
				add(game.Entry{Kind: game.RollOff, Die: turn.Die}, "rolled %s", faces.Face(turn.Die))
			}
			for _, step := range turn.Steps {
				add(game.Entry{Kind: game.Roll, Dice: step.Dice}, "rolled %s (%s)", faces.Dice(step.Dice[:]), game.HandName(rules, rules.Rank(step.Dice)))
				if held := (game.Entry{Kind: game.Hold, Dice: step.Dice, Hold: step.Hold}); step.Held && step.Hold == sdk.Stand() {
					add(held, "stood")
				} else if step.Held {
					add(held, "held %s", faces.Dice(step.Dice.Kept(step.Hold)))
				}
			}
			if turn.Forfeited {
				add(game.Entry{Kind: game.Forfeit, Fault: &game.Fault{Reason: forfeits[0].Reason, Detail: forfeits[0].Detail}}, "forfeited the match")
				forfeits = forfeits[1:]
			}
		}
		if text := game.Outcome(m.Match, i+1, names); text != "" {
			log = append(log, game.Entry{Kind: game.RoundEnds, Round: i + 1, Seat: round.Winner, Text: text})
		}
	}
	return append(log, game.Entry{Kind: game.MatchEnds, Round: len(m.Rounds()), Seat: m.Winner(), Text: game.Result(m.Match, names)})
}
