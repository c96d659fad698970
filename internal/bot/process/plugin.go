package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/text"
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
	stream := &packed{child: c}
	c.protocol = stream
	if private != nil {
		c.pipes = newPipes(private, private, c.spec.Limits.Workers)
	}
	handshake := make(chan string, 1)
	started, err := c.start(sandbox.Spec{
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
	shook := false
	go func() {
		select {
		case line := <-handshake:
			shook = true
			opened <- stream.connect(connecting, line, started.Scratch())
		case <-connecting.Done():
			opened <- connecting.Err()
		}
	}()
	err = c.awaitStart(ctx, opened, stop)
	if failure, ok := errors.AsType[*incident](err); ok {
		failure.unsure = !shook && !c.spec.Started() && !c.spec.Program.Builtin // it may speak lines
	} else if err == nil {
		c.spec.started.Store(true)
	}
	return err
}

// awaitStart waits for the result of connecting, which stop hastens.
func (c *child) awaitStart(ctx context.Context, opened <-chan error, stop func()) error {
	defer stop()
	c.clock.reset(c.spec.Limits.StartTime)
	var err error
	for err == nil {
		select {
		case err := <-opened:
			return err
		case <-c.group.Done():
			what := c.died().what + " before it reached sdk.Serve"
			if len(c.spec.Program.Options) == 0 { // or else one of those is the likelier cause
				what += "; main must call sdk.Serve"
			}
			err = &incident{what: what}
		case <-time.After(time.Until(c.clock.due)):
			err = ctx.Err()
			if err == nil && c.clock.expired(time.Now()) {
				err = &incident{what: fmt.Sprintf("it did not reach sdk.Serve within %s (--start-time)", text.Rounded(c.clock.limit, 4))}
			}
		}
	}
	stop()
	<-opened
	return err
}

// connect follows the line of go-plugin's handshake.
func (p *packed) connect(ctx context.Context, line, scratch string) error {
	c := p.child
	parts := strings.Split(line, "|") // handshakeLine has matched it
	version := parts[1]
	network := parts[2]
	address := parts[3]
	transport := parts[4]
	if version != strconv.Itoa(wire.Version) || transport != string(plugin.ProtocolNetRPC) {
		return &incident{what: fmt.Sprintf("it speaks version %s of the bot protocol over %s, which this release does not", version, transport)}
	}
	if !ownAddress(network, address, scratch) {
		return &incident{what: fmt.Sprintf("its handshake names %q, which is not a socket of its own", address)}
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return &incident{what: "the handshake failed: " + err.Error()}
	}
	c.closers = append(c.closers, conn)
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	refusal, err := p.callOpen(conn)
	switch {
	case err != nil:
		return &incident{what: "the handshake failed: " + err.Error()}
	case refusal != "":
		return &incident{what: fmt.Sprintf("its SDK cannot play %v (%.200s); build it again with this release", c.spec.Rules, refusal)}
	}
	return nil
}

func (p *packed) callOpen(conn net.Conn) (refusal string, err error) {
	c := p.child
	control := &controlConn{Conn: conn}
	private := c.pipes != nil
	if private {
		// go-plugin's connection has done its work once the private socket is agreed.
		defer conn.Close()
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
	args := wire.OpenArgs{Rules: c.spec.Rules.String(), Stream: client.Broker.NextId()}
	if private {
		args.Socket = 3 // the first of sandbox.Spec.Files
	}
	var reply wire.OpenReply
	err = client.RPC.Call(wire.OpenMethod, args, &reply)
	if err != nil || reply.Refusal != "" || private {
		return reply.Refusal, err
	}
	stream, err := client.Broker.Dial(args.Stream)
	if err == nil {
		c.pipes = relay(stream, stream)
	}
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
	c.read += n
	if err != nil || c.limit > 0 && c.read > c.limit {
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
