package tournament

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

const maxWorkers = 1024

// Options say how bots are run. An arena.Options, which documents the fields,
// converts to it.
type Options struct {
	Workers   int
	MoveTime  time.Duration
	StartTime time.Duration
	Memory    int64
	Sandbox   string
	AllowRead []string
	Notice    func(text string)
	Progress  func(played, planned int64)
}

// A Host is this machine, ready to run bots.
type Host struct {
	Limits   process.Limits
	Notice   func(text string) // never nil, and safe for concurrent use
	Progress func(played, planned int64)

	given Options // without their defaults
}

// NewHost checks the options, fills in their defaults, and warns of what this
// system cannot confine.
func NewHost(o Options) (*Host, error) {
	mode, err := sandbox.ParseMode(cmp.Or(o.Sandbox, "auto"))
	switch {
	case err != nil:
		return nil, usage.Errorf("%v", err)
	case o.Workers < 0 || o.Workers > maxWorkers:
		return nil, usage.Errorf("--workers must be 1 to %d, not %d", maxWorkers, o.Workers)
	case o.MoveTime < 0 || o.StartTime < 0 || o.Memory < 0:
		return nil, usage.Errorf("a bot's time and memory cannot be negative")
	}
	h := &Host{given: o, Notice: serially(o.Notice), Progress: o.Progress, Limits: process.Limits{
		Workers:   cmp.Or(o.Workers, runtime.GOMAXPROCS(0)),
		MoveTime:  cmp.Or(o.MoveTime, time.Second),
		StartTime: cmp.Or(o.StartTime, 10*time.Second),
		Memory:    cmp.Or(o.Memory, 1<<30),
		Sandbox:   mode,
	}}
	if h.Progress == nil {
		h.Progress = func(int64, int64) {}
	}
	for _, path := range o.AllowRead {
		absolute, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(absolute)
		}
		if err != nil {
			return nil, usage.Errorf("--allow-read: %v", err)
		}
		h.Limits.AllowRead = append(h.Limits.AllowRead, absolute)
	}
	warning, err := sandbox.Check(mode)
	if warning != "" {
		h.Notice("warning: " + warning)
	}
	return h, err
}

func serially(notice func(string)) func(string) {
	var mu sync.Mutex
	return func(text string) {
		mu.Lock()
		defer mu.Unlock()
		if notice != nil {
			notice(text)
		}
	}
}

// NewSeed gives 128 random bits as text.
func NewSeed() string {
	var bits [16]byte
	rand.Read(bits[:])
	return hex.EncodeToString(bits[:])
}
