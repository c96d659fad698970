package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

const (
	// linesShown is the most lines of a log on one page.
	linesShown = 300
	// boardsShown is the most boards that lead up to a position.
	boardsShown = 80

	movedOn = "the match had moved on, by an earlier press or in another tab. This is where it stands now."
)

type gameView struct {
	ID, Previous string
	Rules        sdk.Rules
	SetupURL     string
	Moves        int  // so far: a form that names another number is stale
	Own          bool // it counts in this visitor's records
	Notice       string
	Lines        []line
	// Before leads from the visitor's last move to Now.
	Before []board
	Now    board

	Waiting, Over bool
	Turn          string
	RollsLeft     int
	ToBeat        string
	Ahead         bool
	Hint          *hint
	People        []personResult
	// Costs are the people's costliest holds, unless Unsolved says why not.
	Costs    []cost
	Unsolved string
}

type personResult struct {
	Name  string
	Score int
	Won   bool
}

func (s *server) showGame(r *http.Request) (page, error) {
	g, err := s.openGame(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	query := r.URL.Query()
	from, err := strconv.Atoi(query.Get("from"))
	if err != nil {
		from = -1
	}
	v := s.gameView(g, from)
	switch {
	case !query.Has("hint"):
	case query.Has("moves") && g.stale(query):
		v.Notice = "There is no hint for that roll: " + movedOn
	case v.Waiting:
		v.Hint = s.hint(g.View())
		if v.Hint.Set {
			hold(v.Now.Dice, v.Hint.Holds[0].Keep)
		} else if kept, err := hand.ParseFaces(strings.Join(query["keep"], " ")); err == nil {
			hold(v.Now.Dice, kept)
		}
	}
	return gamePage(r, v), nil
}

func gamePage(r *http.Request, v *gameView) page {
	v.Own = slices.Contains(ownIDs(r), v.ID)
	return page{template: "game", Title: "Play", Section: "play", Script: "play.js", Body: v}
}

// gameView has the boards from one line of the log on, or only the last if that is negative.
func (s *server) gameView(g *openGame, from int) *gameView {
	m := g.Match()
	lines := newLines(g.Log)
	last := len(lines) - 1
	if from < 0 || from > last {
		from = last
	}
	shown := boards(m, g.Names(), lines, max(from, last-boardsShown), len(lines))
	v := &gameView{
		ID: g.id, Previous: g.file.Previous, Rules: m.Rules(), SetupURL: "/play?" + g.file.Setup, Moves: len(m.Moves()),
		Lines: lines[max(0, len(lines)-linesShown):], Before: shown[:len(shown)-1], Now: shown[len(shown)-1],
		Waiting: g.Waiting(), Over: g.Over(),
	}
	people := g.People()
	for _, seat := range people {
		v.People = append(v.People, personResult{g.Names()[seat], m.Scores()[seat], m.Winner() == seat})
	}
	if v.Waiting {
		v.ask(g.View())
	}
	if v.Over {
		v.Unsolved = s.solved.whyNot(v.Rules)
		if v.Unsolved == "" {
			notOfPeople := func(c cost) bool { return people != nil && !slices.Contains(people, c.Seat) }
			v.Costs = costliest(slices.DeleteFunc(costs(m, lines), notOfPeople))
		}
	}
	return v
}

func (v *gameView) ask(view sdk.View) {
	v.Turn = v.Now.Player + " to play"
	v.RollsLeft = view.RollsLeft
	if v.Now.Player == "You" {
		v.Turn = "Your turn"
	}
	if target, ok := view.ToBeat(); ok {
		v.ToBeat = play.HandName(view.Rules, target)
		v.Ahead = view.Hand().Beats(target)
	}
}

// replayGame steps through a game that is over. One of bots alone is watched
// for the first time here, so it gives nothing away.
func (s *server) replayGame(r *http.Request) (page, error) {
	g, err := s.openGame(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	if !g.Over() {
		return page{}, redirect("/play/" + g.id)
	}
	how := viewing{unseen: len(g.People()) == 0, unsolved: s.solved.whyNot(g.Match().Rules())}
	v := newViewer(g.Match(), g.Names(), g.Log, r.URL.Query(), how)
	body := watchView{v, []link{{"The result", "/play/" + g.id}, {"Start another match", "/play?" + g.file.Setup}}}
	title := strings.Join(g.Names(), " v ")
	return page{template: "watch", Title: title, Section: "play", Script: "viewer.js", Body: body}, nil
}
