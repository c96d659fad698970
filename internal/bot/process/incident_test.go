package process

import "testing"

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
