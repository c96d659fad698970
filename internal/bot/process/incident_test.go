package process

import (
	"testing"
	"testing/synctest"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

// A lingerer is a process that is not cleared away until it is killed.
type lingerer struct {
	processGroup
	exit string
}

func (lingerer) Done() <-chan struct{} { return nil }
func (lingerer) Kill()                 {}
func (lingerer) OutOfMemory() bool     { return false }
func (l lingerer) Exit() string        { return l.exit }

func TestAnExitIsNamedHoweverLongItTakesToClearUp(t *testing.T) {
	for exit, want := range map[string]string{
		"exit status 3":      "it ended with exit status 3",
		sandbox.KilledExit(): "it closed its connection to the arena",
	} {
		synctest.Test(t, func(t *testing.T) {
			c := newChild(new(fake).spec())
			c.group = lingerer{exit: exit}
			c.output = &output{done: make(chan struct{})}
			close(c.output.done)
			if got := c.died().what; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestANotebooksExceptionNamesItsCell(t *testing.T) {
	got := pythonException("Traceback:\n  File \"bot.ipynb, cell 3\", line 2, in <module>\n    1 / 0\nZeroDivisionError: no\n")
	if got != "ZeroDivisionError: no (bot.ipynb, cell 3, line 2)" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheCollectorsSegfaultMeansLackOfMemory(t *testing.T) {
	const head = "SIGSEGV: segmentation violation\nPC=0x43723d m=5 sigcode=1 addr=0x0\n\ngoroutine 0 gp=0x25db8b0ec780 m=5 mp=0x25db8b0df008 [idle]:\n"
	for frames, want := range map[string]bool{
		"runtime.(*spanQueue).tryDrain(0x7fffc00000400?, 0x0?, 0x0?)\n": true,
		"runtime.memmove()\n": false,
		"runtime.memmove()\nruntime.(*spanQueue).put(0x0?, 0x0?)\n": false,
	} {
		if got := outOfMemory.MatchString(head + frames); got != want {
			t.Errorf("%q: lack of memory is %t", frames, got)
		}
	}
}
