package coach

import (
	"context"
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/ui/text"
)

// strikeLimit bounds the wait for a bot that hangs on many views of one batch.
const strikeLimit = 3

// An askedBot is the process of the bot that is being coached. Its first fault ends that.
type askedBot struct {
	name, version string
	arg           string // as the user named it; if empty, a fault comes with no command
	host          *host.Host
	rules         hand.Rules
	bot           *host.Copy
	strikes       *host.Strikes
	batch         process.Batch
}

// startBot starts the bot that an argument names. Its process must be returned.
func startBot(ctx context.Context, h *host.Host, arg string, rules hand.Rules) (*askedBot, error) {
	bot, err := h.Open(ctx, arg, rules)
	if err != nil {
		return nil, err
	}
	p := &askedBot{name: bot.Name, version: bot.Version, arg: arg, host: h, rules: rules, strikes: host.Allow(strikeLimit)}
	if err := bot.Start(ctx); err != nil {
		return nil, p.explain(err)
	}
	p.bot = bot.Borrow(p.strikes)
	return p, nil
}

// ask gives the bot's holds, which are valid until the next call.
func (p *askedBot) ask(ctx context.Context, views ...view.View) ([]uint8, error) {
	p.batch.Reset(p.rules)
	for i := range views {
		p.batch.Add(&views[i])
	}
	// A fault that was pinned to its view says more than the strikes that followed it.
	err := p.bot.Ask(ctx, &p.batch)
	if len(p.batch.Faults) > 0 && ctx.Err() == nil {
		fault := p.batch.Faults[0]
		return nil, p.fault(p.name, fault.Reason, p.batch.Detail(fault), &views[fault.View])
	}
	return p.batch.Holds, p.explain(err)
}

// explain rewords a disqualification, since there is no tournament here.
func (p *askedBot) explain(err error) error {
	if out, ok := errors.AsType[*process.Disqualified](err); ok {
		return p.fault(out.Spec.Name, out.Reason, out.Detail, nil)
	}
	return err
}

// fault is the error of a bot that failed to answer. Given the view, it says how to see that again.
func (p *askedBot) fault(name, reason, detail string, v *view.View) error {
	if v != nil && name == p.name && p.arg != "" && p.rules.Players() <= 2 {
		detail += fmt.Sprintf("\nsee it with: %s --seed %d --bot %s", positionOf(p.rules, v).Command(p.rules), v.Seed, text.ShellWord(p.arg))
	}
	return fmt.Errorf("%s failed (%s): %s", name, reason, detail)
}
