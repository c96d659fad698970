// Package web serves the ladders, tournaments, replays and contests of a
// database, and lets visitors play.
//
// Every page is rendered here and works without script, which only adds live
// updates, pace, the editor and the visitor's own records. Of what visitors send, only a
// contest's entries are written to the database.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

const (
	requestTime = 30 * time.Second
	// readers is the number of pages made from the database at once. The others wait.
	readers = 4
	// contestReaders takes its place on a contest's server, whose pages share each read of the database.
	contestReaders  = 64
	mostConnections = 800
)

// Options say what a server offers.
type Options struct {
	DB   *results.DB
	Bots *Bots
	// Games is the folder that keeps visitors' games. It is made when needed.
	Games string
	// Contests are those whose entries are taken. With any, nothing else in the database is shown.
	Contests []*contest.Contest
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

	contests  []*contest.Contest
	uploading chan struct{}
	trying    chan struct{}
	trials    trialLog
	python    knownPython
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

// Serve answers visitors until the context ends, and closes the listener. It returns
// when no request is being answered, so that the database and the bots can be closed.
func Serve(ctx context.Context, listener net.Listener, o Options) error {
	atOnce := readers
	if len(o.Contests) > 0 {
		atOnce = contestReaders
	}
	s := &server{
		db: o.DB, bots: o.Bots, games: gameFolder{o.Games, mostGames}, hosts: o.Hosts, notice: o.Notice, contests: o.Contests,
		reading: make(chan struct{}, atOnce), uploading: make(chan struct{}, uploadsAtOnce),
		trying: make(chan struct{}, trialsAtOnce),
	}
	open := &connections{most: mostConnections, open: map[net.Conn]*connection{}}
	defer open.served.Wait()
	h := &http.Server{
		ConnContext:       open.admit,
		ConnState:         open.follow,
		Handler:           s.handler(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      2 * requestTime,
		IdleTimeout:       requestTime,
		MaxHeaderBytes:    32 << 10,
	}
	stopped := make(chan error, 1)
	go func() { stopped <- h.Serve(listener) }()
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
	if len(s.contests) == 0 {
		mux.Handle("GET /{$}", s.read(s.ladder))
		mux.Handle("GET /bot", s.read(s.bot))
		mux.Handle("GET /tournaments", s.read(s.tournaments))
		mux.Handle("GET /tournaments/{id}", s.read(s.tournament))
		mux.Handle("GET /tournaments/{id}/replay", s.read(s.replay))
	} else {
		mux.Handle("GET /{$}", http.RedirectHandler("/contests", http.StatusSeeOther))
	}
	mux.Handle("GET /play", s.respond(s.showSetup))
	mux.Handle("POST /play", s.respond(s.startGame))
	mux.Handle("GET /play/{id}", s.respond(s.showGame))
	mux.Handle("POST /play/{id}", s.respond(s.move))
	mux.Handle("GET /play/{id}/replay", s.respond(s.replayGame))
	mux.Handle("GET /contests", s.read(s.contestList))
	mux.Handle("GET /contests/{name}", s.read(s.contestLadder))
	mux.Handle("GET /contests/{name}/final", s.read(s.exhibition))
	mux.Handle("GET /contests/{name}/entry/{token}", s.read(s.entry))
	mux.HandleFunc("POST /contests/{name}/entry/{token}", s.upload)
	mux.HandleFunc("POST /contests/{name}/entry/{token}/try", s.try)
	mux.Handle("GET /contests/{name}/entry/{token}/starter", s.refusing(s.starter))
	mux.Handle("GET /contests/{name}/entry/{token}/code", s.refusing(s.code))
	mux.Handle("GET /contests/{name}/entry/{token}/replay", s.read(s.entryReplay))
	mux.Handle("GET /contests/{name}/entry/{token}/versions/{version}", s.read(s.version))
	mux.Handle("GET /contests/{name}/entry/{token}/versions/{version}/file", s.refusing(s.download))
	mux.Handle("POST /contests/{name}/entry/{token}/use", s.choose("version", "entries", (*contest.Contest).GoBack))
	mux.Handle("POST /contests/{name}/entry/{token}/alias", s.choose("alias", "alias", (*contest.Contest).SetAlias))
	mux.Handle("GET /assets/{name}", gzhttp.GzipHandler(http.HandlerFunc(asset)))
	mux.Handle("GET /", s.respond(func(r *http.Request) (page, error) {
		if trimmed := strings.TrimSuffix(r.URL.EscapedPath(), "/"); trimmed != r.URL.EscapedPath() {
			return page{}, redirect(strings.TrimSuffix(trimmed+"?"+r.URL.RawQuery, "?"))
		}
		return page{}, httpErrorf(http.StatusNotFound, "there is no such page")
	}))
	return s.guard(mux)
}
