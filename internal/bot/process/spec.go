// Package process starts, feeds, watches and ends a bot process, by either
// protocol. It turns whatever a bot does into a hold or a named fault.
package process

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/game/hand"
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
	// Lines is set if the bot speaks the line protocol, and not the SDK's.
	Lines bool
}

// Limits are what a bot process may use.
type Limits struct {
	MoveTime  time.Duration
	StartTime time.Duration
	Memory    int64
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

	started atomic.Bool                   // a process has shaken hands or written a line
	warmUp  atomic.Pointer[time.Duration] // how long a first answer takes, once known
}

// firstAnswerTime is the time for the first answer of a process of some age.
//
// A bot may spend the start time preparing its first answer. Once an SDK bot has
// shown how much it needs, it gets a multiple of that, or else each restart of
// a bot that hangs would cost the whole start time.
func (s *Spec) firstAnswerTime(age time.Duration) time.Duration {
	left := s.Limits.StartTime - age
	if warmUp := s.warmUp.Load(); warmUp != nil {
		allowed := s.Limits.MoveTime + 4**warmUp
		if s.Program.Lines {
			allowed += time.Second / 2 // an interpreter's start varies
		}
		left = min(left, allowed)
	}
	return max(left, s.Limits.MoveTime)
}

// Disqualified is the error of a bot that cannot go on.
type Disqualified struct {
	Spec   *Spec
	Reason string
	Detail string
}

func (d *Disqualified) Error() string {
	return fmt.Sprintf("%s is disqualified (%s): %s", d.Spec.Name, d.Reason, d.Detail)
}

// Started reports whether any process has shaken hands or written a line.
func (s *Spec) Started() bool { return s.started.Load() }

// WarmUp is the longest that a process has taken over its first answer.
func (s *Spec) WarmUp() time.Duration {
	if warmUp := s.warmUp.Load(); warmUp != nil {
		return *warmUp
	}
	return 0
}

// MarkStarted notes that a process started under an earlier command, so that a bot
// which now hangs on its first view is not taken for one that never starts.
func (s *Spec) MarkStarted() { s.started.Store(true) }
