package web

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/mark"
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
	About string
	Scale mark.Scale // with its defaults
	Score score
	// Entries has the latest first. Described is the one that the page is about, or nil if there is none.
	Entries   []entryVersion
	Described *entryVersion
	Failures  []entryFault
	Rivals    []rivalRecord
	Unlisted  int // of the record's tables
	Mistakes  []costedMistake

	// Link is nil in a file, and Report at a link.
	Link   *linkView
	Report *Appeal

	// causes has the failures that a link may replay.
	causes map[storedMatch]cause
}

// A linkView is what only the page of a link has.
type linkView struct {
	Path, Curl              string
	MaxUpload, LongestAlias int
	// Taken is the version that the visitor has just handed in.
	Taken *entryVersion

	Handout *handout
	Editor  editorView
	Plot    *progressPlot // or nil
}

// An Appeal is what only the page in a report has.
type Appeal struct {
	// Files are those of the version by which the entrant is described.
	Files []FileSize
	// Points is what the gradebook's marks are out of, and Mark the entrant's there. Both are zero without a gradebook.
	Points float64
	Mark   *float64
}

// A FileSize is a file's name, with slashes, and its length.
type FileSize struct {
	Name  string
	Bytes int64
}

type storedMatch struct{ tournament, number int64 }

// An entryFault is a version's failures for one reason. Its Chance is 0 if only rivals' matches showed it.
type entryFault struct {
	mark.FaultChance
	Replay string // the address of a match, or ""
}

type costedMistake struct {
	coach.Mistake
	Cost string
}

// WriteFeedback writes an entrant's page as one self-contained file.
func WriteFeedback(w io.Writer, f contest.Feedback, appeal Appeal) error {
	v, err := newFeedbackView(f, nil)
	if err != nil {
		return err
	}
	v.Report = &appeal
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
	v.Scale = mark.Scale(f.Settings.Scale).WithDefaults()
	v.listVersions()
	v.listMeetings()
	if f.Standing != nil {
		v.Score = scoreOf(*f.Standing)
	}
	if f.Entrant.Status == contest.Rated {
		v.listFaults()
	}
	if f.Entrant.Mark != nil {
		v.Mistakes = costMistakes(f.Result.Mistakes)
	}
	return v, nil
}

// listFaults gives those that the judgement found, and then any others from the matches with rivals.
// It has no counts of matches, since the ladder's include those against versions that are gone.
func (v *feedbackView) listFaults() {
	file := v.Described.File
	if v.Result != nil {
		v.Failures = v.judgedFaults(v.Result, file)
	}
	for _, played := range v.Faults {
		why := newFaultView(played.Fault).cause
		why.Command = v.command(why.View, file)
		i := slices.IndexFunc(v.Failures, func(f entryFault) bool { return f.Reason == why.Reason })
		if i < 0 {
			i = len(v.Failures)
			fault := mark.FaultChance{Reason: why.Reason, Detail: why.Detail, View: why.View, Command: why.Command}
			v.Failures = append(v.Failures, entryFault{FaultChance: fault})
		}
		v.Failures[i].Replay = v.allowReplay(storedMatch{played.Tournament, played.Match}, why)
	}
}

func (v *feedbackView) judgedFaults(result *mark.Result, file string) (faults []entryFault) {
	for _, f := range result.Faults {
		f.Command = v.command(f.View, file)
		faults = append(faults, entryFault{FaultChance: f})
	}
	return faults
}

// costMistakes gives the costliest, without those whose cost would be shown as nothing.
func costMistakes(all []coach.Mistake) (shown []costedMistake) {
	for _, m := range all[:min(len(all), mistakesListed)] {
		switch {
		case m.Elo != nil && *m.Elo >= 0.05:
			shown = append(shown, costedMistake{m, fmt.Sprintf("−%.1f Elo", *m.Elo)})
		case m.Points != nil && *m.Points >= 0.005:
			shown = append(shown, costedMistake{m, fmt.Sprintf("−%.2f points", *m.Points)})
		}
	}
	return shown
}

func (v *feedbackView) listMeetings() {
	for _, m := range v.Record {
		score := standing.Score{Won: m.Wins, Lost: m.Matches - m.Wins, Exact: m.Exact, Chance: m.Chance}
		switch {
		case len(m.Rivals) == 0 || !score.Known():
		case len(v.Rivals) < meetingsListed:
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
