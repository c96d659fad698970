package process

import (
	"runtime"
	"testing"
)

func TestAddedProcessorsAreNotForWorkers(t *testing.T) {
	before := Processors()
	undo := AddProcessors(before + 3)
	if all := runtime.GOMAXPROCS(0); all != 2*before || Processors() != before {
		t.Errorf("%d processors and one more for each make %d, with %d for workers", before, all, Processors())
	}
	undo()
	undo()
	if all := runtime.GOMAXPROCS(0); all != before || Processors() != before {
		t.Errorf("%d processors are left of %d, with %d for workers", all, before, Processors())
	}
}
