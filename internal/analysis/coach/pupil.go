package coach

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/tournament"
)

// strikeLimit bounds the wait for a bot that hangs on many views of one batch.
const strikeLimit = 3

// A pupil is a bot process that is being questioned. Its first fault ends that.
type pupil struct {
	name, version string
	arg           string // as the user named it; if empty, a fault comes with no command
	host          *tournament.Host
	rules         hand.Rules
	bot           *process.Bot
	batch         process.Batch
}

func enrol(ctx context.Context, host *tournament.Host, arg string, rules hand.Rules) (*pupil, error) {
	e, spec, err := host.Open(ctx, arg, rules)
	if err != nil {
		return nil, err
	}
	p := &pupil{name: e.Name, version: e.Version, arg: arg, host: host, rules: rules, bot: spec.New()}
	if err := tournament.TryStart(ctx, p.bot); err != nil {
		p.bot.Close()
		return nil, p.explain(err)
	}
	spec.StrikeLimit = strikeLimit
	return p, nil
}

// ask gives the bot's holds, which are valid until the next call.
func (p *pupil) ask(ctx context.Context, views ...view.View) ([]uint8, error) {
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
func (p *pupil) explain(err error) error {
	if out, ok := errors.AsType[*process.Disqualified](err); ok {
		return p.fault(out.Spec.Name, out.Reason, out.Detail, nil)
	}
	return err
}

// fault is the error of a bot that failed to answer. Given the view, it says how to see that again.
func (p *pupil) fault(name, reason, detail string, v *view.View) error {
	if v != nil && name == p.name && p.arg != "" && p.rules.Players() <= 2 {
		detail += fmt.Sprintf("\nsee it with: %s --seed %d --bot %s", positionOf(p.rules, v).Command(p.rules), v.Seed, shellWord(p.arg))
	}
	return fmt.Errorf("%s failed (%s): %s", name, reason, detail)
}

func shellWord(text string) string {
	plain := func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("-_./=:", c)
	}
	if strings.TrimFunc(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
