package web

import (
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A viewer shows one step of a finished match, with links to the others. The
// template "viewer" draws it, and viewer.js steps it without loading the page.
type viewer struct {
	Rules sdk.Rules
	Names []string
	Now   board
	Lines []line
	// Steps are the lines of the log, counted from 1.
	Step, Last     int
	Previous, Next string // addresses
	// Unseen hides what is still to come: the log, the length and the costs.
	Unseen, Ended bool
	Auto          bool // it begins to play by itself
	NextCostly    int  // 0 if there is none
	Costs         []cost
	Unsolved      string
	Judged        bool // the costs are listed

	query url.Values
}

// A watchView is the page of a viewer, with links away from it.
type watchView struct {
	*viewer
	Links []link
}

type link struct{ Text, URL string }

// viewing says how a match is to be shown.
type viewing struct {
	unseen   bool   // give nothing away before the last step
	unjudged bool   // say nothing of any bot's mistakes
	unsolved string // if not empty, why no hold is judged
	// causes are by seat. Of any other forfeit, only the reason is shown.
	causes map[int]cause
}

// newViewer shows the query's "step", or else the failure of the bot in its
// "fault", or else the first roll. With "auto" it plays by itself.
func newViewer(m *referee.Match, names []string, log func(play.Faces) []play.Entry, query url.Values, how viewing) *viewer {
	lines := newLines(log)
	for seat, c := range how.causes {
		if i := failedAt(lines, seat, c.View); i >= 0 {
			lines[i].Cause = &c
		}
	}
	step, err := strconv.Atoi(query.Get("step"))
	if err != nil {
		const firstRoll = 2
		failed := slices.IndexFunc(lines, func(l line) bool { return l.Cause != nil && l.Name == query.Get("fault") })
		step = max(firstRoll, failed+1)
	}
	step = min(max(step, 1), len(lines))
	v := &viewer{
		Rules: m.Rules(), Names: names, Step: step, Last: len(lines),
		Ended: step == len(lines), Auto: query.Has("auto"), Unsolved: how.unsolved, query: query,
	}
	v.Previous = v.At(max(step-1, 1))
	v.Next = v.At(min(step+1, len(lines)))
	v.Unseen = how.unseen && !v.Ended
	v.Judged = !v.Unseen && !how.unjudged
	if v.Unseen {
		lines = lines[:step]
		v.Last = math.MaxInt32
	} else if v.Judged && v.Unsolved == "" {
		all := costs(m, lines)
		for _, c := range all {
			if c.Index >= step && (v.NextCostly == 0 || c.Index < v.NextCostly) {
				v.NextCostly = c.Index + 1
			}
		}
		v.Costs = costliest(all)
	}
	v.Now = boards(m, names, lines, step-1, step)[0]
	first := max(0, min(step-linesShown/2, len(lines)-linesShown))
	v.Lines = lines[first:min(first+linesShown, len(lines))]
	return v
}

// failedAt gives the line of a seat's forfeit, or else that of the roll in a view, or -1.
func failedAt(lines []line, seat int, view string) int {
	if i := slices.IndexFunc(lines, func(l line) bool { return l.Kind == play.Forfeit && l.Seat == seat }); i >= 0 {
		return i
	}
	var at struct {
		Round int `json:"round"`
		Rolls int `json:"rolls_used"`
	}
	_ = json.Unmarshal([]byte(view), &at) // without a view, no line is found
	return slices.IndexFunc(lines, func(l line) bool {
		if l.Kind != play.Roll || l.Seat != seat || l.Round != at.Round {
			return false
		}
		at.Rolls--
		return at.Rolls == 0
	})
}

// At is the address of a step.
func (v *viewer) At(step int) string {
	query := url.Values{}
	maps.Copy(query, v.query)
	query.Del("fault")
	query.Del("auto")
	query.Set("step", strconv.Itoa(step))
	return "?" + query.Encode()
}
