package host

import (
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/usage"
)

// Options are what a user says of how bots are run. They have exactly the fields of the public
// arena.Options, which describes them, so that one converts to the other.
type Options struct {
	Workers   int
	MoveTime  time.Duration
	StartTime time.Duration
	Memory    int64
	Sandbox   string
	AllowRead []string
	DB        string
	Log       string
	MaxTime   time.Duration

	Notice   func(text string)
	Progress func(played, planned int64)
	Surveyed func(done, bots int)
}

// Limits gives the limits as [New] takes them.
func (o Options) Limits() process.Limits {
	return process.Limits{
		Workers:   o.Workers,
		PerBot:    limit.PerBot{MoveTime: o.MoveTime, StartTime: o.StartTime, Memory: o.Memory},
		Sandbox:   sandbox.Mode(o.Sandbox),
		AllowRead: o.AllowRead,
	}
}

// Open checks the options, and gives the host that they ask for.
func (o Options) Open() (*Host, error) {
	if o.MaxTime < 0 {
		return nil, usage.Errorf("--max-time cannot be negative")
	}
	h, err := New(o.Limits(), o.Notice, o.Progress)
	if err != nil {
		return nil, err
	}
	if err := h.logTo(o.Log); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}
