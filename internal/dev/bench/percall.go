package main

import (
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"github.com/dicearena/dicearena/internal/wire"
)

// This baseline is go-plugin as it is usually used: a call for each decision.

const perCallBot = "BENCH_PER_CALL_BOT"

// PerCall is the remote object.
type PerCall struct{}

// PerCallView is what a call carries.
type PerCallView struct {
	Dice                                     [5]int
	RollsUsed, RollsLeft, Round, Seat, Score int
	Rivals                                   []PerCallRival
	Seed                                     uint64
}

// PerCallRival is another seat in a PerCallView.
type PerCallRival struct {
	Score, RollsUsed int
	Dice             [5]int
}

// Decide is one decision.
func (PerCall) Decide(v PerCallView, hold *[5]bool) error {
	*hold = leanBot(leanView{dice: v.Dice})
	return nil
}

// servePerCall returns only if this process is not such a bot.
func servePerCall() {
	if os.Getenv(perCallBot) == "" {
		return
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake(), Logger: hclog.NewNullLogger(),
		Plugins: plugin.PluginSet{wire.PluginName: wire.Plugin{NewServer: func(*plugin.MuxBroker) any { return PerCall{} }}},
	})
	os.Exit(0)
}

// perCallRate is the calls a second of some workers, each with a bot of its own.
func perCallRate(workers int) float64 {
	const callsEach = 20_000
	self, err := os.Executable()
	check(err)
	var bots []wire.Client
	for range workers {
		cmd := exec.Command(self)
		cmd.Env = []string{perCallBot + "=1", "GOMAXPROCS=1"}
		client := plugin.NewClient(&plugin.ClientConfig{
			HandshakeConfig: wire.Handshake(), Logger: hclog.NewNullLogger(), Cmd: cmd,
			Plugins: plugin.PluginSet{wire.PluginName: wire.Plugin{}},
		})
		defer client.Kill()
		protocol, err := client.Client()
		check(err)
		bot, err := protocol.Dispense(wire.PluginName)
		check(err)
		bots = append(bots, bot.(wire.Client))
	}
	var group sync.WaitGroup
	began := time.Now()
	for _, bot := range bots {
		group.Go(func() {
			var hold [5]bool
			for range callsEach {
				check(bot.RPC.Call("Plugin.Decide", PerCallView{Dice: [5]int{2, 3, 3, 4, 6}, Rivals: make([]PerCallRival, 1)}, &hold))
			}
		})
	}
	group.Wait()
	return float64(callsEach*workers) / time.Since(began).Seconds()
}
