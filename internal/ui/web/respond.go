package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/text"
)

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

func accepts(r *http.Request, kind string) bool {
	return strings.Contains(r.Header.Get("Accept"), kind)
}

func writeText(w http.ResponseWriter, status int, message string) {
	message = text.CleanLines(message) + "\n"
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(message)))
	w.WriteHeader(status)
	_, _ = io.WriteString(w, message)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the visitor has gone
}

// writeDownload sends a file to be saved, as something that no browser runs.
func writeDownload(w http.ResponseWriter, name string, content []byte) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = w.Write(content)
}
