package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/sdk"
)

const mistakesListed = 5

// An entryView is the page of an entrant's secret link.
type entryView struct {
	contest.Feedback
	About, Path string
	Curl        string
	MaxUpload   int
	// Taken is the version that the visitor has just handed in.
	Taken    *entryVersion
	Score    score
	Entries  []entryVersion
	Failures []faultView
	Rivals   []rivalRecord
	Unlisted int // of the record's tables
	Mistakes []coach.Mistake

	// causes has the failures that the link may replay.
	causes map[storedMatch]cause
}

type storedMatch struct{ tournament, number int64 }

type entryVersion struct {
	contest.Version
	ID     string
	Cause  *cause // why it is not rated
	Replay string
}

// linked gives the contest of a request for a secret link.
func (s *server) linked(r *http.Request) (*contest.Contest, error) {
	if c := s.served(r); c != nil {
		return c, nil
	}
	return nil, httpErrorf(http.StatusNotFound, "this server takes no entries for such a contest")
}

// refused gives the refusals of package contest their statuses.
func refused(err error) error {
	for kind, status := range map[error]int{
		contest.ErrNoLink: http.StatusNotFound, contest.ErrClosed: http.StatusForbidden,
		contest.ErrTooLarge: http.StatusRequestEntityTooLarge, contest.ErrTooOften: http.StatusTooManyRequests,
	} {
		if errors.Is(err, kind) {
			return httpErrorf(status, "%v", err)
		}
	}
	return err
}

func (s *server) entry(r *http.Request) (page, error) {
	v, err := s.entryView(r)
	if err != nil {
		return page{}, err
	}
	title := v.Entrant.Bot + " in " + cmp.Or(v.Title, v.Contest)
	return page{template: "entry", Title: title, Section: "contests", Script: "upload.js", Live: true, Body: v}, nil
}

func (s *server) entryView(r *http.Request) (*entryView, error) {
	c, err := s.linked(r)
	if err != nil {
		return nil, err
	}
	v, err := newEntryView(r.Context(), c, r.PathValue("token"))
	if err != nil {
		return nil, refused(err)
	}
	scheme := "http://"
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https://"
	}
	v.Curl = "curl -F bot=@bot.py " + text.ShellWord(scheme+r.Host+v.Path)
	if i := slices.IndexFunc(v.Entries, func(e entryVersion) bool { return e.Version.Version == r.URL.Query().Get("taken") }); i >= 0 {
		v.Taken = &v.Entries[i]
	}
	return v, nil
}

func newEntryView(ctx context.Context, c *contest.Contest, token string) (*entryView, error) {
	f, err := c.Feedback(ctx, token)
	if err != nil {
		return nil, err
	}
	settings, err := c.Settings(ctx)
	if err != nil {
		return nil, err
	}
	rules, err := sdk.ParseRules(f.Rules)
	if err != nil {
		return nil, err
	}
	v := &entryView{Feedback: f, About: describe(rules), Path: contest.Path(c.Name, token), MaxUpload: contest.MaxUpload, causes: map[storedMatch]cause{}}
	v.listFailures(process.Limits{MoveTime: settings.MoveTime, StartTime: settings.StartTime, Memory: settings.Memory})
	if f.Standing != nil {
		v.Score = scoreOf(*f.Standing)
	}
	for _, m := range f.Record {
		switch {
		case len(m.Rivals) == 0 || m.Matches == 0:
		case len(v.Rivals) < crossSpan:
			v.Rivals = append(v.Rivals, rivalRecord{text.Series(m.Rivals, "and"), headToHead{m.Wins, m.Matches - m.Wins}})
		default:
			v.Unlisted++
		}
	}
	if f.Coach != nil {
		v.Mistakes = f.Coach.Mistakes[:min(len(f.Coach.Mistakes), mistakesListed)]
	}
	return v, nil
}

// listFailures lists the versions, and the faults of the one that is rated. Their
// commands name the file as it was handed in, which the entrant has.
func (v *entryView) listFailures(limits process.Limits) {
	describe := func(c *cause, file string, in storedMatch) (replay string) {
		if c.View != "" {
			c.Command = reproduce.Command(c.View, cmp.Or(file, "YOUR-BOT"), limits)
		}
		if in.number == 0 {
			return ""
		}
		v.causes[in] = *c
		return v.Path + "/replay?tournament=" + strconv.FormatInt(in.tournament, 10) + "&match=" + strconv.FormatInt(in.number, 10)
	}
	rated := ""
	for i, version := range v.Versions {
		e := entryVersion{Version: version, ID: "entry-" + strconv.Itoa(len(v.Versions)-i)}
		if version.Reason != "" {
			e.Cause = &cause{Detail: version.Reason, View: version.View}
			e.Replay = describe(e.Cause, version.File, storedMatch{version.Tournament, version.Match})
		}
		if version.Status == contest.Rated {
			rated = version.File
		}
		v.Entries = append(v.Entries, e)
	}
	for _, f := range v.Faults {
		failure := newFaultView(f.Fault)
		failure.Matches = []matchLink{{f.Match, describe(&failure.cause, rated, storedMatch{f.Tournament, f.Match})}}
		v.Failures = append(v.Failures, failure)
	}
}

// entryReplay shows a match that an entrant's page links to, with that entrant's output alone.
func (s *server) entryReplay(r *http.Request) (page, error) {
	v, err := s.entryView(r)
	if err != nil {
		return page{}, err
	}
	query := r.URL.Query()
	var in storedMatch
	in.tournament, _ = strconv.ParseInt(query.Get("tournament"), 10, 64)
	in.number, _ = strconv.ParseInt(query.Get("match"), 10, 64)
	own, ok := v.causes[in]
	if !ok {
		return page{}, httpErrorf(http.StatusNotFound, "your page links to no such match")
	}
	m, err := s.loadReplay(r.Context(), in.tournament, in.number)
	if err != nil {
		return page{}, err
	}
	how := viewing{unjudged: true}
	if i := slices.IndexFunc(m.Faults, func(f record.Fault) bool { return f.View == own.View }); i >= 0 {
		own.Reason = m.Faults[i].Reason
		how.causes = map[int]cause{m.Faults[i].Seat: own}
		query.Set("fault", m.Seats()[m.Faults[i].Seat])
	}
	body := watchView{newViewer(m.Match, m.Seats(), m.Log, query, how), []link{{"Back to your page", v.Path}}}
	return page{template: "watch", Title: "A match of " + v.Entrant.Bot, Section: "contests", Script: "viewer.js", Body: body}, nil
}
