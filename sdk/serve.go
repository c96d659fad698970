package sdk

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"github.com/dicearena/dicearena/internal/wire"
)

// Serve plays the bot for the arena that started this program, until the arena
// ends it.
//
// Run by hand or under a debugger, the program reads views from standard input,
// as lines of the line protocol, and prints the faces that the bot keeps. On a
// terminal it says how to enter the bot, and exits.
func Serve(bot Bot) {
	if os.Getenv(wire.CookieKey) != wire.CookieValue {
		os.Exit(serveByHand(bot))
	}
	stdout := os.Stdout
	stderr := os.Stderr
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake(),
		Logger:          hclog.NewNullLogger(),
		Plugins: plugin.PluginSet{wire.PluginName: wire.Plugin{NewServer: func(broker *plugin.MuxBroker) any {
			// go-plugin sends prints through a stream that loses them in a crash.
			os.Stdout = stdout
			os.Stderr = stderr
			return &server{bot, broker}
		}}},
	})
}

type server struct {
	bot    Bot
	broker *plugin.MuxBroker
}

// Open is the arena's one remote call.
func (s *server) Open(args wire.OpenArgs, reply *wire.OpenReply) error {
	rules, err := ParseRules(args.Rules)
	if err != nil {
		reply.Refusal = err.Error()
		return nil
	}
	go func() {
		defer os.Exit(1) // reached only if the bot function ends its goroutine
		if err := s.play(rules, args); !errors.Is(err, io.EOF) {
			fmt.Fprintln(os.Stderr, "lost the arena:", err)
		}
		os.Exit(0)
	}()
	return nil
}

func (s *server) play(rules Rules, args wire.OpenArgs) error {
	if args.Socket != 0 {
		return newPlayer(s.bot, rules, wire.BotSocket(args.Socket)).play()
	}
	stream, err := s.broker.Accept(args.Stream)
	if err != nil {
		return err
	}
	return newPlayer(s.bot, rules, stream).play()
}
