package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

const (
	// linesShown is the most lines of a log on one page.
	linesShown = 300
	// boardsShown is the most boards that lead up to a position.
	boardsShown = 80
	// botsTime is how long bots play within one request. The page asks for the rest.
	botsTime = requestTime - 5*time.Second
)

type gameView struct {
	ID, Rules, Game, About string
	SetupURL               string
	Moves                  int // so far: a form that names another number is stale
	Lines                  []line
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

func (s *server) start(r *http.Request, f setup) (page, error) {
	g, err := s.newGame(f)
	if err != nil {
		f.Problem = sentence(err.Error())
		p := setupPage(f)
		p.status = http.StatusBadRequest
		return p, nil
	}
	open, err := s.games.add(g, f, time.Now())
	if err != nil {
		return page{}, err
	}
	return s.games.use(r, open.id, func(open *openGame) (page, error) { return page{}, advance(r.Context(), open, 0) })
}

// advance lets the bots play, and sends the visitor to see the log from one line on.
func advance(ctx context.Context, s *openGame, from int) error {
	ctx, cancel := context.WithTimeout(ctx, botsTime)
	defer cancel()
	if err := s.game.Advance(ctx); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return redirect(fmt.Sprintf("/play/%s?from=%d", s.id, from))
}

func (s *server) move(r *http.Request) (page, error) {
	if err := r.ParseForm(); err != nil {
		return page{}, httpErrorf(http.StatusBadRequest, "the form is damaged or too large")
	}
	return s.games.use(r, r.PathValue("id"), func(open *openGame) (page, error) {
		g, action := open.game, r.PostForm.Get("action")
		if action == "again" {
			return s.start(r, open.setup)
		}
		m, from := g.Match(), len(g.Log(play.Pips))
		if g.Over() || r.PostForm.Get("moves") != strconv.Itoa(len(m.Moves())) || g.Waiting() == (action == "continue") {
			p := s.gamePage(open, from, false)
			p.status = http.StatusConflict
			return p, nil
		}
		open.chips, open.pot = m.Chips(), m.Pot()
		if g.Waiting() {
			hold, err := holdOf(action, r.PostForm["keep"], g.View().Dice)
			if err != nil {
				return page{}, err
			}
			if err := g.Hold(hold); err != nil {
				return page{}, err
			}
			from++ // The visitor has seen their own hold.
		}
		return page{}, advance(r.Context(), open, from)
	})
}

func holdOf(action string, keep []string, dice sdk.Dice) (sdk.Hold, error) {
	if action == "stand" {
		return sdk.Stand(), nil
	}
	faces, err := hand.ParseFaces(strings.Join(keep, " "))
	mask, _, there := hand.HoldOf((*[5]int)(&dice), faces)
	switch {
	case action != "roll":
		return sdk.Hold{}, httpErrorf(http.StatusBadRequest, "a move is roll or stand")
	case err != nil || !there:
		return sdk.Hold{}, httpErrorf(http.StatusBadRequest, "you can hold only dice that you have, and those are %v", dice)
	}
	return hand.Unmask(mask), nil
}

func (s *server) showGame(r *http.Request) (page, error) {
	query := r.URL.Query()
	from, err := strconv.Atoi(query.Get("from"))
	if err != nil {
		from = -1
	}
	return s.games.use(r, r.PathValue("id"), func(open *openGame) (page, error) {
		return s.gamePage(open, from, query.Has("hint")), nil
	})
}

// gamePage has the boards from one line of the log on, or none if that is negative.
func (s *server) gamePage(open *openGame, from int, hinted bool) page {
	g, m := open.game, open.game.Match()
	rules, lines := m.Rules(), newLines(g.Log)
	last := len(lines) - 1
	if from < 0 || from > last {
		from = last
	}
	shown := boards(m, g.Names(), lines, max(from, last-boardsShown), len(lines))
	v := gameView{
		ID: open.id, Rules: rules.String(), Game: gameName(rules), About: describe(rules), SetupURL: open.setup.URL(),
		Moves: len(m.Moves()), Lines: lines[max(0, len(lines)-linesShown):], Before: shown[:len(shown)-1], Now: shown[len(shown)-1],
		Waiting: g.Waiting(), Over: g.Over(),
	}
	if rules.Ante() > 0 {
		for i := range v.Before {
			v.Before[i].stake(open.chips, open.pot)
		}
		v.Now.stake(m.Chips(), m.Pot())
	}
	for seat, p := range g.Players() {
		if p.Bot == nil {
			v.People = append(v.People, personResult{p.Name, m.Scores()[seat], m.Winner() == seat})
		}
	}
	if v.Waiting {
		v.ask(g.View())
	}
	switch {
	case !v.Over && (!v.Waiting || !hinted):
	case !play.Solved(rules):
		v.Unsolved = notSolved
	case !s.games.maySolve(rules):
		v.Unsolved = "This server has solved as many different sets of rules as it keeps."
	case v.Over:
		v.Costs = costliest(slices.DeleteFunc(costs(m, lines), func(c cost) bool { return g.Players()[c.Seat].Bot != nil }))
	default:
		v.Hint = newHint(g.View())
		hold(v.Now.Dice, v.Hint.Holds[0].Keep)
	}
	return page{template: "game", Title: "Play", Section: "play", Script: "play.js", Body: v}
}

func (v *gameView) ask(view sdk.View) {
	v.Turn, v.RollsLeft = v.Now.Player+" to play", view.RollsLeft
	if v.Now.Player == "You" {
		v.Turn = "Your turn"
	}
	if target, ok := view.ToBeat(); ok {
		v.ToBeat, v.Ahead = play.HandName(view.Rules, target), view.Hand().Beats(target)
	}
}
