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
	// The lobby's room is counted in turns, since a match's record grows with
	// them: 1,000 ordinary games, or 15 of the longest.
	lobbyTurns = 100_000
	leastTurns = 100
	// A full lobby drops a game that has rested for restTime. After keepTime any does.
	restTime = 10 * time.Minute
	keepTime = 6 * time.Hour
	// solvedRules bounds the sets of rules that visitors can have solved in this
	// process, where a solution stays for good.
	solvedRules = 128
)

// A sitting is one game and its visitor's requests, which take turns at it.
type sitting struct {
	id    string
	setup setup
	turns int

	busy chan struct{} // holds a token while the fields below are in use
	game *play.Game
	// The stakes before the latest move, for the scenes that it led to.
	chips []int
	pot   int

	used time.Time // guarded by the lobby, like over
	over bool
}

// A lobby holds the games in progress. Only its id leads to a game.
type lobby struct {
	mu       sync.Mutex
	sittings map[string]*sitting
	turns    int
	solved   map[sdk.Rules]bool
}

func newLobby() *lobby { return &lobby{sittings: map[string]*sitting{}, solved: map[sdk.Rules]bool{}} }

func (l *lobby) admit(g *play.Game, asked setup, now time.Time) (*sitting, error) {
	rules := g.Match().Rules()
	turns := max(leastTurns, rules.Players()*(rules.Rounds()+rules.Players()*rules.Wins()))
	l.mu.Lock()
	defer l.mu.Unlock()
	byRest := slices.SortedFunc(maps.Values(l.sittings), func(a, b *sitting) int { return a.used.Compare(b.used) })
	for _, s := range byRest {
		if rest := now.Sub(s.used); rest > keepTime || l.turns+turns > lobbyTurns && (s.over || rest > restTime) {
			delete(l.sittings, s.id)
			l.turns -= s.turns
		}
	}
	if l.turns+turns > lobbyTurns {
		return nil, refuse(http.StatusServiceUnavailable, "every table is taken; try again in a few minutes")
	}
	s := &sitting{id: rand.Text(), setup: asked, turns: turns, busy: make(chan struct{}, 1), game: g, used: now}
	s.chips, s.pot = g.Match().Chips(), g.Match().Pot()
	l.sittings[s.id], l.turns = s, l.turns+turns
	return s, nil
}

// visit gives one request the use of a game.
func (l *lobby) visit(r *http.Request, id string, use func(*sitting) (page, error)) (page, error) {
	l.mu.Lock()
	s := l.sittings[id]
	l.mu.Unlock()
	if s == nil {
		return page{}, refuse(http.StatusNotFound, "this game is no longer on the server; start a new one")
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
	return use(s)
}

// maySolve reports whether the solver may be asked about these rules.
func (l *lobby) maySolve(rules sdk.Rules) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.solved) < solvedRules {
		l.solved[rules] = true
	}
	return l.solved[rules]
}
