package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/results"
)

// versionsPlotted is the most versions in a plot, which shows the latest.
const versionsPlotted = 24

type botView struct {
	Name        string
	Histories   []ladderHistory
	Tournaments []appearance
	Earlier     int // tournaments beyond those listed
	Playable    bool
	// Disqualified has the bot's latest verdict under each set of rules, where that is a disqualification.
	Disqualified []results.Appearance
}

// A ladderHistory is a bot's versions on one ladder, earliest first. The one that
// the ladder shows is last, even if it is an early one that was entered again.
type ladderHistory struct {
	Rules     string
	Solitaire bool
	Versions  []listedVersion
	Latest    listedVersion
	Plotted   []plottedVersion // the last of Versions
	Ticks     []tick
	Rivals    []rivalRecord
}

type listedVersion struct {
	results.Version
	score
}

type plottedVersion struct {
	listedVersion
	// Positions are in percent of the plot, from its top left.
	X, PreviousX, PreviousY float64
	Y                       interval
	Labelled                bool
}

type appearance struct {
	results.Appearance
	Score score
	Rated int // the bots in the standings
}

type rivalRecord struct {
	Name string
	headToHead
}

func (s *server) bot(r *http.Request) (page, error) {
	name := r.URL.Query().Get("name")
	history, err := s.db.History(r.Context(), name)
	if errors.Is(err, results.ErrNotFound) {
		return s.noSuchBot(r.Context(), name)
	} else if err != nil {
		return page{}, err
	}
	rated, err := store.Of(s.db).Entrants.RatedCounts(r.Context(), name)
	if err != nil {
		return page{}, err
	}
	v := botView{Name: history.Bot, Playable: slices.Contains(s.bots.names(), name)}
	v.Earlier = max(0, len(history.Tournaments)-listSpan)
	for rest := history.Versions; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(v results.Version) bool { return v.Rules != rest[0].Rules })
		if n < 0 {
			n = len(rest)
		}
		v.Histories = append(v.Histories, newLadderHistory(rest[:n]))
		rest = rest[n:]
	}
	for _, a := range history.Tournaments[:len(history.Tournaments)-v.Earlier] {
		entry := appearance{Appearance: a, Rated: rated[record.TournamentID(a.ID)]}
		if a.Standing != nil {
			entry.Score = scoreOf(*a.Standing)
		}
		v.Tournaments = append(v.Tournaments, entry)
	}
	v.Disqualified = standingDisqualifications(history.Tournaments)
	for i, h := range v.Histories {
		ladder, err := s.db.Ladder(r.Context(), h.Rules, results.LadderOptions{Cross: true})
		if err != nil {
			return page{}, err
		}
		v.Histories[i].Rivals = rivalRecords(name, ladder)
	}
	return page{template: "bot", Title: name, Section: "ladder", Live: true, Body: v}, nil
}

// standingDisqualifications gives those that no later result under the same rules has followed. The latest appearance is first.
func standingDisqualifications(appearances []results.Appearance) (found []results.Appearance) {
	settled := map[string]bool{}
	for _, a := range appearances {
		if a.Disqualified != nil && !settled[a.Rules] {
			found = append(found, a)
		}
		if a.Disqualified != nil || a.Standing != nil {
			settled[a.Rules] = true
		}
	}
	return found
}

// noSuchBot suggests the names that are nearest, whatever their letter case.
func (s *server) noSuchBot(ctx context.Context, name string) (page, error) {
	names, err := store.Of(s.db).Entrants.Names(ctx)
	if err != nil {
		return page{}, err
	}
	v := errorView{Message: fmt.Sprintf("The database holds no bot named “%s”.", name)}
	least := min(2, len(name)/3)
	for _, other := range names {
		distance := levenshtein.ComputeDistance(strings.ToLower(strings.TrimSpace(name)), strings.ToLower(other))
		if distance < least {
			least = distance
			v.Bots = nil
		}
		if distance == least && len(v.Bots) < 3 {
			v.Bots = append(v.Bots, other)
		}
	}
	return page{template: "error", status: http.StatusNotFound, Title: "No such bot", Body: v}, nil
}

func newLadderHistory(versions []results.Version) ladderHistory {
	c := ladderHistory{Rules: versions[0].Rules, Solitaire: versions[0].Rating == nil}
	if i := slices.IndexFunc(versions, func(v results.Version) bool { return v.Latest }); i >= 0 {
		versions = slices.Concat(versions[:i], versions[i+1:], versions[i:i+1])
	}
	for _, v := range versions {
		c.Versions = append(c.Versions, listedVersion{v, scoreOf(v.Standing)})
	}
	c.Latest = c.Versions[len(versions)-1]
	versions = versions[max(0, len(versions)-versionsPlotted):]
	intervals := make([]interval, len(versions))
	for i, v := range versions {
		intervals[i] = scoreOf(v.Standing).interval
	}
	s := scaleOf(intervals)
	for _, t := range s.Ticks {
		c.Ticks = append(c.Ticks, tick{100 - t.At, t.Label})
	}
	const mostLabels = 5
	labelEvery := (len(versions) + mostLabels - 1) / mostLabels
	for i, v := range versions {
		y := s.place(intervals[i])
		fromLatest := len(versions) - 1 - i
		p := plottedVersion{
			listedVersion: listedVersion{v, scoreOf(v.Standing)},
			Labelled:      fromLatest%labelEvery == 0,
			X:             100 * (float64(i) + 0.5) / float64(len(versions)),
			Y:             interval{100 - y.Low, 100 - y.Mid, 100 - y.High},
		}
		if i > 0 {
			p.PreviousX = c.Plotted[i-1].X
			p.PreviousY = c.Plotted[i-1].Y.Mid
		}
		c.Plotted = append(c.Plotted, p)
	}
	return c
}

// rivalRecords gives a bot's record against each bot that it has met, best rival first.
func rivalRecords(name string, ladder results.Ladder) []rivalRecord {
	list := make([]rivalRecord, len(ladder.Standings))
	standing.EachPair(ladder.Standings, ladder.Tables, func(bot, rival int, s standing.Score) {
		if ladder.Standings[bot].Bot == name {
			list[rival].Name = ladder.Standings[rival].Bot
			list[rival].Add(s)
		}
	})
	return slices.DeleteFunc(list, func(r rivalRecord) bool { return !r.Known() })
}
