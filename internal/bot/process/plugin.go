package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/ui/text"
	"github.com/dicearena/dicearena/internal/wire"
)

// openPlugin starts an SDK bot and opens its stream of batches.
//
// It drives go-plugin's RPC client itself, because plugin.Client would own the
// process and its pipes: that one takes a print in init for the handshake,
// logs floods, and hangs on a stopped bot.
func (c *child) openPlugin(ctx context.Context) error {
	private, inherited, err := privateSocket()
	if err != nil {
		return err
	}
	if private != nil {
		private = quiet(private, c.spec.Limits.Workers)
	}
	s := &stream{child: c, conn: private}
	c.protocol = s
	handshake := make(chan string, 1)
	err = c.start(sandbox.Spec{
		Env: []string{
			wire.CookieKey + "=" + wire.CookieValue,
			"PLUGIN_PROTOCOL_VERSIONS=" + strconv.Itoa(wire.Version),
			"PLUGIN_MIN_PORT=10000", "PLUGIN_MAX_PORT=25000",
		},
		ScratchEnv: []string{plugin.EnvUnixSocketDir},
		Files:      inherited,
	}, handshake)
	for _, f := range inherited {
		f.Close()
	}
	if err != nil {
		return err
	}

	connecting, stop := context.WithCancel(ctx)
	opened := make(chan error, 1)
	go func() { opened <- s.connect(connecting, handshake) }()
	err = c.awaitStart(ctx, opened, stop)
	if err == nil {
		c.spec.started.Store(true)
	}
	return err
}

// awaitStart waits for the result of connecting, which stop hastens.
func (c *child) awaitStart(ctx context.Context, opened <-chan error, stop func()) error {
	defer stop()
	c.clock.reset(c.spec.Limits.StartTime, false)
	ticker := time.NewTicker(c.clock.period)
	defer ticker.Stop()
	var err error
	for err == nil {
		select {
		case err := <-opened:
			return err
		case <-c.family.Done():
			err = &incident{what: c.died().what + " before it reached sdk.Serve; main must call sdk.Serve"}
		case <-ticker.C:
			if err = ctx.Err(); err == nil && c.clock.expired() {
				err = &incident{what: fmt.Sprintf("it did not reach sdk.Serve within %s (--start-time)", text.Rounded(c.clock.limit, 4))}
			}
		}
	}
	stop()
	<-opened
	return err
}

func (s *stream) connect(ctx context.Context, handshake <-chan string) error {
	var line string
	select {
	case line = <-handshake:
	case <-ctx.Done():
		return ctx.Err()
	}
	parts := strings.Split(line, "|")
	if parts[1] != strconv.Itoa(wire.Version) || parts[4] != string(plugin.ProtocolNetRPC) {
		return &incident{what: fmt.Sprintf("it speaks version %s of the bot protocol over %s, which this release does not", parts[1], parts[4])}
	}
	if !ownAddress(parts[2], parts[3], s.child.family.Scratch()) {
		return &incident{what: fmt.Sprintf("its handshake names %q, which is not a socket of its own", parts[3])}
	}
	conn, err := new(net.Dialer).DialContext(ctx, parts[2], parts[3])
	if err != nil {
		return &incident{what: "the handshake failed: " + err.Error()}
	}
	s.control = conn
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	refusal, err := s.open()
	switch {
	case err != nil:
		return &incident{what: "the handshake failed: " + err.Error()}
	case refusal != "":
		return &incident{what: fmt.Sprintf("its SDK cannot play %v (%.200s); build it again with this release", s.child.spec.Rules, refusal)}
	}
	return nil
}

func (s *stream) open() (refusal string, err error) {
	control := &controlConn{Conn: s.control}
	if s.conn != nil {
		// go-plugin's connection has done its work once the private socket is agreed.
		defer s.control.Close()
		control.limit = 1 << 20
	}
	rpc, err := plugin.NewRPCClient(control, plugin.PluginSet{wire.PluginName: wire.Plugin{}})
	if err != nil {
		return "", err
	}
	dispensed, err := rpc.Dispense(wire.PluginName)
	if err != nil {
		return "", err
	}
	client := dispensed.(wire.Client)
	args := wire.OpenArgs{Rules: s.child.spec.Rules.String(), Stream: client.Broker.NextId()}
	if s.conn != nil {
		args.Socket = 3
	}
	var reply wire.OpenReply
	if err := client.RPC.Call(wire.OpenMethod, args, &reply); err != nil || reply.Refusal != "" || s.conn != nil {
		return reply.Refusal, err
	}
	s.conn, err = client.Broker.Dial(args.Stream)
	return "", err
}

// A controlConn ends quietly, since yamux logs any other failure to our
// standard error. With a limit, it also bounds what a bot can make us decode.
type controlConn struct {
	net.Conn
	read, limit int
}

func (c *controlConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	if c.read += n; err != nil || c.limit > 0 && c.read > c.limit {
		return n, io.EOF
	}
	return n, nil
}

func (c *controlConn) Write(data []byte) (int, error) {
	if _, err := c.Conn.Write(data); err != nil {
		c.Close()
	}
	return len(data), nil
}

// A stream carries packed batches to an SDK bot.
type stream struct {
	child   *child
	control net.Conn
	conn    net.Conn
	buffer  [16 << 10]byte
}

func (s *stream) exchange(ctx context.Context, batch *Batch, first, end int, _ bool) (int, error) {
	c := s.child
	if !c.warm {
		s.nextTick()
	}
	for message := batch.message(first, end); len(message) > 0; {
		n, err := s.conn.Write(message)
		if err := s.check(ctx, err); err != nil {
			return first, err
		}
		message = message[n:]
	}
	answers := wire.Answers{Holds: batch.Holds[first:end], Panic: func(view int, text []byte) {
		c.panicked(batch, first+view, Panic, string(text))
	}}
	for held := 0; !answers.Ended; {
		n, readErr := s.conn.Read(s.buffer[held:])
		before := answers.Count
		rest, err := answers.Decode(s.buffer[:held+n])
		if err != nil {
			return first, &incident{reason: Illegal, what: "it sent " + err.Error(), shifted: true}
		}
		held = copy(s.buffer[:], rest)
		if answers.Count > before && (!answers.Ended || !c.warm) {
			c.answered()
		}
		if err := s.check(ctx, readErr); err != nil {
			return first + min(answers.Count, end-first-1), err
		}
	}
	return end, nil
}

// check handles the error of a read or write. The connection's deadline serves
// as a ticker: it is moved only when it passes, which costs a fast bot nothing.
func (s *stream) check(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	var timeout net.Error
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.As(err, &timeout) && timeout.Timeout() {
		defer s.nextTick()
		return s.child.tick(ctx)
	}
	return s.child.died()
}

func (s *stream) nextTick() {
	_ = s.conn.SetDeadline(time.Now().Add(s.child.clock.period)) // a closed connection fails its next read
}

func (s *stream) close() {
	for _, conn := range []net.Conn{s.conn, s.control} {
		if conn != nil {
			conn.Close()
		}
	}
}
