package host

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
)

// A Bot is one that is built, and ready to start under some rules. It is
// safe for concurrent use.
type Bot struct {
	manifest.Manifest
	Spec *process.Spec

	host     *Host
	prepared *Bot   // shared by the same bot under other rules
	played   func() // calls Played, once
	meter    *meter
}

// OpenBuiltin prepares the built-in of this name.
func (h *Host) OpenBuiltin(ctx context.Context, name string, rules hand.Rules) (*Bot, error) {
	m, ok := manifest.OfBuiltin(name)
	if !ok {
		return nil, fmt.Errorf("there is no built-in %q", name)
	}
	return h.Prepare(ctx, m, rules, h.Limits)
}

// Prepare builds a bot. Its errors are those of [Host.AdmitEntries] and [manifest.Manifest.Prepare].
func (h *Host) Prepare(ctx context.Context, m manifest.Manifest, rules hand.Rules, limits process.Limits) (*Bot, error) {
	if err := h.admit(m); err != nil {
		return nil, err
	}
	program, err := m.Prepare(ctx, lang.Options{Notice: h.Notice, Limits: limits})
	if err != nil {
		return nil, fmt.Errorf("%s cannot play: %w", m.Name, err)
	}
	spec := &process.Spec{Name: m.Name, Program: program, Rules: rules, Limits: limits}
	b := &Bot{Manifest: m, Spec: spec, host: h, played: sync.OnceFunc(m.Played), meter: new(meter)}
	b.prepared = b
	if h.logs != nil && !program.Builtin {
		b.Spec.Log, err = h.logs.create(m.Name)
	}
	return b, err
}

// WithOptions gives a user's bot with other options. It shares the build, but no process.
func (b *Bot) WithOptions(options option.List) *Bot {
	other := *b
	other.Manifest = b.Manifest.WithOptions(options)
	other.prepared = &other
	other.meter = new(meter)
	was := b.Spec
	other.Spec = &process.Spec{Name: other.Name, Program: was.Program, Rules: was.Rules, Limits: was.Limits, Log: was.Log}
	other.Spec.Program.Options = options.Flags()
	return &other
}

// Under gives the same bot for other rules.
func (b *Bot) Under(rules hand.Rules) *Bot {
	if rules == b.Spec.Rules {
		return b
	}
	other := *b
	other.meter = new(meter)
	other.Spec = &process.Spec{Name: b.Name, Program: b.Spec.Program, Rules: rules, Limits: b.Spec.Limits}
	return &other
}

// Ask puts one batch to any process of the bot, as soon as one of the host's
// workers is free. Strikes are not counted. The errors are those of [Copy.Ask].
func (b *Bot) Ask(ctx context.Context, batch *process.Batch) error {
	select {
	case b.host.thinking <- struct{}{}:
		defer func() { <-b.host.thinking }()
	case <-ctx.Done():
		return ctx.Err()
	}
	c := b.Borrow(nil)
	defer c.Return()
	return c.Ask(ctx, batch)
}

// Close ends the bot's processes that are not borrowed. Only a host that meets ever more bots needs it.
func (b *Bot) Close() { b.host.endIdle(func(c *Copy) bool { return c.Bot.prepared == b.prepared }) }

// A Copy is one process of a bot, which is started when it is needed and
// replaced when it fails. It is for one goroutine at a time.
type Copy struct {
	*process.Process
	Bot *Bot

	counted bool // in the host's inUse
}

// Borrow gives an idle process of the bot, or a new one. Its strikes are added
// to a count, unless that is nil. It must be returned.
func (b *Bot) Borrow(strikes *Strikes) *Copy {
	h := b.host
	c := &Copy{Process: b.Spec.New(), Bot: b}
	h.mu.Lock()
	for i, idle := range slices.Backward(h.idle) {
		if idle.Bot.prepared == b.prepared && idle.Spec.Rules == b.Spec.Rules {
			c = idle
			h.idle = slices.Delete(h.idle, i, i+1)
			c.counted = true
			h.inUse++
			break
		}
	}
	h.mu.Unlock()
	c.Struck = nil
	c.Core = nil
	if strikes != nil {
		c.Struck = func(batch *process.Batch, strike process.ViewFault) error { return strikes.add(c, batch, strike) }
	}
	return c
}

// Start is that of the process, for which it first makes room.
func (c *Copy) Start(ctx context.Context) error {
	c.count()
	return c.Process.Start(ctx)
}

// Ask is that of the process, for which it first makes room. It feeds [Bot.Pace].
func (c *Copy) Ask(ctx context.Context, batch *process.Batch) error {
	c.count()
	if !c.Running() {
		return c.Process.Ask(ctx, batch)
	}
	watch := c.startWatch(batch.Len())
	err := c.Process.Ask(ctx, batch)
	if err == nil && len(batch.Strikes) == 0 {
		c.Bot.meter.add(batch.Len(), watch.ownTime())
	}
	return err
}

// count waits for the first use, since the copy of a tabulated bot may have none.
func (c *Copy) count() {
	if c.counted {
		return
	}
	h := c.Bot.host
	h.mu.Lock()
	c.counted = true
	h.inUse++
	h.mu.Unlock()
	h.endSurplus()
}

// Return gives the process back for reuse. One that has seen dice which will be
// played again must be ended first.
func (c *Copy) Return() {
	if c.Spec.Started() {
		c.Bot.played()
	}
	h := c.Bot.host
	h.mu.Lock()
	if c.counted {
		c.counted = false
		h.inUse--
	}
	if c.Running() {
		h.idle = append(h.idle, c)
	}
	h.mu.Unlock()
	h.endSurplus()
}

func (h *Host) endSurplus() {
	h.mu.Lock()
	surplus := h.inUse + len(h.idle) - h.Processes
	h.mu.Unlock()
	if surplus > 0 {
		h.endIdle(func(*Copy) bool {
			surplus--
			return surplus >= 0
		})
	}
}
