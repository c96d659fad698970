package web

import (
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

type fakeConn struct {
	net.Conn
	closed bool
}

func (c *fakeConn) Close() error {
	c.closed = true
	return nil
}

func TestANewVisitorDisplacesTheOldestButNoUpload(t *testing.T) {
	open := &connections{most: 3, open: map[net.Conn]*connection{}}
	var uploading, returning, silent, visitor fakeConn
	ctx := open.admit(t.Context(), &uploading)
	defer keepOpen(new(http.Request).WithContext(ctx))()
	open.admit(t.Context(), &returning)
	open.admit(t.Context(), &silent)
	open.follow(&returning, http.StateActive)
	open.admit(t.Context(), &visitor)
	closed := []bool{uploading.closed, returning.closed, silent.closed, visitor.closed}
	if !slices.Equal(closed, []bool{false, false, true, false}) || len(open.open) != 3 {
		t.Errorf("closed: %v, and %d are open", closed, len(open.open))
	}
}

func TestAServerStopsOnlyAfterItsLastAnswer(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	game := s.deal("", "1")
	check(os.WriteFile(filepath.Join(s.options.Games, path.Base(game)+".json"), []byte("damaged"), 0o600))

	// The notice of the damage holds up its request until after the connection is cut.
	held := make(chan struct{})
	cut := make(chan struct{})
	var answered atomic.Bool
	s.stop()
	s.options.Notice = func(string) {
		close(held)
		<-cut
		time.Sleep(100 * time.Millisecond) // for a server that does not wait to return
		answered.Store(true)
	}
	s.serve()
	go func() {
		defer close(cut)
		if response, err := s.client.Do(s.request(http.MethodGet, game, nil)); err == nil {
			_ = response.Body.Close()
		}
	}()
	select {
	case <-held:
	case <-cut:
		t.Fatal("the damaged game was not noticed")
	}
	s.stop()
	if !answered.Load() {
		t.Error("the server stopped while a request was being answered")
	}
}
