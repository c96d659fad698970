package report

import (
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// An entrantRow is a standing with its status, or stands for an entrant that has none.
type entrantRow struct {
	Rank    *int   `json:"rank"`
	Bot     string `json:"bot"`
	Version string `json:"version"`
	*results.Standing
	Status string  `json:"status"`
	Reason *string `json:"reason"`
	Detail *string `json:"detail"`

	// These hide the standing's own, so that in CSV they come after the columns above.
	Exact         *bool     `json:"exact,omitempty"`
	Chance        *float64  `json:"chance,omitempty"`
	SeatChances   []float64 `json:"seat_chances,omitempty"`
	ForfeitChance *float64  `json:"forfeit_chance,omitempty"`
}

func ratedRow(s *results.Standing) entrantRow {
	row := entrantRow{Rank: &s.Rank, Bot: s.Bot, Version: s.Version, Standing: s, Status: "rated", Exact: &s.Exact}
	if s.Chances != nil {
		row.Chance = &s.Chance
		row.SeatChances = s.SeatChances
		row.ForfeitChance = &s.ForfeitChance
	}
	return row
}

// withEveryone is a tournament whose standings list every entrant.
type withEveryone struct {
	results.Tournament
	Standings []entrantRow `json:"standings"`
}

func everyone(t results.Tournament) []entrantRow {
	rows := []entrantRow{}
	for _, s := range t.Standings {
		rows = append(rows, ratedRow(&s))
	}
	for _, n := range t.Waiting {
		rows = append(rows, entrantRow{
			Bot:     n.Bot,
			Version: n.Version,
			Status:  "waiting",
			Reason:  new(firstLine(n.Detail)),
			Detail:  &n.Detail,
		})
	}
	for _, d := range t.Disqualified {
		rows = append(rows, entrantRow{Bot: d.Bot, Version: d.Version, Status: "disqualified", Reason: &d.Reason, Detail: &d.Detail})
	}
	return rows
}

func firstLine(words string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(words), "\n")
	return line
}

func (p *Page) everyone(entrants []entrantRow) {
	rows := make([][]string, len(entrants))
	for i, e := range entrants {
		rows[i] = []string{"", e.Bot, e.Status, ""}
		switch {
		case e.Rank != nil:
			rows[i][0] = strconv.Itoa(*e.Rank)
		case *e.Reason == firstLine(*e.Detail):
			rows[i][3] = text.Shorten(*e.Reason, 2*usualWidth)
		default:
			rows[i][3] = text.Shorten(*e.Reason+": "+firstLine(*e.Detail), 2*usualWidth)
		}
	}
	p.Heading("Everyone")
	p.Grid([]Column{{Title: "Rank"}, {Title: "Bot", Wraps: true}, {Title: "Status"}, {Title: "Reason", Wraps: true}}, rows)
}
