// Package process starts, feeds, watches and ends a bot process, by either
// protocol. It turns whatever a bot does into a hold or a named fault.
package process

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/limit"
)

// The reasons for a forfeit or a disqualification.
const (
	Panic     = "panic"
	Crash     = "crash"
	Timeout   = "timeout"
	Memory    = "memory"
	Illegal   = "illegal"
	Start     = "start"
	Withdrawn = "withdrawn"
)

// A Program says how to start a bot.
type Program struct {
	Path string
	Args []string // from argv[0] on
	// Options are the user's flags for the bot, such as "--risk=0.3". They follow Args.
	Options []string
	Dir     string
	// Env is what the bot needs beyond a minimal environment, and overrides it.
	Env []string
	// Read lists the files and folders that the bot must be able to read and
	// execute, beyond the system's own programs and libraries.
	Read []string
	// Lines is set if the bot surely speaks the line protocol. Any other is asked for the
	// SDK's handshake first.
	Lines bool
	// Builtin means that the program is ours, so that its failures are our errors.
	Builtin bool
}

// Limits are what a bot process may use.
type Limits struct {
	limit.PerBot
	Sandbox   sandbox.Mode
	AllowRead []string
	// Workers is how many bots may be thinking at once.
	Workers int
}

// A Spec is what all the processes of one bot share. It must not be copied.
type Spec struct {
	Name    string
	Program Program
	Rules   hand.Rules
	Limits  Limits
	// Log, if set, gets all that the bot prints, in whole lines, from several goroutines.
	Log io.Writer

	open func(*child) // in place of a real process, for tests

	// What its processes have shown.
	started    atomic.Bool  // one has shaken hands or written a line
	onLines    atomic.Bool  // it made no handshake, and answers lines
	warmUp     atomic.Int64 // the longest time that a first answer has taken
	warmUpTry  atomic.Int64 // which views to warm up on
	hung       atomic.Bool  // the latest to warm up never answered
	part       atomic.Int64 // the most views to ask at once, or 0 for any number
	wary       atomic.Int64 // how many more views are asked alone, after a timeout
	strays     atomic.Bool  // it has written a stray line
	changeable atomic.Bool  // it has answered one view in two ways
}

// Lines reports whether the bot is started on the line protocol, and not as an SDK program.
func (s *Spec) Lines() bool { return s.Program.Lines || s.onLines.Load() }

// moveTime is the time by which decisions are judged. A built-in is never too slow, so it is
// timed only to notice a hang.
func (s *Spec) moveTime() time.Duration {
	if s.Program.Builtin {
		return max(s.Limits.MoveTime, s.Limits.StartTime)
	}
	return s.Limits.MoveTime
}

// Disqualified is the error of a bot that cannot go on.
type Disqualified struct {
	Spec   *Spec
	Reason string
	Detail string
	// View is the protocol line of the view that failed last, or "" if the bot never played.
	View string
}

func (d *Disqualified) Error() string {
	return fmt.Sprintf("%s is disqualified (%s): %s", d.Spec.Name, d.Reason, d.Detail)
}

// Started reports whether any process has shaken hands or written a line.
func (s *Spec) Started() bool { return s.started.Load() }

// WarmUp is the longest that a process has taken over its first answer.
func (s *Spec) WarmUp() time.Duration { return time.Duration(s.warmUp.Load()) }

// MarkStarted notes that a process started under an earlier command, so that a bot
// which now hangs on its first view is not taken for one that never starts.
func (s *Spec) MarkStarted() { s.started.Store(true) }
