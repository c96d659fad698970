package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
)

// linked gives the contest of a request for a secret link.
func (s *server) linked(r *http.Request) (*contest.Contest, error) {
	if c := s.served(r.PathValue("name")); c != nil {
		return c, nil
	}
	return nil, httpErrorf(http.StatusNotFound, "this server takes no entries for such a contest")
}

// refused gives the refusals of package contest their statuses.
func refused(err error) error {
	for kind, status := range map[error]int{
		contest.ErrNoLink: http.StatusNotFound, contest.ErrClosed: http.StatusForbidden,
		contest.ErrTooLarge: http.StatusRequestEntityTooLarge, contest.ErrTooOften: http.StatusTooManyRequests,
		contest.ErrCannot: http.StatusBadRequest,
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
	v.Link.Handout, err = s.handoutAt(r.Context(), v.Link.Path, v.Feedback)
	if err != nil {
		return page{}, err
	}
	v.Link.Editor = s.editorAt(v.Link.Path)
	v.Link.Plot = newProgressPlot(v.Feedback, s.trials.marked(v.Link.Path, mark.Scale(v.Settings.Scale)))
	return v.page(), nil
}

// feedbackAt gives the contest and the feedback of the link that a request is for.
func (s *server) feedbackAt(r *http.Request) (*contest.Contest, contest.Feedback, error) {
	c, err := s.linked(r)
	if err != nil {
		return nil, contest.Feedback{}, err
	}
	f, err := c.Feedback(r.Context(), r.PathValue("token"))
	return c, f, refused(err)
}

// entryView gives the page of the link that a request is for.
func (s *server) entryView(r *http.Request) (*feedbackView, error) {
	c, feedback, err := s.feedbackAt(r)
	if err != nil {
		return nil, err
	}
	token := r.PathValue("token")
	scheme := "http://"
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https://"
	}
	link := &linkView{Path: contest.Path(c.Name, token), MaxUpload: contest.MaxUpload, LongestAlias: contest.LongestAlias}
	link.Curl = "curl -F bot=@bot.py " + text.ShellWord(scheme+r.Host+link.Path)
	v, err := newFeedbackView(feedback, link)
	if err != nil {
		return nil, err
	}
	taken := r.URL.Query().Get("taken")
	if i := slices.IndexFunc(v.Versions, func(version contest.Version) bool { return version.Version == taken }); i >= 0 {
		link.Taken = &v.Entries[i]
	}
	return v, nil
}

// choose makes the handler of a form on a link's page, which gives one field to change. It leads back to a part of the page.
func (s *server) choose(field, part string, change func(c *contest.Contest, ctx context.Context, token, value string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		token := r.PathValue("token")
		c, err := s.linked(r)
		if r.ParseForm() != nil || !r.PostForm.Has(field) {
			err = errBadForm
		}
		if err == nil {
			err = change(c, r.Context(), token, r.PostForm.Get(field))
		}
		if err != nil {
			s.writeRefusal(w, r, err)
			return
		}
		http.Redirect(w, r, contest.Path(c.Name, token)+"#"+part, http.StatusSeeOther)
	}
}

// refusing makes a handler under a link, of a function that answers the visitor unless it fails.
func (s *server) refusing(answer func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := answer(w, r); err != nil {
			s.writeRefusal(w, r, err)
		}
	}
}

// writeRefusal answers a request under a link with its error, and the way back.
func (s *server) writeRefusal(w http.ResponseWriter, r *http.Request, err error) {
	cause := s.explain(r.Context(), r, refused(err))
	v := errorView{Message: sentence(cause.message)}
	if cause.status != http.StatusNotFound {
		v.Back = contest.Path(r.PathValue("name"), r.PathValue("token"))
	}
	s.write(w, errorPage(cause.status, v))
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
	m.ShownAs, err = s.served(v.Contest).PublicSeats(r.Context(), in.tournament, m.Seats())
	if err != nil {
		return page{}, err
	}
	for i, f := range m.Forfeits {
		m.Forfeits[i].Reason = faultLabel(f.Reason)
	}
	how := viewing{unjudged: true}
	if i := slices.IndexFunc(m.Faults, func(f record.Fault) bool { return f.View == own.View }); i >= 0 {
		own.Reason = faultLabel(m.Faults[i].Reason)
		how.causes = map[int]cause{m.Faults[i].Seat: own}
		query.Set("fault", m.Seats()[m.Faults[i].Seat])
	}
	body := watchView{newViewer(m.Match, m.Seats(), m.Log, query, how), []link{{"Back to your page", v.Link.Path}}}
	return page{template: "watch", Title: "A match of " + v.Entrant.Bot, Section: "contests", Script: "viewer.js", Body: body}, nil
}
