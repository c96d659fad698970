package web

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// connections keeps the open ones to a number. Beyond it, a new visitor takes the place of the
// connection whose last request is the oldest, so nobody can shut others out by holding many.
// One that carries an upload stays; there are far fewer of those.
type connections struct {
	most int
	// served counts those whose goroutines have not ended. One that is closed may still be in a handler.
	served sync.WaitGroup

	mu    sync.Mutex
	open  map[net.Conn]*connection
	clock int64 // counts arrivals and requests
}

type connection struct {
	used      int64 // by the clock
	uploading atomic.Bool
}

type connectionKey struct{}

// admit is a server's ConnContext.
func (c *connections) admit(ctx context.Context, conn net.Conn) context.Context {
	c.served.Add(1)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.open) >= c.most {
		c.closeOldest()
	}
	c.clock++
	c.open[conn] = &connection{used: c.clock}
	return context.WithValue(ctx, connectionKey{}, c.open[conn])
}

func (c *connections) closeOldest() {
	var oldest net.Conn
	for conn, state := range c.open {
		if !state.uploading.Load() && (oldest == nil || state.used < c.open[oldest].used) {
			oldest = conn
		}
	}
	if oldest != nil {
		delete(c.open, oldest)
		_ = oldest.Close()
	}
}

// follow is a server's ConnState.
func (c *connections) follow(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if state == http.StateClosed {
		delete(c.open, conn)
		c.served.Done()
	} else if state == http.StateActive && c.open[conn] != nil {
		c.clock++
		c.open[conn].used = c.clock
	}
}

// keepOpen protects a request's connection from being closed for another's sake, until done is called.
func keepOpen(r *http.Request) (done func()) {
	conn := r.Context().Value(connectionKey{}).(*connection)
	conn.uploading.Store(true)
	return func() { conn.uploading.Store(false) }
}
