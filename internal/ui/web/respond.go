package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/dicearena/dicearena/results"
)

// An httpError is an error that is the visitor's to read.
type httpError struct {
	status  int
	message string
}

func (r *httpError) Error() string { return r.message }

func httpErrorf(status int, format string, args ...any) error {
	return &httpError{status, fmt.Sprintf(format, args...)}
}

var errBadForm = httpErrorf(http.StatusBadRequest, "the form is damaged or too large")

// A redirect sends the visitor on to a path.
type redirect string

func (r redirect) Error() string { return "see " + string(r) }

// read shows a page that is made from the database. Visitors take turns in the order in which they
// came, and the time for an answer runs from their turn. The limit on connections bounds the queue.
func (s *server) read(build func(*http.Request) (page, error)) http.Handler {
	answer := s.respond(func(r *http.Request) (page, error) {
		defer func() { <-s.reading }() // before the page is sent, which a visitor can hold up
		return build(r)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// These fail only if the connection is closed, which ends the context too.
		connection := http.NewResponseController(w)
		_ = connection.SetWriteDeadline(time.Time{})
		select {
		case s.reading <- struct{}{}:
			_ = connection.SetWriteDeadline(time.Now().Add(2 * requestTime))
			answer.ServeHTTP(w, r)
		case <-r.Context().Done():
			http.Error(w, "The server is stopping.", http.StatusServiceUnavailable) // or nobody is listening
		}
	})
}

// respond answers with a page, or with what its error says. The page's cookie is set either way.
func (s *server) respond(build func(*http.Request) (page, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTime)
		defer cancel()
		p, err := build(r.WithContext(ctx))
		if p.cookie != nil {
			http.SetCookie(w, p.cookie)
		}
		if to, ok := errors.AsType[redirect](err); ok {
			http.Redirect(w, r, string(to), http.StatusSeeOther)
			return
		}
		if err != nil {
			cause := s.explain(ctx, r, err)
			p = errorPage(cause.status, errorView{Message: sentence(cause.message)})
		}
		s.write(w, p)
	})
}

func (s *server) write(w http.ResponseWriter, p page) {
	p.Results = len(s.contests) == 0
	p.Contests = !p.Results || p.Section == "contests"
	markup, err := p.render()
	if err != nil {
		s.notice(err.Error())
		http.Error(w, "This page could not be made.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(markup)))
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(cmp.Or(p.status, http.StatusOK))
	_, _ = w.Write(markup)
}

func errorPage(status int, v errorView) page {
	return page{template: "error", status: status, Title: http.StatusText(status), Body: v}
}

type errorView struct {
	Message string
	Bots    []string // that the visitor may have meant
	Back    string   // the entrant's own page
}

// explain keeps paths and database addresses from visitors.
func (s *server) explain(ctx context.Context, r *http.Request, err error) *httpError {
	if cause, ok := errors.AsType[*httpError](err); ok {
		return cause
	}
	switch {
	case errors.Is(err, results.ErrNotFound):
		return &httpError{http.StatusNotFound, "the database holds no such tournament or bot"}
	case ctx.Err() != nil:
		return &httpError{http.StatusServiceUnavailable, "the server is too busy; try again"}
	}
	s.notice(fmt.Sprintf("%s %q: %v", r.Method, secretLink.ReplaceAllString(r.URL.EscapedPath(), "$1…"), err))
	return &httpError{http.StatusInternalServerError, "something went wrong on the server; its terminal says why"}
}
