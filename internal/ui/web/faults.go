package web

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// matchesShown is how many of a fault's matches are in sight. The rest are folded away.
const matchesShown = 5

// A cause is what is known of one failure. Any part but the reason may be empty.
type cause struct {
	Reason, Detail string
	View           string // the protocol line that failed
	Command        string // asks the bot that view again
}

// output gives what a visitor may see of a bot's output, which may hold anything that the bot could read.
func output(r *http.Request, detail string) string {
	if isLocal(r) {
		return detail
	}
	return ""
}

// command names a tournament's bot by its version, since its path is not for visitors.
func command(plan *record.Plan, bot, view string) string {
	for _, e := range plan.Entrants {
		if e.Name == bot && view != "" {
			limits := process.Limits{PerBot: plan.PerBot}
			return reproduce.Command(view, fmt.Sprintf("%s@%.7s", e.Name, e.Version), limits)
		}
	}
	return ""
}

// A faultView is a bot's failures for one reason, or its disqualification.
type faultView struct {
	cause                 // of the first
	ID             string // stays the same while the list grows
	Bot            string
	Disqualified   bool
	Count, Strikes int64
	Positions      int // in which it fails, if it counts by its Chance
	Chance         float64
	First          int64 // its match, or 0
	Matches, More  []matchLink
}

// A matchLink opens a replay at a bot's fault.
type matchLink struct {
	Number int64
	URL    string
}

func newFaultView(f results.Fault) faultView {
	v := faultView{Bot: f.Bot, Count: f.Count, Strikes: f.Strikes, First: f.Match}
	v.cause = cause{Reason: f.Reason, Detail: f.Detail}
	if f.Chance != nil {
		v.Positions = f.Positions
		v.Chance = *f.Chance
	}
	if f.View != nil {
		v.View = *f.View
	}
	v.ID = "fault-" + url.QueryEscape(v.Reason+"-"+v.Bot)
	return v
}

// faultViews lists the disqualifications and the faults, for a page that stands alone.
func faultViews(t results.Tournament) (views []faultView) {
	for _, d := range t.Disqualified {
		v := newFaultView(results.Fault{Bot: d.Bot, Reason: d.Reason, Detail: d.Detail, View: d.View, Strikes: d.Strikes})
		v.Disqualified = true
		if d.Match != nil {
			v.First = *d.Match
		}
		views = append(views, v)
	}
	for _, f := range t.Faults {
		views = append(views, newFaultView(f))
	}
	return views
}

// link adds the command, and the matches that can be replayed.
func (v *faultView) link(plan *record.Plan, kept []store.KeptFault) {
	v.Command = command(plan, v.Bot, v.View)
	add := func(match int64) {
		v.Matches = append(v.Matches, matchLink{match, fmt.Sprintf("/tournaments/%d/replay?match=%d&fault=%s", plan.ID, match, url.QueryEscape(v.Bot))})
	}
	if v.First > 0 {
		add(v.First)
	}
	last := v.First
	for _, f := range kept {
		table, _, _, _ := plan.Locate(f.Match)
		counted := v.Disqualified || f.Reason == v.Reason && plan.Counts(plan.BotsAt(table))
		listed := f.Match == v.First || f.Match == last
		fits := f.Strike || len(v.Matches) < record.ForfeitsKept
		if f.Bot == v.Bot && counted && fits && !listed {
			add(f.Match)
			last = f.Match
		}
	}
	if len(v.Matches) > matchesShown {
		v.More = v.Matches[matchesShown:]
		v.Matches = v.Matches[:matchesShown]
	}
}
