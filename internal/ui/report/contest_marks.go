package report

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/results"
)

// A contestStanding has no rank where it is that of reference.
type contestStanding struct {
	Rank *int `json:"rank"`
	results.Standing
}

func contestStandings(standings []results.Standing) []contestStanding {
	rows := make([]contestStanding, len(standings))
	for i, s := range standings {
		rows[i].Standing = s
		if s.Rank > 0 {
			rows[i].Rank = &s.Rank
		}
	}
	return rows
}

// A contestRow is an entrant of a contest, in CSV.
type contestRow struct {
	entrantRow
	Alias    string   `json:"alias"`
	Mark     *float64 `json:"mark"`
	MarkLow  *float64 `json:"mark_low"`
	MarkHigh *float64 `json:"mark_high"`
}

func contestRows(s contest.State) []contestRow {
	var rows []contestRow
	for _, rated := range everyone(results.Tournament{Standings: s.Standings}) {
		if *rated.Rank == 0 {
			rated.Rank = nil
		}
		rows = append(rows, contestRow{entrantRow: rated})
	}
	for _, e := range s.Entrants {
		i := slices.IndexFunc(rows, func(row contestRow) bool { return row.Bot == e.Bot })
		if i < 0 {
			i = len(rows)
			rows = append(rows, contestRow{entrantRow: entrantRow{Bot: e.Bot}})
			if e.Version != nil {
				rows[i].Version = *e.Version
			}
		}
		row := &rows[i]
		row.Status = string(e.Status)
		row.Alias = e.Alias
		row.Mark = e.Mark
		row.MarkLow = e.MarkLow
		row.MarkHigh = e.MarkHigh
		if e.Reason != nil {
			row.Reason = new(firstLine(*e.Reason))
			row.Detail = e.Reason
		}
	}
	return rows
}

// contestMarks lists the entrants that have one, the best first.
func (p *Page) contestMarks(s contest.State) {
	marked := slices.DeleteFunc(slices.Clone(s.Entrants), func(e contest.Entrant) bool { return e.Mark == nil })
	if len(marked) == 0 {
		return
	}
	slices.SortStableFunc(marked, func(a, b contest.Entrant) int { return cmp.Compare(*b.Mark, *a.Mark) })
	rows := make([][]string, len(marked))
	for i, e := range marked {
		rows[i] = []string{e.Bot, e.Alias, standing.ShortVersion(*e.Version), standing.Mark(*e.Mark, *e.MarkLow, *e.MarkHigh)}
	}
	p.Heading("Marks")
	p.Grid([]Column{{Title: "Entrant", Wraps: true}, {Title: "Alias", Wraps: true}, {Title: "Version"}, {Title: "Mark", Right: true}}, rows)
	p.Textf("Perfect play has %s, and reference %s.", mark.Format(s.Points), mark.Format(s.PassPoints))
}

// contestVersions lists all that has been handed in.
func (p *Page) contestVersions(s contest.State, versions []contest.EntrantVersion) {
	rows := make([][]string, len(versions))
	for i, v := range versions {
		marked := ""
		if r := v.Result; r != nil && r.Mark != nil {
			marked = standing.Mark(*r.Mark, *r.MarkLow, *r.MarkHigh)
		}
		entered := s.Zone.In(v.Entered).Format(logTime)
		rows[i] = []string{v.Bot, standing.ShortVersion(v.Version.Version), entered, string(v.Status), marked}
	}
	p.Heading("Versions")
	p.Grid([]Column{{Title: "Entrant", Wraps: true}, {Title: "Version"}, {Title: "Entered"}, {Title: "Status"}, {Title: "Mark", Right: true}}, rows)
}
