package process

import (
	"runtime"
	"sync/atomic"
)

// spare counts the processors that [AddProcessors] has given the runtime.
var spare atomic.Int64

// Processors is the number that the Go runtime has for workers, which is usually that of the cores.
func Processors() int { return runtime.GOMAXPROCS(0) - int(spare.Load()) }

// AddProcessors gives the runtime some that are not for workers, until undo is called.
//
// A worker keeps its processor while it waits for a bot. Once workers have them all, any other
// goroutine waits for a preemption after each read of the network, and a query takes seconds.
func AddProcessors(count int) (undo func()) {
	add := func(n int) {
		spare.Add(int64(n))
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
	}
	add(count)
	return func() { add(-count) }
}
