package reproduce

import (
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// For gives the [Command] for a bot that an argument named, or "" if there was no view or no argument.
func For(bot *host.Bot, line string) string {
	if line == "" || bot.Arg == "" {
		return ""
	}
	return viewCommand(line) + BotFlags(bot)
}

// SeeItWith gives the line that offers a command at the end of a message, or "" for no command.
func SeeItWith(command string) string {
	if command == "" {
		return ""
	}
	return "\nsee it with: " + command
}

// Disqualification adds its command to the disqualification of one of the bots. It leaves other errors alone.
func Disqualification(err error, bots ...*host.Bot) error {
	if out, command := find(err, bots); out != nil {
		return fmt.Errorf("%w%s", err, SeeItWith(command))
	}
	return err
}

// Fault is like [Disqualification], for a command that ends at the first fault and disqualifies nobody.
func Fault(err error, bots ...*host.Bot) error {
	if out, command := find(err, bots); out != nil {
		return &firstFault{out, command}
	}
	return err
}

func find(err error, bots []*host.Bot) (out *process.Disqualified, command string) {
	out, _ = errors.AsType[*process.Disqualified](err)
	for _, bot := range bots {
		if out != nil && bot != nil && out.Spec == bot.Spec {
			return out, For(bot, out.View)
		}
	}
	return nil, ""
}

// A firstFault is the error of a command that ends there.
type firstFault struct {
	out     *process.Disqualified
	command string
}

func (f *firstFault) Unwrap() error { return f.out }

func (f *firstFault) Error() string {
	return fmt.Sprintf("%s failed (%s): %s%s", f.out.Spec.Name, f.out.Reason, f.out.Detail, SeeItWith(f.command))
}
