package check

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
)

// onFirstCore is Python that moves to the first core.
const onFirstCore = `import os, time
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
`

// computes is Python that spends so many seconds of its own.
const computes = `end = time.process_time() + %v
while time.process_time() < end: pass
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// crowd keeps the first core busy until the test ends.
func crowd(t *testing.T) {
	var outputs []io.Reader
	for range 5 {
		rival := exec.CommandContext(t.Context(), "python3", "-c", onFirstCore+"print(flush=True)\n"+fmt.Sprintf(computes, 60))
		rival.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a core may be shared out by session
		outputs = append(outputs, must(rival.StdoutPipe()))
		if err := rival.Start(); err != nil {
			t.Skip(err)
		}
		t.Cleanup(func() { _ = rival.Wait() })
	}
	for _, output := range outputs {
		must(output.Read(make([]byte, 1))) // it is there now
	}
}

func TestWaitingForACoreIsNoSlowStart(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		t.Skip("the kernel does not tell how long a process waits")
	}
	const own = 0.15
	path := filepath.Join(t.TempDir(), "bot.py")
	if err := os.WriteFile(path, []byte(onFirstCore+fmt.Sprintf(computes, own)+python("pass")), 0o644); err != nil {
		t.Fatal(err)
	}
	// A confined bot may not choose its core.
	limits := process.Limits{Sandbox: sandbox.Off, PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}
	h := must(host.New(limits, nil, nil))
	defer h.Close()
	tried := trial{entrant: must(intake.Finder{}.Resolve(path))}
	tried.bot = must(h.Prepare(t.Context(), tried.entrant, tried.rules, h.Limits)).Borrow(nil)
	defer tried.bot.Return()

	crowd(t)
	began := time.Now()
	if err := tried.start(t.Context()); err != nil {
		t.Fatal(err)
	}
	passed := time.Since(began).Seconds()
	if charged := tried.result.StartSeconds; charged < own || charged > passed-2*own {
		t.Errorf("a bot that computed for %v s on a sixth of a core was charged %.2f s of %.2f s", own, charged, passed)
	}
}
