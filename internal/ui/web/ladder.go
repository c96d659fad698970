package web

import (
	"net/http"
	"slices"

	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

type ladderView struct {
	Rules, About string
	Ladders      []results.LadderSummary
	Ranked       *standings
	Cross        *crossTable
	Bots         int // different names
	Matches      int64
	ExactTables  int
	AllVersions  bool
	Linked       bool
}

func (s *server) ladder(r *http.Request) (page, error) {
	query := r.URL.Query()
	var rules sdk.Rules
	if text := query.Get("rules"); text != "" {
		if err := rules.UnmarshalText([]byte(text)); err != nil {
			return page{}, httpErrorf(http.StatusBadRequest, "%v", err)
		}
	}
	f := display{query: query}
	ladder, err := s.db.Ladder(r.Context(), rules.String(), results.LadderOptions{AllVersions: f.allVersions(), Cross: true})
	if err != nil {
		return page{}, err
	}
	ladders, err := s.db.Ladders(r.Context())
	if err != nil {
		return page{}, err
	}
	return ladderPage(ladder, ladders, f)
}

func ladderPage(ladder results.Ladder, ladders []results.LadderSummary, f display) (page, error) {
	rules, err := sdk.ParseRules(ladder.Rules)
	if err != nil {
		return page{}, err
	}
	v := &ladderView{Rules: ladder.Rules, About: describe(rules), Linked: !f.alone, AllVersions: f.allVersions()}
	if slices.ContainsFunc(ladders, func(l results.LadderSummary) bool { return l.Rules != ladder.Rules }) {
		v.Ladders = ladders
	}
	v.Ranked = newStandings(rules, ladder.Standings, f)
	v.Cross = newCrossTable(v.Ranked, ladder.Tables, f)
	names := map[string]bool{}
	for _, s := range ladder.Standings {
		names[s.Bot] = true
	}
	v.Bots = len(names)
	for _, t := range ladder.Tables {
		v.Matches += t.Matches
		if t.Exact {
			v.ExactTables++
		}
	}
	return page{template: "ladder", Title: "The " + ladder.Rules + " ladder", Section: "ladder", Script: "cross.js", Live: !f.alone, Body: v}, nil
}
