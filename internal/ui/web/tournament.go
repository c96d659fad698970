package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

const (
	// listSpan is the number of tournaments on one page of the list.
	listSpan = 50
	// tablesListed is the most tables that a tournament's page lists.
	tablesListed = 60
)

type tournamentsView struct {
	List []results.Summary
	// The neighbouring pages, or 0.
	Newer, Older int
}

func (s *server) tournaments(r *http.Request) (page, error) {
	list, err := s.db.Tournaments(r.Context())
	if err != nil {
		return page{}, err
	}
	pages := max(1, (len(list)+listSpan-1)/listSpan)
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	number = min(max(number, 1), pages)
	v := tournamentsView{List: list[(number-1)*listSpan : min(number*listSpan, len(list))], Newer: number - 1}
	if number < pages {
		v.Older = number + 1
	}
	return page{template: "tournaments", Title: "Tournaments", Section: "tournaments", Live: true, Body: v}, nil
}

type tournamentView struct {
	results.Tournament
	Name, About  string
	Ranked       *standings
	Cross        *crossTable
	AllFaults    []faultView
	Linked, Done bool
	// Listed are the first tables of the bot named by Only, or of all.
	Listed   []results.Table
	Only     string
	Unlisted int
}

func (s *server) tournament(r *http.Request) (page, error) {
	id, err := number(r.PathValue("id"), "tournament")
	if err != nil {
		return page{}, err
	}
	plan, err := s.plan(r.Context(), id)
	if err != nil {
		return page{}, err
	}
	t, err := s.db.Tournament(r.Context(), id)
	if err != nil {
		return page{}, err
	}
	faults := faultViews(t)
	if len(faults) > 0 {
		kept, err := store.Of(s.db).Tournaments.KeptFaults(r.Context(), plan)
		if err != nil {
			return page{}, err
		}
		for i := range faults {
			faults[i].link(plan, kept)
			faults[i].Detail = output(r, faults[i].Detail)
		}
	}
	for _, notes := range [][]results.Note{t.Waiting, t.Live} {
		for i := range notes {
			notes[i].Detail = output(r, notes[i].Detail)
		}
	}
	return tournamentPage(t, faults, display{query: r.URL.Query()})
}

// plan finds no tournament of a contest, since those hold entrants' output.
func (s *server) plan(ctx context.Context, id int64) (*record.Plan, error) {
	plan, err := store.Of(s.db).Tournaments.Plan(ctx, record.TournamentID(id))
	if err == nil && plan.Contest != "" {
		return nil, results.ErrNotFound
	}
	return plan, err
}

func number(text, of string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 {
		return 0, httpErrorf(http.StatusNotFound, "%q is not the number of a %s", text, of)
	}
	return n, nil
}

func tournamentPage(t results.Tournament, faults []faultView, f display) (page, error) {
	rules, err := sdk.ParseRules(t.Rules)
	if err != nil {
		return page{}, err
	}
	v := &tournamentView{
		Tournament: t, Name: cmp.Or(t.Title, fmt.Sprintf("Tournament %d", t.ID)), About: describe(rules),
		Linked: !f.alone, Done: t.Status == results.Finished, AllFaults: faults,
	}
	v.Ranked = newStandings(rules, t.Standings, f)
	v.Cross = newCrossTable(v.Ranked, t.Tables, f)
	v.list(f.query.Get("bot"))
	return page{template: "tournament", Title: v.Name, Section: "tournaments", Script: "cross.js", Live: v.Linked && !v.Done, Body: v}, nil
}

func (v *tournamentView) list(only string) {
	v.Only = only
	for _, t := range v.Tables {
		switch {
		case only != "" && !slices.Contains(t.Bots, only):
		case len(v.Listed) < tablesListed:
			v.Listed = append(v.Listed, t)
		default:
			v.Unlisted++
		}
	}
}
