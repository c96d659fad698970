package pgtest

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// A Proxy passes connections on to a server until it is silenced. It then keeps
// them open and answers nothing, as when a cable is pulled.
type Proxy struct {
	URL string

	silent atomic.Bool
}

// NewProxy starts a proxy on loopback for the server of a URL, and stops it after the test.
func NewProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	config, err := pgconn.ParseConfig(target)
	if err != nil {
		t.Fatal(err)
	}
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	listener := listen(t)
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	p := &Proxy{URL: With(With(target, "host", host), "port", port)}
	closeAfterTest := func(c io.Closer) { context.AfterFunc(t.Context(), func() { _ = c.Close() }) }
	closeAfterTest(listener)
	var group sync.WaitGroup
	t.Cleanup(group.Wait)
	group.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			closeAfterTest(client)
			if server, err := net.Dial(network, address); err == nil {
				closeAfterTest(server)
				group.Go(func() { p.pass(client, server) })
				group.Go(func() { p.pass(server, client) })
			}
		}
	})
	return p
}

// Silence ends all passing of data.
func (p *Proxy) Silence() { p.silent.Store(true) }

func (p *Proxy) pass(from, to net.Conn) {
	for buffer := make([]byte, 1<<15); ; {
		n, err := from.Read(buffer)
		if p.silent.Load() {
			return
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			_ = to.Close()
			return
		}
	}
}
