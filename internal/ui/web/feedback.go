package web

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/sdk"
)

const (
	mistakesListed = 5
	meetingsListed = 200
)

// A feedbackView is an entrant's page: at its secret link, or as a file of the report.
type feedbackView struct {
	contest.Feedback
	About    string
	Score    score
	Entries  []entryVersion
	Failures []faultView
	Rivals   []rivalRecord
	Unlisted int // of the record's tables
	Mistakes []coach.Mistake

	// Link is nil in a file, and Report at a link.
	Link   *linkView
	Report *reportView

	// causes has the failures that a link may replay.
	causes map[storedMatch]cause
}

// A linkView is what only the page of a link has.
type linkView struct {
	Path, Curl string
	MaxUpload  int
	// Taken is the version that the visitor has just handed in.
	Taken *entryVersion
}

// A reportView is what only a report's file has.
type reportView struct {
	Grade  contest.Grade
	Public contest.State
}

type storedMatch struct{ tournament, number int64 }

type entryVersion struct {
	contest.Version
	ID     string
	Cause  *cause // why it is not rated
	Replay string
}

// WriteFeedback writes an entrant's page as one self-contained file. Of the contest it shows only what is public.
func WriteFeedback(w io.Writer, f contest.Feedback, grade contest.Grade, state contest.State) error {
	v, err := newFeedbackView(f, nil)
	if err != nil {
		return err
	}
	v.Report = &reportView{grade, state.Public()}
	return writeAlone(w, v.page(), "table.css", "contest.css")
}

func (v *feedbackView) page() page {
	title := v.Entrant.Bot + " in " + cmp.Or(v.Title, v.Contest)
	return page{template: "entry", Title: title, Section: "contests", Script: "upload.js", Live: v.Link != nil, Body: v}
}

func newFeedbackView(f contest.Feedback, link *linkView) (*feedbackView, error) {
	rules, err := sdk.ParseRules(f.Rules)
	if err != nil {
		return nil, err
	}
	v := &feedbackView{Feedback: f, About: describe(rules), Link: link, causes: map[storedMatch]cause{}}
	v.listVersions()
	v.listFaults()
	v.listMeetings()
	if f.Standing != nil {
		v.Score = scoreOf(*f.Standing)
	}
	if f.Result != nil {
		v.Mistakes = f.Result.Mistakes[:min(len(f.Result.Mistakes), mistakesListed)]
	}
	return v, nil
}

func (v *feedbackView) listVersions() {
	for i, version := range v.Versions {
		e := entryVersion{Version: version, ID: "entry-" + strconv.Itoa(len(v.Versions)-i)}
		if version.Reason != "" {
			e.Cause = &cause{Detail: version.Reason, View: version.View, Command: v.command(version.View, version.File)}
			e.Replay = v.allowReplay(storedMatch{version.Tournament, version.Match}, *e.Cause)
		}
		v.Entries = append(v.Entries, e)
	}
}

// listFaults lists those of the version that is rated.
func (v *feedbackView) listFaults() {
	file := ""
	for _, version := range v.Versions {
		if version.Status == contest.Rated {
			file = version.File
		}
	}
	for _, f := range v.Faults {
		failure := newFaultView(f.Fault)
		failure.Tournament = f.Tournament
		failure.Unfolded = v.Link == nil // a file may be printed
		failure.Command = v.command(failure.View, file)
		if address := v.allowReplay(storedMatch{f.Tournament, f.Match}, failure.cause); address != "" {
			failure.Matches = []matchLink{{f.Match, address}}
		}
		v.Failures = append(v.Failures, failure)
	}
}

func (v *feedbackView) listMeetings() {
	for _, m := range v.Record {
		switch {
		case len(m.Rivals) == 0 || m.Matches == 0:
		case len(v.Rivals) < meetingsListed:
			score := standing.Score{Won: m.Wins, Lost: m.Matches - m.Wins}
			v.Rivals = append(v.Rivals, rivalRecord{text.Series(m.Rivals, "and"), headToHead{score}})
		default:
			v.Unlisted++
		}
	}
}

// command asks a view again. It names the file as it was handed in, which the entrant has.
func (v *feedbackView) command(view, file string) string {
	if view == "" {
		return ""
	}
	return reproduce.Command(view, cmp.Or(file, "YOUR-BOT"), v.Limits)
}

// allowReplay lets a link replay the match of a failure, and gives the address, or "" if there is none.
func (v *feedbackView) allowReplay(in storedMatch, why cause) string {
	if v.Link == nil || in.number == 0 {
		return ""
	}
	v.causes[in] = why
	return fmt.Sprintf("%s/replay?tournament=%d&match=%d", v.Link.Path, in.tournament, in.number)
}
