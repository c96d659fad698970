package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

// botsTime is how long bots play within one request. The page asks for the rest.
const botsTime = requestTime - 5*time.Second

// An openGame is a game that one request has read from its file.
type openGame struct {
	*play.Game
	id   string
	file gameFile
}

func (s *server) openGame(id string) (*openGame, error) {
	file, err := s.games.read(id)
	if err != nil {
		return nil, err
	}
	form, _ := url.ParseQuery(file.Setup)
	rules, players, err := s.seat(s.readSetup(form))
	if err != nil {
		return nil, httpErrorf(http.StatusConflict, "this match is kept, but cannot go on: %v", err)
	}
	g, err := play.Restore(rules, players, file.Saved)
	return &openGame{g, id, file}, err
}

func (s *server) save(g *openGame) error {
	g.file.Saved = g.Save()
	return s.games.write(g.id, g.file)
}

// stale reports whether a form comes from an earlier position.
func (g *openGame) stale(form url.Values) bool {
	return form.Get("moves") != strconv.Itoa(len(g.Match().Moves()))
}

// start begins a game, and sends the visitor to it.
func (s *server) start(r *http.Request, form url.Values, previous string) (page, error) {
	f := s.readSetup(form)
	rules, players, err := s.seat(f)
	if err != nil {
		f.Problem = sentence(err.Error())
		p := s.setupPage(r, f)
		p.status = http.StatusBadRequest
		return p, nil
	}
	game, err := play.New(rules, "", players)
	if err != nil {
		return page{}, err
	}
	g := &openGame{game, rand.Text(), gameFile{f.query(), previous, game.Save()}}
	if err := s.games.add(g.id, g.file, time.Now()); err != nil {
		return page{}, err
	}
	p := page{cookie: s.owning(r, g.id)}
	if err := s.advance(r.Context(), g); err != nil {
		return p, err
	}
	if g.Over() && len(g.People()) == 0 {
		return p, redirect(g.watchURL())
	}
	return p, redirect("/play/" + g.id + "?from=0")
}

// watchURL is the address at which a game plays itself out from the start.
func (g *openGame) watchURL() string { return "/play/" + g.id + "/replay?step=1&auto" }

// advance lets the bots play, and keeps the moves that they made, even if one then fails.
func (s *server) advance(ctx context.Context, g *openGame) error {
	if g.Over() || g.Waiting() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, botsTime)
	defer cancel()
	err := g.Advance(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	return errors.Join(err, s.save(g))
}

// move makes the move of a form, and sends the visitor to see what followed it.
func (s *server) move(r *http.Request) (page, error) {
	if err := r.ParseForm(); err != nil {
		return page{}, errBadForm
	}
	unlock, err := s.games.lock(r.Context(), r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	defer unlock()
	g, err := s.openGame(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	action := r.PostForm.Get("action")
	from := len(g.Log(play.Pips))
	made, repeated := g.lineOf(r.PostForm)
	outOfTurn := g.Waiting() == (action == "continue") // a person's move in the bots' turn, or the reverse
	switch {
	case action == "again":
		form, _ := url.ParseQuery(g.file.Setup)
		return s.start(r, form, g.id)
	case repeated:
		from = made + 1
	case g.Over() || g.stale(r.PostForm) || outOfTurn:
		v := s.gameView(g, from)
		if action != "continue" {
			v.Notice = "That move was not made: " + movedOn
		}
		p := gamePage(r, v)
		p.status = http.StatusConflict
		return p, nil
	case g.Waiting():
		if err := makeMove(g.Game, r.PostForm); err != nil {
			return page{}, err
		}
		if err := s.save(g); err != nil {
			return page{}, err
		}
		from++ // The visitor has seen their own hold.
	}
	var p page
	if action != "continue" { // which a page sends by itself, whoever opens it
		p.cookie = s.owning(r, g.id)
	}
	if err := s.advance(r.Context(), g); err != nil {
		return p, err
	}
	return p, redirect(fmt.Sprintf("/play/%s?from=%d", g.id, from))
}

// lineOf finds a form's move in the log, if that very move has been made in the form's position.
// Such a form is sent again when the reply to it was lost.
func (g *openGame) lineOf(form url.Values) (line int, found bool) {
	moves := g.Match().Moves()
	before, err := strconv.Atoi(form.Get("moves"))
	if err != nil || before < 0 || before >= len(moves) {
		return 0, false
	}
	earlier, err := g.After(before)
	if err != nil {
		return 0, false
	}
	line = len(earlier.Log(play.Pips))
	if err := makeMove(earlier, form); err != nil {
		return 0, false
	}
	return line, bytes.HasPrefix(moves, earlier.Match().Moves())
}

func makeMove(g *play.Game, form url.Values) error {
	hold, err := holdOf(form.Get("action"), form["keep"], g.View().Dice)
	if err != nil {
		return err
	}
	return g.Hold(hold)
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
