// Package reproduce writes the commands that show a bot's decision again.
package reproduce

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/text"
)

// Command gives the command that puts a bot in the view of one protocol line,
// which holds the rules and the seed. The bot is an argument as a user would type it.
func Command(line, bot string, limits process.Limits) string {
	return viewCommand(line) + botFlags(bot, limits)
}

func viewCommand(line string) string {
	if runtime.GOOS == "windows" { // whose shells agree on no way to pass a double quote
		line = strings.ReplaceAll(line, `"`, "'")
	}
	return "dicearena advise --view " + text.ShellWord(strings.TrimSpace(line))
}

func botFlags(bot string, limits process.Limits) string {
	return " --bot " + text.ShellWord(bot) + LimitFlags(limits)
}

// BotFlags gives the flags with which advise asks a bot as it was run, each after
// a space, or "" if no argument named it.
func BotFlags(bot *host.Bot) string {
	arg := bot.Arg
	db := ""
	if arg == "" {
		return ""
	}
	if strings.Contains(arg, "@previous") { // which will mean another after the next edit
		arg = manifest.Argument(bot.Name, bot.Version, bot.Origin())
	}
	if strings.Contains(arg, "@") {
		db = bot.DBFlag
	}
	return botFlags(arg, bot.Spec.Limits) + db
}

// LimitFlags gives the flags for the limits that are neither zero nor the
// default, each after a space.
func LimitFlags(l process.Limits) string {
	var flags strings.Builder
	add := func(needed bool, name, value string) {
		if needed {
			flags.WriteString(" --" + name + " " + text.ShellWord(value))
		}
	}
	add(l.MoveTime != 0 && l.MoveTime != limit.DefaultMoveTime, "move-time", l.MoveTime.String())
	add(l.StartTime != 0 && l.StartTime != limit.DefaultStartTime, "start-time", l.StartTime.String())
	add(l.Memory != 0 && l.Memory != limit.DefaultMemory, "memory", size(l.Memory))
	add(l.Sandbox != sandbox.Default && l.Sandbox != sandbox.Auto, "sandbox", l.Sandbox.String())
	for _, path := range l.AllowRead {
		add(true, "allow-read", path)
	}
	return flags.String()
}

// size writes bytes without rounding.
func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", bytes>>20)
	}
	return strconv.FormatInt(bytes, 10)
}
