package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
)

const (
	// trialsAtOnce bounds those that arrive, wait or are judged, over all links. They take no place of an entry's.
	trialsAtOnce = 320
	// trialMistakes is the number of mistakes that a trial shows.
	trialMistakes = 3
)

var errLongTrial = httpErrorf(http.StatusServiceUnavailable,
	"the trial was not over after %.0f minutes; try a quicker bot, or hand this one in, since an entry is judged however long that takes", uploadTime.Minutes())

// A trialView is the outcome of a trial.
type trialView struct {
	mark.Result
	File string
	Back string // the entrant's own page
	// Got is the mark, and Change how it differs from the last trial's. Both are "" if there is none.
	Got, Change string
	Points      string
	Failures    []entryFault
	Costliest   []costedMistake
}

// try judges a file and enters nothing. It waits for the outcome, and gives it as JSON, a page or text.
func (s *server) try(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), uploadTime)
	defer cancel()
	s.takeFile(w, r, s.trying, "Nothing was tried", func(upload *contest.Upload, name string, file io.Reader) error {
		v, err := s.runTrial(r.WithContext(ctx), upload, name, file)
		switch {
		case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
			return errLongTrial
		case err != nil:
			return err
		case accepts(r, "application/json"):
			writeJSON(w, http.StatusOK, v.Result)
		case accepts(r, "text/html"):
			s.write(w, page{template: "trial", Title: "A trial", Section: "contests", Body: v})
		default:
			writeText(w, http.StatusOK, v.inWords())
		}
		return nil
	})
}

func (s *server) runTrial(r *http.Request, upload *contest.Upload, name string, file io.Reader) (trialView, error) {
	link := linkPath(r)
	progress, end := s.trials.begin(link)
	defer end()
	result, err := upload.Try(r.Context(), name, file, progress)
	if err != nil {
		return trialView{}, err
	}
	_, f, err := s.feedbackAt(r)
	if err != nil {
		return trialView{}, err
	}
	scale := mark.Scale(f.Settings.Scale)
	v := trialView{Result: result, File: name, Back: link, Points: mark.Format(scale.WithDefaults().Points)}
	for _, fault := range result.Faults {
		v.Failures = append(v.Failures, entryFault{FaultChance: fault})
	}
	if result.Mark == nil {
		return v, nil
	}
	v.Got = standing.Mark(*result.Mark, *result.MarkLow, *result.MarkHigh)
	v.Change = changeSince(s.trials.add(link, scale, *result.Mark), *result.Mark)
	v.Costliest = costMistakes(result.Mistakes)
	v.Costliest = v.Costliest[:min(len(v.Costliest), trialMistakes)]
	return v, nil
}

// changeSince compares a mark with that of the trial before, which may be nil.
func changeSince(before *attempt, got float64) string {
	switch {
	case before == nil:
		return ""
	case mark.Format(got) == mark.Format(before.Mark):
		return "the same as last time"
	case got > before.Mark:
		return "up from " + mark.Format(before.Mark)
	}
	return "down from " + mark.Format(before.Mark)
}

// FailedLine gives the first line of the tried file itself at which there was an error, or 0.
func (v trialView) FailedLine() int {
	i := slices.IndexFunc(v.Faults, func(f mark.FaultChance) bool { return f.Line > 0 && f.File == v.File })
	if i < 0 {
		return 0
	}
	return v.Faults[i].Line
}

func (v trialView) inWords() string {
	const nothing = "Nothing was entered."
	if v.Reason != nil {
		return fmt.Sprintf("%s It would get no mark. %s", nothing, *v.Reason)
	}
	lines := []string{fmt.Sprintf("%s It would get %s of %s.", nothing, v.Got, v.Points)}
	for _, m := range v.Costliest {
		lines = append(lines, m.Cost+": "+text.Capital(m.Kind)+".")
	}
	return strings.Join(lines, "\n")
}
