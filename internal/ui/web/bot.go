package web

import (
	"net/http"
	"slices"

	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// versionsPlotted is the most versions in a plot, which shows the latest.
const versionsPlotted = 24

type botView struct {
	Name        string
	Histories   []ladderHistory
	Tournaments []appearance
	Earlier     int // tournaments beyond those listed
	Playable    bool
	// Rivals are the bot's records on the first ladder of Histories.
	Rivals []rivalRecord
}

// A ladderHistory is a bot's versions on one ladder, earliest first.
type ladderHistory struct {
	Rules     string
	Solitaire bool
	Versions  []plottedVersion
	Latest    plottedVersion
	Ticks     []tick
}

type plottedVersion struct {
	results.Version
	score
	// Positions are in percent of the plot, from its top left.
	X, PreviousX, PreviousY float64
	Y                       interval
	Labelled                bool
}

type appearance struct {
	results.Appearance
	Score score
}

type rivalRecord struct {
	Name string
	headToHead
}

func (s *server) bot(r *http.Request) (page, error) {
	name := r.URL.Query().Get("name")
	history, err := s.db.History(r.Context(), name)
	if err != nil {
		return page{}, err
	}
	v := botView{Name: history.Bot, Playable: slices.Contains(s.bots.names(), name), Earlier: max(0, len(history.Tournaments)-listSpan)}
	for rest := history.Versions; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(v results.Version) bool { return v.Rules != rest[0].Rules })
		if n < 0 {
			n = len(rest)
		}
		v.Histories, rest = append(v.Histories, newLadderHistory(rest[:n])), rest[n:]
	}
	for _, a := range history.Tournaments[:len(history.Tournaments)-v.Earlier] {
		entry := appearance{Appearance: a}
		if a.Standing != nil {
			entry.Score = scoreOf(*a.Standing)
		}
		v.Tournaments = append(v.Tournaments, entry)
	}
	if len(v.Histories) > 0 {
		ladder, err := s.db.Ladder(r.Context(), v.Histories[0].Rules, results.LadderOptions{Cross: true})
		if err != nil {
			return page{}, err
		}
		v.Rivals = rivalRecords(name, ladder)
	}
	return page{template: "bot", Title: name, Section: "ladder", Body: v}, nil
}

func newLadderHistory(versions []results.Version) ladderHistory {
	versions = versions[max(0, len(versions)-versionsPlotted):]
	c := ladderHistory{Rules: versions[0].Rules, Solitaire: versions[0].Rating == nil}
	intervals := make([]interval, len(versions))
	for i, v := range versions {
		intervals[i] = scoreOf(v.Standing).interval
	}
	s := scaleOf(intervals)
	for _, t := range s.Ticks {
		c.Ticks = append(c.Ticks, tick{100 - t.At, t.Label})
	}
	for i, v := range versions {
		y := s.place(intervals[i])
		p := plottedVersion{
			Version: v, score: scoreOf(v.Standing), Labelled: (len(versions)-1-i)%((len(versions)+4)/5) == 0,
			X: 100 * (float64(i) + 0.5) / float64(len(versions)), Y: interval{100 - y.Low, 100 - y.Mid, 100 - y.High},
		}
		if i > 0 {
			p.PreviousX, p.PreviousY = c.Versions[i-1].X, c.Versions[i-1].Y.Mid
		}
		if c.Versions = append(c.Versions, p); !c.Latest.Latest {
			c.Latest = p
		}
	}
	return c
}

// rivalRecords gives a bot's record against each bot that it has met, best rival first.
func rivalRecords(name string, ladder results.Ladder) []rivalRecord {
	b := newStandings(sdk.Rules{}, ladder.Standings, display{})
	if b == nil {
		return nil
	}
	list := make([]rivalRecord, len(b.Rows))
	eachPair(b.Rows, ladder.Tables, func(bot, rival int, m headToHead) {
		if b.Rows[bot].Bot == name {
			list[rival] = rivalRecord{b.Rows[rival].Bot, headToHead{list[rival].Won + m.Won, list[rival].Lost + m.Lost}}
		}
	})
	return slices.DeleteFunc(list, func(r rivalRecord) bool { return r.Met() == 0 })
}
