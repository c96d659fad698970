package web

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

const (
	// A server's room for games is counted in turns, since a match's record grows
	// with them: 1,000 ordinary games, or 15 of the longest.
	openTurns  = 100_000
	leastTurns = 100
	// A full server drops a game that has been unused for idleTime. After keepTime any does.
	idleTime = 10 * time.Minute
	keepTime = 6 * time.Hour
	// solvedRules bounds the sets of rules that visitors can have solved in this
	// process, where a solution stays for good.
	solvedRules = 128
)

// An openGame is a game that the server holds. One request at a time uses it.
type openGame struct {
	id    string
	setup setup
	turns int

	busy chan struct{} // holds a token while the fields below are in use
	game *play.Game
	// The stakes before the latest move, for the boards that it led to.
	chips []int
	pot   int

	used time.Time // guarded by the lock of openGames, like over
	over bool
}

// openGames are the games in progress. Only its id leads to a game.
type openGames struct {
	mu     sync.Mutex
	byID   map[string]*openGame
	turns  int
	solved map[sdk.Rules]bool
}

func newOpenGames() *openGames {
	return &openGames{byID: map[string]*openGame{}, solved: map[sdk.Rules]bool{}}
}

func (l *openGames) add(g *play.Game, asked setup, now time.Time) (*openGame, error) {
	rules := g.Match().Rules()
	turns := max(leastTurns, rules.Players()*(rules.Rounds()+rules.Players()*rules.Wins()))
	l.mu.Lock()
	defer l.mu.Unlock()
	byUse := slices.SortedFunc(maps.Values(l.byID), func(a, b *openGame) int { return a.used.Compare(b.used) })
	for _, s := range byUse {
		if rest := now.Sub(s.used); rest > keepTime || l.turns+turns > openTurns && (s.over || rest > idleTime) {
			delete(l.byID, s.id)
			l.turns -= s.turns
		}
	}
	if l.turns+turns > openTurns {
		return nil, httpErrorf(http.StatusServiceUnavailable, "every table is taken; try again in a few minutes")
	}
	s := &openGame{id: rand.Text(), setup: asked, turns: turns, busy: make(chan struct{}, 1), game: g, used: now}
	s.chips, s.pot = g.Match().Chips(), g.Match().Pot()
	l.byID[s.id], l.turns = s, l.turns+turns
	return s, nil
}

// use gives one request the use of a game.
func (l *openGames) use(r *http.Request, id string, with func(*openGame) (page, error)) (page, error) {
	l.mu.Lock()
	s := l.byID[id]
	l.mu.Unlock()
	if s == nil {
		return page{}, httpErrorf(http.StatusNotFound, "this game is no longer on the server; start a new one")
	}
	select {
	case s.busy <- struct{}{}:
	case <-r.Context().Done():
		return page{}, r.Context().Err()
	}
	defer func() {
		l.mu.Lock()
		s.used, s.over = time.Now(), s.game.Over()
		l.mu.Unlock()
		<-s.busy
	}()
	return with(s)
}

// maySolve reports whether the solver may be asked about these rules.
func (l *openGames) maySolve(rules sdk.Rules) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.solved) < solvedRules {
		l.solved[rules] = true
	}
	return l.solved[rules]
}
