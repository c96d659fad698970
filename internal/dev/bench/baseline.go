package main

import (
	"net/rpc"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/internal/wire"
	"github.com/dicearena/dicearena/sdk"
)

// inProcess plays standard sets as leanly as it can: the arena's referee and
// dice, the same bot functions and views, and nothing else. It gives the first
// bot's wins, and shows each match to watch if that is not nil.
func inProcess(pair [2]sdk.Bot, dice *match.Dice, first, sets int64, watch func(set int64, seat uint8, moves []byte)) (wins int64) {
	game, view := match.NewReferee(hand.Rules{}), sdkview.Expand(hand.Rules{}, &view.View{})
	moves := make([]byte, 0, 256)
	for set := first; set < first+sets; set++ {
		for seat := range uint8(2) {
			s := game.Start()
			for moves = moves[:0]; !s.Over(); {
				bot := pair[(s.Seat^seat)&1]
				for game.Begin(&s, dice.Draw(set, s.Round, s.Seat)); s.Asking(); {
					sdkview.Refill(&view, &s.View)
					hold := bot(view)
					move := hand.Mask((*[5]bool)(&hold))
					if game.Hold(&s, move); watch != nil {
						moves = append(moves, move)
					}
				}
			}
			if s.Winner == int8(seat) {
				wins++
			}
			if watch != nil {
				watch(set, seat, moves)
			}
		}
	}
	return wins
}

// matchRate shares some matches among one pair of bots for each core.
func matchRate(pairs [][2]sdk.Bot, matches int) float64 {
	sets := int64(matches / 2 / len(pairs))
	began := time.Now()
	var group sync.WaitGroup
	for i, pair := range pairs {
		group.Go(func() { inProcess(pair, match.NewDice("bench", hand.Rules{}, nil), int64(i)*sets, sets, nil) })
	}
	group.Wait()
	return float64(2*sets) * float64(len(pairs)) / time.Since(began).Seconds()
}

// The other baseline is go-plugin as it is usually used: a call for each decision.

const perCallBot = "BENCH_PER_CALL_BOT"

// PerCall is that baseline's remote object.
type PerCall struct{ bot sdk.Bot }

// Decide is one decision.
func (p *PerCall) Decide(v view.View, hold *sdk.Hold) error { //nolint:unparam // net/rpc requires the result
	*hold = p.bot(sdkview.Expand(hand.Rules{}, &v))
	return nil
}

// servePerCall returns only if this process is not such a bot.
func servePerCall() {
	bot, ok := bots.Named(os.Getenv(perCallBot))
	if !ok {
		return
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake(), Logger: hclog.NewNullLogger(),
		Plugins: plugin.PluginSet{wire.PluginName: wire.Plugin{NewServer: func(*plugin.MuxBroker) any { return &PerCall{bot} }}},
	})
	os.Exit(0)
}

func startPerCall(name string) (bot sdk.Bot, stop func()) {
	self, err := os.Executable()
	check(err)
	cmd := exec.Command(self)
	cmd.Env = []string{perCallBot + "=" + name, "GOMAXPROCS=1"}
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: wire.Handshake(), Logger: hclog.NewNullLogger(), Cmd: cmd,
		Plugins: plugin.PluginSet{wire.PluginName: wire.Plugin{}},
	})
	protocol, err := client.Client()
	check(err)
	dispensed, err := protocol.Dispense(wire.PluginName)
	check(err)
	return caller(dispensed.(wire.Client).RPC), client.Kill
}

func caller(remote *rpc.Client) sdk.Bot {
	return func(v sdk.View) (hold sdk.Hold) {
		check(remote.Call("Plugin.Decide", sdkview.Compact(&v), &hold))
		return hold
	}
}
