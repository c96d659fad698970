package web

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// A port stays bound while its server is stopped and started, and hangs up on visitors in between.
// Binding it again could fail: another socket may have taken it, and a
// process that is being started holds a copy of every socket for a moment.
type port struct {
	socket  net.Listener
	current atomic.Pointer[portListener]
}

// A portListener is a port as one server sees it.
type portListener struct {
	address  net.Addr
	visitors chan net.Conn
	closed   chan struct{}
	closing  sync.Once
}

func bindPort(t *testing.T) *port {
	p := &port{socket: must(net.Listen("tcp", "127.0.0.1:0"))}
	check(p.listen().Close())
	var passing sync.WaitGroup
	passing.Go(p.passVisitors)
	t.Cleanup(func() {
		check(p.socket.Close())
		passing.Wait()
	})
	return p
}

func (p *port) passVisitors() {
	for {
		visitor, err := p.socket.Accept()
		if err != nil {
			return
		}
		l := p.current.Load()
		select {
		case l.visitors <- visitor:
		case <-l.closed:
			_ = visitor.Close()
		}
	}
}

// listen gives the port to the next server.
func (p *port) listen() net.Listener {
	l := &portListener{address: p.socket.Addr(), visitors: make(chan net.Conn), closed: make(chan struct{})}
	p.current.Store(l)
	return l
}

func (l *portListener) Accept() (net.Conn, error) {
	select {
	case visitor := <-l.visitors:
		return visitor, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *portListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *portListener) Addr() net.Addr { return l.address }
