// Sdkbot stands for a bot that was compiled with version 1 of the SDK's
// protocol, so it must not change. Each line of conversation.txt is a packed
// view and its answer, in hexadecimal.
package main

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"io"
	"net/rpc"
	"os"
	"strings"

	"github.com/hashicorp/go-plugin"

	_ "github.com/dicearena/dicearena/sdk"
)

func main() {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "DICEARENA_BOT", MagicCookieValue: "five dice, three rolls"},
		Plugins:         plugin.PluginSet{"bot": &Bot{}},
	})
}

type Bot struct{ broker *plugin.MuxBroker }

func (*Bot) Server(broker *plugin.MuxBroker) (any, error)       { return &Bot{broker}, nil }
func (*Bot) Client(*plugin.MuxBroker, *rpc.Client) (any, error) { return nil, nil }

type Args struct {
	Rules  string
	Socket int
	Stream uint32
}

type Reply struct{ Refusal string }

func (b *Bot) Open(args Args, reply *Reply) error {
	if args.Rules != "standard" {
		reply.Refusal = "unknown rules"
		return nil
	}
	go func() {
		var stream io.ReadWriter = os.NewFile(uintptr(args.Socket), "arena")
		if args.Socket == 0 {
			stream, _ = b.broker.Accept(args.Stream)
		}
		answer(stream)
		os.Exit(0)
	}()
	return nil
}

func answer(stream io.ReadWriter) {
	text, _ := os.ReadFile("conversation.txt")
	recorded := map[string][]byte{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		recorded[fields[0]], _ = hex.DecodeString(fields[1])
	}
	for in := bufio.NewReader(stream); ; {
		var header struct{ Count, Size uint32 }
		if binary.Read(in, binary.LittleEndian, &header) != nil {
			return
		}
		var answers []byte
		for view := make([]byte, header.Size); header.Count > 0; header.Count-- {
			io.ReadFull(in, view)
			if rival := view[16-4*view[10]:]; rival[3] == 0 {
				rival[2] = 0 // the hand of a rival who has not played means nothing
			}
			hold, ok := recorded[hex.EncodeToString(view[:20])]
			if !ok {
				hold = []byte("\x80\x0a\x00unrecorded")
			}
			answers = append(answers, hold...)
		}
		stream.Write(append(answers, 0xff))
	}
}
