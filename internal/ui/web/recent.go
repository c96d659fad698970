package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/play"
)

// A cookie names the games that a browser opened last, the latest first.
const (
	recentCookie = "dicearena_games"
	recentGames  = 6
	recentTime   = 90 * 24 * time.Hour
)

// A recentGame is a game that the visitor can go back to.
type recentGame struct {
	ID, Title, Status string
	Over              bool
}

func recentIDs(r *http.Request) []string {
	cookie, err := r.Cookie(recentCookie)
	if err != nil {
		return nil
	}
	ids := strings.Split(cookie.Value, ".")
	return ids[:min(len(ids), recentGames)]
}

// withRecent gives the cookie that puts a game first.
func withRecent(r *http.Request, id string) *http.Cookie {
	ids := append([]string{id}, slices.DeleteFunc(recentIDs(r), func(other string) bool { return other == id })...)
	return &http.Cookie{
		Name: recentCookie, Value: strings.Join(ids[:min(len(ids), recentGames)], "."), Path: "/play",
		MaxAge: int(recentTime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

// recent lists the visitor's games that this server can go on with, and then the last that ended.
func (s *server) recent(r *http.Request) []recentGame {
	var going, ended []recentGame
	for _, id := range recentIDs(r) {
		g, err := s.openGame(id)
		if err != nil {
			continue
		}
		m := g.Match()
		if !g.Over() {
			going = append(going, recentGame{id, play.Title(m.Rules()), g.Status(len(m.Rounds())), false})
		} else if ended == nil {
			ended = []recentGame{{id, play.Title(m.Rules()), play.Result(m, g.Names()).Headline, true}}
		}
	}
	return append(going, ended...)
}
