package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

// An httpError is an error that is the visitor's to read.
type httpError struct {
	status  int
	message string
}

func (e *httpError) Error() string { return e.message }

func httpErrorf(status int, format string, args ...any) error {
	return &httpError{status, fmt.Sprintf(format, args...)}
}

var errBadForm = httpErrorf(http.StatusBadRequest, "the form is damaged or too large")

// contestRefusals are the errors of package contest that are worded for an entrant.
var contestRefusals = [...]struct {
	kind   error
	status int
}{
	{contest.ErrNoLink, http.StatusNotFound},
	{contest.ErrClosed, http.StatusForbidden},
	{contest.ErrTooLarge, http.StatusRequestEntityTooLarge},
	{contest.ErrTooOften, http.StatusTooManyRequests},
	{contest.ErrCannot, http.StatusBadRequest},
}

// explain gives what a visitor is told of an error. One that may hold a path or a database's address goes to the terminal alone.
func (s *server) explain(ctx context.Context, r *http.Request, err error) *httpError {
	if cause, ok := errors.AsType[*httpError](err); ok {
		return cause
	}
	for _, refusal := range contestRefusals {
		if errors.Is(err, refusal.kind) {
			return &httpError{refusal.status, err.Error()}
		}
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

type errorView struct {
	Message string
	Bots    []string // that the visitor may have meant
	Back    string   // the entrant's own page
}

func errorPage(status int, v errorView) page {
	return page{template: "error", status: status, Title: http.StatusText(status), Body: v}
}

// refusing makes a handler under a link, of a function that answers the visitor unless it fails.
func (s *server) refusing(answer func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := answer(w, r); err != nil {
			cause := s.explain(r.Context(), r, err)
			s.write(w, refusalPage(r, cause.status, sentence(cause.message)))
		}
	}
}

// refusalPage answers a request under a link. It leads back, unless the link may be what was not found.
func refusalPage(r *http.Request, status int, message string) page {
	v := errorView{Message: message}
	if status != http.StatusNotFound {
		v.Back = linkPath(r)
	}
	return errorPage(status, v)
}
