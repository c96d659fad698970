package wire

import (
	"net/rpc"

	"github.com/hashicorp/go-plugin"
)

// What go-plugin needs to recognise a bot, and the name of its one call.
const (
	Version     = 1
	CookieKey   = "DICEARENA_BOT"
	CookieValue = "five dice, three rolls"
	PluginName  = "bot"
	OpenMethod  = "Plugin.Open"
)

// Handshake is go-plugin's configuration for both ends.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: CookieKey, MagicCookieValue: CookieValue}
}

// OpenArgs says what a bot is to play, and where its batches will come. Some compiled bots give a
// meaning to a field named Shared, here and in the reply, so that name is never used.
type OpenArgs struct {
	Rules string
	// Socket is the descriptor of a private socket that the bot has inherited.
	// If it is 0, the bot accepts Stream from go-plugin's MuxBroker.
	Socket int
	Stream uint32
}

// OpenReply accepts the rules, or says why the bot's SDK cannot.
type OpenReply struct {
	Refusal string
}

// Plugin is the go-plugin plugin of both ends.
type Plugin struct {
	// NewServer gives the bot's receiver of OpenMethod. The arena leaves it nil.
	NewServer func(*plugin.MuxBroker) any
}

// A Client is what the arena is dispensed.
type Client struct {
	Broker *plugin.MuxBroker
	RPC    *rpc.Client
}

// Server implements [plugin.Plugin].
func (p Plugin) Server(broker *plugin.MuxBroker) (any, error) { return p.NewServer(broker), nil }

// Client implements [plugin.Plugin].
func (Plugin) Client(broker *plugin.MuxBroker, client *rpc.Client) (any, error) {
	return Client{broker, client}, nil
}
