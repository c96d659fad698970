package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/play"
)

// A cookie names a browser's own games, the latest first: those that it began, or made a move in.
const (
	ownCookie = "dicearena_games"
	ownTime   = 90 * 24 * time.Hour
	// mostOwn is about what a cookie has room for. Of those, mostEnded may be over.
	mostOwn, mostEnded = 100, 6
)

// A recentGame is a game that the visitor can go back to.
type recentGame struct {
	Heading, Title, Status string
	Link                   link
	Over                   bool
}

func ownIDs(r *http.Request) []string {
	cookie, err := r.Cookie(ownCookie)
	if err != nil {
		return nil
	}
	ids := strings.Split(cookie.Value, ".")
	return ids[:min(len(ids), mostOwn)]
}

// owning gives the cookie that makes a game the visitor's latest.
func (s *server) owning(r *http.Request, id string) *http.Cookie {
	others := ownIDs(r)
	if i := slices.Index(others, id); i >= 0 {
		others = slices.Delete(others, i, i+1)
	} else {
		others = s.worthKeeping(others)
	}
	ids := slices.Concat([]string{id}, others[:min(len(others), mostOwn-1)])
	return &http.Cookie{
		Name: ownCookie, Value: strings.Join(ids, "."), Path: "/play",
		MaxAge: int(ownTime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

// worthKeeping leaves out the games that are gone, and all but the latest of those that are over.
// One that cannot be opened now stays: its bot may be back after a restart.
func (s *server) worthKeeping(ids []string) (kept []string) {
	ended := 0
	for _, id := range ids {
		g, err := s.openGame(id)
		over := err == nil && g.Over()
		if over {
			ended++
		}
		if errors.Is(err, errNoGame) || over && ended > mostEnded {
			continue
		}
		kept = append(kept, id)
	}
	return kept
}

// recent lists the visitor's games that this server can go on with, then the last that they
// played to its end, and then the last of bots alone.
func (s *server) recent(r *http.Request) []recentGame {
	var going, played, watched []recentGame
	for _, id := range ownIDs(r) {
		g, err := s.openGame(id)
		switch {
		case err != nil:
		case !g.Over():
			going = append(going, g.listed())
		case len(g.People()) == 0:
			watched = append(watched, g.listed())
		default:
			played = append(played, g.listed())
		}
	}
	return slices.Concat(going, played[:min(len(played), 1)], watched[:min(len(watched), 1)])
}

// listed tells nothing of how a match of bots alone goes, since they play ahead of what the visitor has watched.
func (g *openGame) listed() recentGame {
	m := g.Match()
	item := recentGame{Title: play.Title(m.Rules()), Over: g.Over()}
	switch {
	case len(g.People()) == 0:
		item.Heading = "A match of bots"
		item.Status = strings.Join(g.Names(), " v ")
		item.Link = link{"Watch it", g.watchURL()}
	case g.Over():
		item.Heading = "Your last result"
		item.Status = play.Result(m, g.Names()).Headline
		item.Link = link{"See the result", "/play/" + g.id}
	default:
		item.Heading = "A match in progress"
		item.Status = g.Status(len(m.Rounds()))
		item.Link = link{"Continue the match", "/play/" + g.id}
	}
	return item
}
