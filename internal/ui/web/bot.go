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
	Careers     []career
	Tournaments []appearance
	Earlier     int // tournaments beyond those listed
	Playable    bool
	// Rivals are the bot's records on the ladder of the first career.
	Rivals []rivalry
}

// A career is a bot's versions on one ladder, earliest first.
type career struct {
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

type rivalry struct {
	Name string
	meeting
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
		v.Careers, rest = append(v.Careers, newCareer(rest[:n])), rest[n:]
	}
	for _, a := range history.Tournaments[:len(history.Tournaments)-v.Earlier] {
		entry := appearance{Appearance: a}
		if a.Standing != nil {
			entry.Score = scoreOf(*a.Standing)
		}
		v.Tournaments = append(v.Tournaments, entry)
	}
	if len(v.Careers) > 0 {
		ladder, err := s.db.Ladder(r.Context(), v.Careers[0].Rules, results.LadderOptions{Cross: true})
		if err != nil {
			return page{}, err
		}
		v.Rivals = rivalries(name, ladder)
	}
	return page{template: "bot", Title: name, Section: "ladder", Body: v}, nil
}

func newCareer(versions []results.Version) career {
	versions = versions[max(0, len(versions)-versionsPlotted):]
	c := career{Rules: versions[0].Rules, Solitaire: versions[0].Rating == nil}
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

// rivalries gives a bot's record against each bot that it has met, best rival first.
func rivalries(name string, ladder results.Ladder) []rivalry {
	b := newBoard(sdk.Rules{}, ladder.Standings, framing{})
	if b == nil {
		return nil
	}
	list := make([]rivalry, len(b.Rows))
	meetings(b.Rows, ladder.Tables, func(bot, rival int, m meeting) {
		if b.Rows[bot].Bot == name {
			list[rival] = rivalry{b.Rows[rival].Bot, meeting{list[rival].Won + m.Won, list[rival].Lost + m.Lost}}
		}
	})
	return slices.DeleteFunc(list, func(r rivalry) bool { return r.Met() == 0 })
}
