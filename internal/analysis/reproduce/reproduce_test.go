package reproduce

import (
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestACommandKeepsTheLimitsThatWereChanged(t *testing.T) {
	const start = `dicearena advise --view '{"seed":7}' --bot 'Ana'\''s bot.py'`
	for want, limits := range map[string]process.Limits{
		"":                     {PerBot: limit.Defaults(), Workers: 8},
		" --memory 2000000000": {PerBot: limit.PerBot{Memory: 2e9}},
		" --move-time 100ms --start-time 1m0s --memory 256MiB --sandbox off --allow-read /a --allow-read '/b c'": {
			PerBot:  limit.PerBot{MoveTime: 100 * time.Millisecond, StartTime: time.Minute, Memory: 256 << 20},
			Sandbox: sandbox.Off, AllowRead: []string{"/a", "/b c"},
		},
	} {
		if got := Command(`{"seed":7}`+"\n", "Ana's bot.py", limits); got != start+want {
			t.Errorf("got  %s\nwant %s", got, start+want)
		}
	}
}
