package web

import (
	"fmt"
	"net/url"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// forfeitsShown is how many of a fault's matches are in sight. The rest are folded away.
const forfeitsShown = 5

// A faultView is a bot's forfeits for one reason, or its disqualification.
type faultView struct {
	ID                  string // stays the same while the list grows
	Bot, Reason, Detail string
	Disqualified        bool
	Count               int64
	Matches, More       []matchLink
}

// A matchLink opens a replay at a bot's fault.
type matchLink struct {
	Number int64
	URL    string
}

func faultViews(t results.Tournament, kept []store.KeptForfeit) []faultView {
	var views []faultView
	add := func(v faultView, first int64) {
		numbers := []int64{}
		if first > 0 {
			numbers = append(numbers, first)
		}
		for _, f := range kept {
			if f.Bot == v.Bot && (v.Disqualified || f.Reason == v.Reason) && f.Match != first && len(numbers) < record.ForfeitsKept {
				numbers = append(numbers, f.Match)
			}
		}
		for _, n := range numbers {
			v.Matches = append(v.Matches, matchLink{n, fmt.Sprintf("/tournaments/%d/replay?match=%d&fault=%s", t.ID, n, url.QueryEscape(v.Bot))})
		}
		if len(v.Matches) > forfeitsShown {
			v.Matches, v.More = v.Matches[:forfeitsShown], v.Matches[forfeitsShown:]
		}
		v.ID = "fault-" + url.QueryEscape(v.Reason+"-"+v.Bot)
		views = append(views, v)
	}
	for _, d := range t.Disqualified {
		add(faultView{Bot: d.Bot, Reason: d.Reason, Detail: d.Detail, Disqualified: true}, 0)
	}
	for _, f := range t.Faults {
		add(faultView{Bot: f.Bot, Reason: f.Reason, Detail: f.Detail, Count: f.Count}, f.Match)
	}
	return views
}
