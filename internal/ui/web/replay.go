package web

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/store"
)

type replayView struct {
	Tournament, Number int64
	Game, About, Rules string
	Names              []string
	Now                board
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
	m, err := replay.Load(r.Context(), store.Of(s.db), id, n)
	if errors.Is(err, replay.ErrMissing) {
		return page{}, httpErrorf(http.StatusNotFound, "%v", err)
	} else if err != nil {
		return page{}, err
	}
	rules, lines := m.Rules(), newLines(m.Log)
	step, err := strconv.Atoi(r.URL.Query().Get("step"))
	if err != nil {
		step = 2 // the first roll
	}
	step = min(max(step, 1), len(lines))
	v := replayView{
		Tournament: id, Number: n, Game: gameName(rules), About: describe(rules), Rules: rules.String(), Names: m.Seats(),
		Step: step, Steps: len(lines), Previous: max(step-1, 1), Next: min(step+1, len(lines)), Unsolved: notSolved,
	}
	if play.Solved(rules) {
		all := costs(m.Match, lines)
		for _, c := range all {
			if c.Index >= step && (v.NextCostly == 0 || c.Index < v.NextCostly) {
				v.NextCostly = c.Index + 1
			}
		}
		v.Costs, v.Unsolved = costliest(all), ""
	}
	v.Now = boards(m.Match, v.Names, lines, step-1, step)[0]
	first := max(0, min(step-linesShown/2, len(lines)-linesShown))
	v.Lines = lines[first:min(first+linesShown, len(lines))]
	return page{template: "replay", Title: fmt.Sprintf("Match %d of tournament %d", n, id), Section: "tournaments", Script: "replay.js", Body: v}, nil
}

// At is the address of a step.
func (v replayView) At(step int) string { return fmt.Sprintf("?match=%d&step=%d", v.Number, step) }
