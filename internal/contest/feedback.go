package contest

import (
	"cmp"
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/results"
)

// Feedback is all that one entrant may see of itself. It says nothing of others but their names and the scores.
type Feedback struct {
	Contest, Title, Rules string
	// Limits has the times and the memory that the contest allows.
	Limits process.Limits
	// Entrant has no likenesses.
	Entrant  Entrant
	Standing *results.Standing // nil until it is rated
	Of       int               // how many are in the standings
	Final    bool              // the standing and the record are the final's
	Record   []Meeting         // in the order of the rivals' standings
	Versions []Version         // the latest first
	Faults   []EntryFault      // of the version that is rated

	// Coach is of the version that is rated, or nil. CoachError then says why, unless it is yet to come.
	Coach      *coach.Report
	CoachError string

	DeadlineText string // the entrant's own, with its time zone, or ""
	Open         bool   // it may hand in now
	Busy         bool   // more is to come: an entry waits to be played or coached
}

// A Meeting is an entrant's score at one table.
type Meeting struct {
	Rivals        []string
	Matches, Wins int64
}

// Feedback gives the page of a link. The error for a token that opens none is [ErrNoLink].
func (c *Contest) Feedback(ctx context.Context, token string) (Feedback, error) {
	r, err := c.read(ctx)
	if err != nil {
		return Feedback{}, err
	}
	entrant, err := linked(r.Contest, token)
	if err != nil {
		return Feedback{}, err
	}
	return c.feedback(ctx, r, entrant)
}

func (c *Contest) feedback(ctx context.Context, r *reading, entrant entrantID) (Feedback, error) {
	s, err := r.state()
	if err != nil {
		return Feedback{}, err
	}
	i := slices.IndexFunc(s.Entrants, func(e Entrant) bool { return e.id == entrant })
	e := s.Entrants[i]
	e.SameAs = []string{}
	e.PlaysAs = nil
	deadline := deadlineOf(r.Contest, entrant)
	f := Feedback{
		Contest: s.Name, Title: s.Title, Rules: s.Rules,
		Limits:  process.Limits{PerBot: r.Settings.PerBot},
		Entrant: e, Standing: s.StandingOf(e.Bot), Of: len(s.Standings), Final: r.final != nil, Record: recordOf(s, e.Bot),
		DeadlineText: deadline.Text, Open: !r.Closed && !passed(deadline, c.now()),
	}
	for _, entry := range r.entries.of(entrant) {
		f.Versions = append(f.Versions, describer{r}.version(entry))
	}
	if f.Standing != nil {
		f.Faults = slices.DeleteFunc(slices.Clone(s.Faults), func(fault EntryFault) bool { return fault.Bot != e.Bot })
		said, err := c.coaching(ctx, r, f.Standing.Version)
		if err != nil {
			return Feedback{}, err
		}
		f.Coach = said.Report
		f.CoachError = said.Error
	}
	toPlay := e.Status == Waiting || s.Playing
	toCoach := f.Standing != nil && f.Coach == nil && f.CoachError == ""
	f.Busy = !r.Revealed && (toPlay || toCoach)
	return f, nil
}

func recordOf(s State, bot string) (meetings []Meeting) {
	for _, t := range s.Tables {
		if i := slices.Index(t.Bots, bot); i >= 0 {
			rivals := slices.Concat(t.Bots[:i], t.Bots[i+1:])
			meetings = append(meetings, Meeting{rivals, t.Matches, t.Wins[i]})
		}
	}
	ranks := map[string]int{}
	for i, standing := range s.Standings {
		ranks[standing.Bot] = i
	}
	slices.SortStableFunc(meetings, func(a, b Meeting) int {
		return slices.CompareFunc(a.Rivals, b.Rivals, func(a, b string) int { return cmp.Compare(ranks[a], ranks[b]) })
	})
	return meetings
}
