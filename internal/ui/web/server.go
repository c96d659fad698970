// Package web serves the ladders, tournaments and replays of a database, and
// lets visitors play.
//
// Every page is rendered here and works without script, which only adds live
// updates, pace and the visitor's own records. Nothing that a visitor sends is
// written to the database.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"github.com/dicearena/dicearena/results"
)

const (
	requestTime = 30 * time.Second
	// readers is the number of pages made from the database at once. The others wait.
	readers = 4
	// Beyond this many connections, visitors wait for one to close.
	connections = 800
)

// Options say what a server offers.
type Options struct {
	DB   *results.DB
	Bots *Bots
	// Games is the folder that keeps visitors' games. It is made when needed.
	Games string
	// Hosts are the names to answer to, beyond localhost and IP addresses.
	Hosts []string
	// Notice is told of the errors whose causes visitors are not shown. It must
	// be safe for concurrent use.
	Notice func(text string)
}

type server struct {
	db      *results.DB
	hosts   []string
	bots    *Bots
	games   gameFolder
	solved  solvedRules
	notice  func(string)
	reading chan struct{}
}

// Address gives a URL that reaches a listener from this machine, and reports
// whether other machines may reach it too.
func Address(listener net.Listener) (url string, open bool) {
	address := *listener.Addr().(*net.TCPAddr)
	open = !address.IP.IsLoopback()
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String(), open
}

// Serve answers visitors until the context ends, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, o Options) error {
	s := &server{db: o.DB, bots: o.Bots, games: gameFolder{o.Games, mostGames}, hosts: o.Hosts, notice: o.Notice, reading: make(chan struct{}, readers)}
	h := &http.Server{
		Handler:           s.handler(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      2 * requestTime,
		IdleTimeout:       requestTime,
		MaxHeaderBytes:    32 << 10,
	}
	stopped := make(chan error, 1)
	go func() { stopped <- h.Serve(netutil.LimitListener(listener, connections)) }()
	select {
	case err := <-stopped:
		return errors.Join(err, h.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 500*time.Millisecond)
	defer cancel()
	_ = h.Shutdown(grace) // Close ends what is left.
	<-stopped
	return h.Close()
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.read(s.ladder))
	mux.Handle("GET /bot", s.read(s.bot))
	mux.Handle("GET /tournaments", s.read(s.tournaments))
	mux.Handle("GET /tournaments/{id}", s.read(s.tournament))
	mux.Handle("GET /tournaments/{id}/replay", s.read(s.replay))
	mux.Handle("GET /play", s.show(s.showSetup))
	mux.Handle("POST /play", s.show(s.startGame))
	mux.Handle("GET /play/{id}", s.show(s.showGame))
	mux.Handle("POST /play/{id}", s.show(s.move))
	mux.Handle("GET /play/{id}/replay", s.show(s.replayGame))
	mux.HandleFunc("GET /assets/{name}", asset)
	mux.Handle("GET /", s.show(func(r *http.Request) (page, error) {
		if trimmed := strings.TrimSuffix(r.URL.EscapedPath(), "/"); trimmed != r.URL.EscapedPath() {
			return page{}, redirect(strings.TrimSuffix(trimmed+"?"+r.URL.RawQuery, "?"))
		}
		return page{}, httpErrorf(http.StatusNotFound, "there is no such page")
	}))
	return s.guard(mux)
}

func asset(w http.ResponseWriter, r *http.Request) {
	// Go asks the system for these types, and Windows often answers wrongly.
	name := r.PathValue("name")
	for suffix, kind := range map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"} {
		if text, err := files.ReadFile("assets/" + name); err == nil && strings.HasSuffix(name, suffix) {
			w.Header().Set("Content-Type", kind+"; charset=utf-8")
			w.Header().Set("Cache-Control", "max-age=60")
			_, _ = w.Write(text)
			return
		}
	}
	http.NotFound(w, r)
}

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

// read shows a page that is made from the database.
func (s *server) read(build func(*http.Request) (page, error)) http.Handler {
	return s.show(func(r *http.Request) (page, error) {
		select {
		case s.reading <- struct{}{}:
			defer func() { <-s.reading }()
			return build(r)
		case <-r.Context().Done():
			return page{}, r.Context().Err()
		}
	})
}

func (s *server) show(build func(*http.Request) (page, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTime)
		defer cancel()
		p, err := build(r.WithContext(ctx))
		if to, ok := errors.AsType[redirect](err); ok {
			http.Redirect(w, r, string(to), http.StatusSeeOther)
			return
		}
		if err != nil {
			cause := s.explain(ctx, r, err)
			p = page{template: "error", status: cause.status, Title: http.StatusText(cause.status), Body: errorView{Message: sentence(cause.message)}}
		}
		text, err := p.render()
		if err != nil {
			s.notice(err.Error())
			http.Error(w, "This page could not be made.", http.StatusInternalServerError)
			return
		}
		if p.cookie != nil {
			http.SetCookie(w, p.cookie)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(cmp.Or(p.status, http.StatusOK))
		_, _ = w.Write(text)
	})
}

type errorView struct {
	Message string
	Bots    []string // that the visitor may have meant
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
	s.notice(fmt.Sprintf("%s %q: %v", r.Method, r.URL.Path, err))
	return &httpError{http.StatusInternalServerError, "this page could not be made; the server's terminal says why"}
}
