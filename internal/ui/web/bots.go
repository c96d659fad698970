package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

// However many visitors and rules there are, this many bots think at once, and
// this many processes are kept.
const (
	ThinkingBots  = 4
	keptProcesses = 16
)

// Bots are those that visitors may play. Games share their processes, as the
// matches of a tournament do.
type Bots struct {
	offered []*host.Bot
	notice  func(string)
}

// OpenBots builds the bots that the arguments name, and adds the built-ins. A
// bot that cannot be built is left out with a notice, unless none of those named
// remains.
func OpenBots(ctx context.Context, h *host.Host, finder intake.Finder, args []string) (*Bots, error) {
	args = slices.Clone(args)
	named := len(args)
	for _, name := range builtin.Names() {
		if !slices.Contains(args, name) {
			args = append(args, name)
		}
	}
	entrants, err := finder.ResolveAll(args, nil)
	if err != nil {
		return nil, err
	}
	h.Processes = keptProcesses
	b := &Bots{notice: h.Notice}
	var failures []error
	for _, e := range entrants {
		bot, err := h.Prepare(ctx, e, hand.Rules{}, h.Limits)
		if err == nil {
			b.offered = append(b.offered, bot)
			continue
		}
		failures = append(failures, err)
		if len(failures) >= named || ctx.Err() != nil {
			return nil, errors.Join(failures...)
		}
	}
	for _, err := range failures {
		h.Notice("warning: " + err.Error())
	}
	return b, nil
}

func (b *Bots) names() []string {
	names := make([]string, len(b.offered))
	for i, o := range b.offered {
		names[i] = o.Name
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
	return play.Player{Name: o.Name, Policy: o.Policy(), Bot: func(ctx context.Context, v sdk.View) (sdk.Hold, error) {
		return b.ask(ctx, o, v)
	}}, true
}

func (b *Bots) ask(ctx context.Context, o *host.Bot, v sdk.View) (sdk.Hold, error) {
	hold, err := play.Hosted(o)(ctx, v)
	if fault, ok := errors.AsType[*play.GameFault](err); ok {
		// What the bot printed is for whoever runs the server.
		b.notice(fmt.Sprintf("%s forfeited a visitor's game (%v)", o.Name, fault))
		return hold, &play.GameFault{Reason: fault.Reason}
	}
	return hold, err
}
