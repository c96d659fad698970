// Package host runs bots for every command: it builds and starts them, keeps
// their processes for reuse, counts their strikes and says when they are too many.
//
// [Host.Prepare] gives a [Bot]. Ask it directly, or borrow a [Copy] to put many
// batches to one process.
package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/usage"
)

const maxWorkers = 1024

// A Host is this machine, ready to run bots. It is safe for concurrent use, and
// must be closed.
type Host struct {
	Limits   process.Limits
	Notice   func(text string) // never nil
	Progress func(played, planned int64)
	// Processes is the most that are kept, unless more are in use. It may be
	// changed before the first bot runs.
	Processes int

	given    process.Limits // without their defaults
	logs     *logs          // nil if there are none
	thinking chan struct{}  // a place for each worker

	removeProcessors func()

	mu    sync.Mutex
	idle  []*Copy // the longest unused first
	inUse int
}

// New checks the limits, and fills in the defaults of those that are zero. Either function may be nil.
func New(given process.Limits, notice func(string), progress func(played, planned int64)) (*Host, error) {
	mode, err := sandbox.ParseMode(string(given.Sandbox))
	given.Sandbox = mode
	switch {
	case err != nil:
		return nil, usage.Errorf("%v", err)
	case given.Workers < 0 || given.Workers > maxWorkers:
		return nil, usage.Errorf("--workers must be 1 to %d, not %d", maxWorkers, given.Workers)
	case given.MoveTime < 0 || given.StartTime < 0 || given.Memory < 0:
		return nil, usage.Errorf("a bot's time and memory cannot be negative")
	}
	h := &Host{given: given, Notice: Notices(notice), Progress: progress, Limits: process.Limits{
		Workers: cmp.Or(given.Workers, process.Processors()),
		PerBot:  given.Or(limit.Defaults()),
		Sandbox: cmp.Or(given.Sandbox, sandbox.Auto),
	}}
	// More processes would save starts, at the cost of memory and of three open files each.
	h.Processes = min(20*h.Limits.Workers, 200)
	h.thinking = make(chan struct{}, h.Limits.Workers)
	if h.Progress == nil {
		h.Progress = func(int64, int64) {}
	}
	for _, path := range given.AllowRead {
		absolute, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(absolute)
		}
		if err != nil {
			return nil, usage.Errorf("--allow-read: %v", err)
		}
		h.Limits.AllowRead = append(h.Limits.AllowRead, absolute)
	}
	if mode == sandbox.Require {
		if err := h.AdmitEntries(); err != nil {
			return nil, err
		}
	}
	h.removeProcessors = process.AddProcessors(h.Limits.Workers)
	return h, nil
}

// LimitsOr gives the host's limits, with other times and memory in place of those that it was not given.
func (h *Host) LimitsOr(others limit.PerBot) process.Limits {
	l := h.Limits
	l.PerBot = h.given.Or(others)
	return l
}

// Close waits for the calls of [Bot.Ask], and ends every process that is not borrowed.
func (h *Host) Close() {
	for range cap(h.thinking) {
		h.thinking <- struct{}{}
		defer func() { <-h.thinking }()
	}
	h.endIdle(func(*Copy) bool { return true })
	h.removeProcessors()
}

// endIdle ends the idle processes that are chosen, asking about the longest unused first.
func (h *Host) endIdle(chosen func(*Copy) bool) {
	var ended []*Copy
	h.mu.Lock()
	h.idle = slices.DeleteFunc(h.idle, func(c *Copy) bool {
		end := chosen(c)
		if end {
			ended = append(ended, c)
		}
		return end
	})
	h.mu.Unlock()
	for _, c := range ended {
		c.End()
	}
}
