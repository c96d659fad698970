package grades

import (
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

// A concern is a reason for the organiser to look at some entrants.
type concern struct {
	Heading string
	// about reports whether it concerns an entrant, and gives any detail.
	about func(indexRow) (detail string, concerned bool)
	Cases []concernCase
}

type concernCase struct{ Bot, File, Detail string }

// concerns gives those that somebody has, the gravest first.
func concerns(rows []indexRow) (found []concern) {
	for _, c := range []concern{
		{Heading: "Handed in, but no mark yet", about: unmarked},
		{Heading: "Disqualified", about: disqualified},
		{Heading: "Nothing handed in", about: missing},
		{Heading: "The latest entry cannot play, so an earlier one is marked", about: fellBack},
		{Heading: "Marked, but forfeits too often against the others to have a rank", about: unranked},
		{Heading: "Late, which the mark takes no account of", about: late},
		{Heading: "Loses matches by faults", about: forfeiting},
		{Heading: "Weaker than reference", about: weak},
		{Heading: "A rank that rests on few matches", about: fewMatches},
	} {
		for _, row := range rows {
			if detail, concerned := c.about(row); concerned {
				c.Cases = append(c.Cases, concernCase{row.Grade.Bot, row.File, detail})
			}
		}
		if len(c.Cases) > 0 {
			found = append(found, c)
		}
	}
	return found
}

func unmarked(row indexRow) (string, bool) {
	status := row.Grade.Status
	hasWorkingEntry := status == contest.Waiting || status == contest.Rated
	return firstLine(row.Grade.Reason), hasWorkingEntry && row.Grade.Mark == nil
}

func disqualified(row indexRow) (string, bool) {
	return firstLine(row.Grade.Reason), row.Grade.Status == contest.Disqualified
}

func missing(row indexRow) (string, bool) { return "", row.Grade.Status == contest.Missing }

func fellBack(row indexRow) (string, bool) {
	if row.Grade.Mark == nil {
		return "", false
	}
	latest := row.Feedback.Versions[0]
	return firstLine(&latest.Reason), latest.Status == contest.Disqualified
}

func unranked(row indexRow) (string, bool) {
	isUnranked := func(v contest.Version) bool { return v.Counts && v.Unranked }
	return firstLine(row.Grade.Reason), slices.ContainsFunc(row.Feedback.Versions, isUnranked)
}

func late(row indexRow) (string, bool) { return "", row.Grade.Late }

func forfeiting(row indexRow) (string, bool) {
	if row.Grade.Mark == nil {
		return "", false
	}
	chance := *row.Feedback.Result.ForfeitChance
	return text.SmallPercent(chance) + " of them", chance > 0
}

func weak(row indexRow) (string, bool) {
	if row.Grade.Mark == nil {
		return "", false
	}
	const rounding = 1e-6
	return mark.Format(*row.Grade.Mark), *row.Grade.Share < -rounding
}

func fewMatches(row indexRow) (string, bool) { return "", row.Feedback.Entrant.FewMatches }

func firstLine(reason *string) string {
	if reason == nil {
		return ""
	}
	const longest = 200
	line, _, _ := strings.Cut(*reason, "\n")
	return text.Shorten(text.Clean(line), longest)
}
