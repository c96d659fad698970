package web

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/sdk"
)

// A showView is one screen of a contest's exhibition: the bracket before a tie or
// after the last, or a step of a tie's match. It holds nothing that is still to come.
type showView struct {
	Contest, Heading string
	Rules            sdk.Rules

	Rounds   []bracketRound
	Coming   *bracketTie // nil after the last
	Champion string
	Match    *viewer // of Coming, or nil for the bracket

	Previous, Next string // addresses
}

type bracketRound struct {
	Name string
	Ties []*bracketTie
}

type bracketTie struct {
	Name             string
	Places           [2]bracketPlace
	Coming, Walkover bool

	winner bracketPlace // once it is shown
	match  storedMatch
}

// A bracketPlace has no bot until the tie that fills it has been shown.
type bracketPlace struct {
	Bot            string
	Rank           int
	Won, Lost, Bye bool
}

// Long reports whether the name needs smaller letters, in which it has two lines.
func (p bracketPlace) Long() bool { return utf8.RuneCountInString(p.Bot) > roomyName }

// roomyName is the most characters that a place in the bracket has room for in one line.
const roomyName = 18

// reveal fills in the bracket as it stands before a tie, counted from 1 without
// the byes. It gives the number of ties.
func (v *showView) reveal(b contest.Bracket, coming int) (ties int) {
	for r, round := range b.Rounds {
		name := [...]string{"Final", "Semi-final", "Quarter-final"}[len(b.Rounds)-1-r]
		shown := bracketRound{Name: name}
		first := ties
		for i, tie := range round {
			t := &bracketTie{Name: name, match: storedMatch{tie.Tournament, tie.Match}}
			bye := tie.Bots[1] == ""
			for side := range t.Places {
				if r == 0 {
					t.Places[side] = bracketPlace{Bot: tie.Bots[side], Rank: tie.Ranks[side], Bye: tie.Bots[side] == ""}
				} else {
					t.Places[side] = v.Rounds[r-1].Ties[2*i+side].winner
				}
			}
			if !bye {
				ties++
			}
			if len(round) > 1 {
				t.Name += " " + strconv.Itoa(ties-first)
			}
			if bye || ties < coming {
				t.decide(tie)
			} else if ties == coming {
				t.Coming = true
				v.Coming = t
			}
			shown.Ties = append(shown.Ties, t)
			v.Champion = t.winner.Bot
		}
		if len(round) > 1 {
			shown.Name += "s"
		}
		v.Rounds = append(v.Rounds, shown)
	}
	return ties
}

func (t *bracketTie) decide(tie contest.Tie) {
	t.Walkover = tie.Match == 0 && tie.Bots[1] != ""
	for side := range t.Places {
		place := &t.Places[side]
		if place.Bot == tie.Winner {
			t.winner = *place
		}
		place.Won = place.Bot == tie.Winner
		place.Lost = place.Bot != tie.Winner
	}
}

// exhibition shows the bracket before the query's "tie", or with a "step" that tie's match.
func (s *server) exhibition(r *http.Request) (page, error) {
	c, state, err := s.shown(r)
	if err != nil {
		return page{}, err
	}
	bracket, err := c.Bracket(r.Context())
	if errors.Is(err, contest.ErrNoBracket) {
		return page{}, httpErrorf(http.StatusNotFound, "%v", err)
	} else if err != nil {
		return page{}, err
	}
	v := &showView{Contest: state.Name, Heading: cmp.Or(state.Title, state.Name)}
	v.Rules, err = sdk.ParseRules(bracket.Rules)
	if err != nil {
		return page{}, err
	}
	query := r.URL.Query()
	tie, _ := strconv.Atoi(query.Get("tie"))
	tie = max(tie, 1)
	ties := v.reveal(bracket, tie)
	tie = min(tie, ties+1)

	before := func(tie int) string { return fmt.Sprintf("?tie=%d", min(tie, ties+1)) }
	v.Previous = before(1)
	v.Next = before(tie + 1)
	if tie > 1 {
		v.Previous = fmt.Sprintf("?tie=%d&step=%d", tie-1, math.MaxInt32)
	}
	switch {
	case v.Coming == nil || v.Coming.match.number == 0:
	case !query.Has("step"):
		v.Next = before(tie) + "&step=1"
	default:
		m, err := s.loadReplay(r.Context(), v.Coming.match.tournament, v.Coming.match.number)
		if err != nil {
			return page{}, err
		}
		m.ShownAs, err = c.PublicSeats(r.Context(), v.Coming.match.tournament, m.Seats())
		if err != nil {
			return page{}, err
		}
		v.Match = newViewer(m.Match, m.Seats(), m.Log, query, viewing{unseen: true, unjudged: true})
		if v.Match.Step == 1 {
			v.Match.Previous = before(tie)
		}
		if v.Match.Ended {
			v.Match.Next = v.Next
		}
	}
	return page{template: "show", Title: "The exhibition of " + v.Heading, Section: "contests", Script: "viewer.js", Body: v}, nil
}
