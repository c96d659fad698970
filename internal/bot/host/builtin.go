package host

import (
	"os"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/sdk"
)

// A built-in bot is the running program, started again under another name. That
// is caught here so that any program which runs bots can be one.
func init() {
	if len(os.Args) == 2 && os.Args[0] == source.BuiltinArg0 {
		if bot, ok := bots.Named(os.Args[1]); ok {
			sdk.Serve(bot)
		}
		os.Exit(1)
	}
}
