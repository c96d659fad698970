package web

import (
	"context"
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

// linkPath gives that of the page of the link that a request is for.
func linkPath(r *http.Request) string { return contest.Path(r.PathValue("name"), r.PathValue("token")) }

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
	return c, f, err
}

// entryView gives the page of the link that a request is for.
func (s *server) entryView(r *http.Request) (*feedbackView, error) {
	_, feedback, err := s.feedbackAt(r)
	if err != nil {
		return nil, err
	}
	scheme := "http://"
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https://"
	}
	link := &linkView{Path: linkPath(r), MaxUpload: contest.MaxUpload, LongestAlias: contest.LongestAlias}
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
func (s *server) choose(field, part string, change func(c *contest.Contest, ctx context.Context, token, value string) error) http.Handler {
	return s.refusing(func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		if r.ParseForm() != nil || !r.PostForm.Has(field) {
			return errBadForm
		}
		c, err := s.linked(r)
		if err != nil {
			return err
		}
		if err := change(c, r.Context(), r.PathValue("token"), r.PostForm.Get(field)); err != nil {
			return err
		}
		http.Redirect(w, r, linkPath(r)+"#"+part, http.StatusSeeOther)
		return nil
	})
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
	if i := slices.IndexFunc(m.Faults, func(f record.MatchFault) bool { return f.View == own.View }); i >= 0 {
		own.Reason = faultLabel(m.Faults[i].Reason)
		how.causes = map[int]cause{m.Faults[i].Seat: own}
		query.Set("fault", m.Seats()[m.Faults[i].Seat])
	}
	body := watchView{newViewer(m.Match, m.Seats(), m.Log, query, how), []link{{"Back to your page", v.Link.Path}}}
	return page{template: "watch", Title: "A match of " + v.Entrant.Bot, Section: "contests", Script: "viewer.js", Body: body}, nil
}
