package process

import (
	"runtime"
	"testing"
)

func TestAddedProcessorsAreNotForWorkers(t *testing.T) {
	before := Processors()
	undo := AddProcessors(3)
	if all := runtime.GOMAXPROCS(0); all != before+3 || Processors() != before {
		t.Errorf("%d processors and 3 more make %d, with %d for workers", before, all, Processors())
	}
	undo()
	if all := runtime.GOMAXPROCS(0); all != before || Processors() != before {
		t.Errorf("%d processors are left of %d, with %d for workers", all, before, Processors())
	}
}
