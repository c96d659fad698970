package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/sdk"
)

const (
	// However many visitors and rules there are, this many bot processes think
	// at once, and this many more wait for their next question.
	thinkingBots = 4
	restingBots  = 12
)

// Bots are those that visitors may play. Games share their processes, as the
// matches of a tournament do.
type Bots struct {
	offered  []offer
	limits   process.Limits
	notice   func(string)
	thinking chan struct{}

	mu      sync.Mutex
	resting []*process.Bot // the longest unused first
}

type offer struct {
	name, policy string
	program      process.Program
}

// OpenBots builds the bots that the arguments name, and adds the built-ins. A
// bot that cannot be built is left out with a notice, unless none of those named
// remains. The result must be closed.
func OpenBots(ctx context.Context, args []string, o tournament.Options) (*Bots, error) {
	args = slices.Clone(args)
	named := len(args)
	for _, name := range builtin.Names() {
		if !slices.Contains(args, name) {
			args = append(args, name)
		}
	}
	entrants, err := source.ResolveAll(args)
	if err != nil {
		return nil, err
	}
	o.Workers = thinkingBots
	host, err := tournament.NewHost(o)
	if err != nil {
		return nil, err
	}
	b := &Bots{limits: host.Limits, notice: host.Notice, thinking: make(chan struct{}, thinkingBots)}
	var failures []error
	for _, e := range entrants {
		spec, err := host.Prepare(ctx, e, hand.Rules{})
		if err == nil {
			b.offered = append(b.offered, offer{e.Name, e.Policy(), spec.Program})
		} else if failures = append(failures, err); len(failures) >= named || ctx.Err() != nil {
			return nil, errors.Join(failures...)
		}
	}
	for _, err := range failures {
		host.Notice("warning: " + err.Error())
	}
	return b, nil
}

// Close waits for the bots that are thinking, and ends every process.
func (b *Bots) Close() {
	for range thinkingBots {
		b.thinking <- struct{}{}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, bot := range b.resting {
		bot.Close()
	}
	b.resting = nil
}

func (b *Bots) names() []string {
	names := make([]string, len(b.offered))
	for i, o := range b.offered {
		names[i] = o.name
	}
	return names
}

// player gives false if no bot has the name.
func (b *Bots) player(name string) (play.Player, bool) {
	i := slices.Index(b.names(), name)
	if i < 0 {
		return play.Player{}, false
	}
	o := b.offered[i]
	return play.Player{Name: o.name, Policy: o.policy, Bot: func(ctx context.Context, v sdk.View) (sdk.Hold, error) {
		return b.ask(ctx, o, v)
	}}, true
}

func (b *Bots) ask(ctx context.Context, o offer, v sdk.View) (sdk.Hold, error) {
	select {
	case b.thinking <- struct{}{}:
		defer func() { <-b.thinking }()
	case <-ctx.Done():
		return sdk.Hold{}, ctx.Err()
	}
	bot := b.wake(o, hand.Rules(v.Rules))
	defer b.rest(bot)

	hold, err := play.Process(bot)(ctx, v)
	if fault, ok := errors.AsType[*play.Fault](err); ok {
		// What the bot printed is for whoever runs the server.
		b.notice(fmt.Sprintf("%s forfeited a visitor's game (%v)", o.name, fault))
		return hold, &play.Fault{Reason: fault.Reason}
	}
	return hold, err
}

func (b *Bots) wake(o offer, rules hand.Rules) *process.Bot {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, bot := range slices.Backward(b.resting) {
		if bot.Spec.Name == o.name && bot.Spec.Rules == rules {
			b.resting = slices.Delete(b.resting, i, i+1)
			return bot
		}
	}
	return (&process.Spec{Name: o.name, Program: o.program, Rules: rules, Limits: b.limits}).New()
}

func (b *Bots) rest(bot *process.Bot) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.resting = append(b.resting, bot); len(b.resting) > restingBots {
		b.resting[0].Close()
		b.resting = slices.Delete(b.resting, 0, 1)
	}
}
