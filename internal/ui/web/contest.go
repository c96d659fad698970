package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// ContestPath is that of a contest's public ladder.
func ContestPath(name string) string { return "/contests/" + url.PathEscape(name) }

var errNoContest = httpErrorf(http.StatusNotFound, "this server has no such contest")

// served gives the contest with a name, if this server takes its entries, or else nil.
func (s *server) served(name string) *contest.Contest {
	i := slices.IndexFunc(s.contests, func(c *contest.Contest) bool { return c.Name == name })
	if i < 0 {
		return nil
	}
	return s.contests[i]
}

// shows reports whether a contest is for visitors to see. A server that takes
// entries for some contests shows those alone, and any other shows them all.
func (s *server) shows(name string) bool { return len(s.contests) == 0 || s.served(name) != nil }

// shown gives the contest of a public page, with its public state.
func (s *server) shown(r *http.Request) (*contest.Contest, contest.State, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, contest.State{}, err
	}
	state, err := c.Public(r.Context())
	return c, state, err
}

func (s *server) find(r *http.Request) (*contest.Contest, error) {
	name := r.PathValue("name")
	if !s.shows(name) {
		return nil, errNoContest
	}
	if c := s.served(name); c != nil {
		return c, nil
	}
	c, err := contest.Open(r.Context(), s.db, name)
	if errors.Is(err, results.ErrNotFound) {
		return nil, errNoContest
	}
	return c, err
}

func (s *server) contestList(r *http.Request) (page, error) {
	if len(s.contests) == 1 {
		return page{}, redirect(ContestPath(s.contests[0].Name))
	}
	list, err := contest.List(r.Context(), s.db)
	list = slices.DeleteFunc(list, func(listed contest.Summary) bool { return !s.shows(listed.Name) })
	return page{template: "contests", Title: "Contests", Section: "contests", Body: list}, err
}

// A contestView is the public page, so it is made from the public state alone.
type contestView struct {
	contest.State
	Heading, About string
	Ranked         *standings
	Cross          *crossTable
	FewMatches     []string // the bots whose ranks rest on few
	Show           bool
	// Withheld keeps the standings off the page, since they would spoil the show.
	Withheld bool
}

func (s *server) contestLadder(r *http.Request) (page, error) {
	c, state, err := s.shown(r)
	if err != nil {
		return page{}, err
	}
	rules, err := sdk.ParseRules(state.Rules)
	if err != nil {
		return page{}, err
	}
	v := contestView{State: state, Heading: cmp.Or(state.Title, state.Name), About: describe(rules)}
	var tables []results.Table
	for _, t := range state.Tables {
		tables = append(tables, t.Table)
	}
	// A name here is not that of the general ladder's bot, so it links nowhere.
	v.Ranked = newStandings(rules, state.Standings, display{alone: true})
	v.Cross = newCrossTable(v.Ranked, tables, display{query: r.URL.Query()})
	for _, e := range state.Entrants {
		if e.FewMatches {
			v.FewMatches = append(v.FewMatches, e.Bot)
		}
	}
	v.Log = slices.Clone(v.Log) // other requests share the state
	slices.Reverse(v.Log)
	_, err = c.Bracket(r.Context())
	if err != nil && !errors.Is(err, contest.ErrNoBracket) {
		return page{}, err
	}
	v.Show = err == nil
	showMayCome := state.Closed && state.Secret == nil
	v.Withheld = (v.Show || showMayCome) && !r.URL.Query().Has("results")
	return page{template: "contest", Title: v.Heading, Section: "contests", Script: "cross.js", Live: true, Body: v}, nil
}
