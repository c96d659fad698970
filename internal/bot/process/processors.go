package process

import (
	"runtime"
	"sync"
)

// spare counts the processors that [AddProcessors] has given the runtime.
var spare struct {
	sync.Mutex
	count int
}

// Processors is the number that the Go runtime has for workers, which is usually that of the cores.
func Processors() int {
	spare.Lock()
	defer spare.Unlock()
	return runtime.GOMAXPROCS(0) - spare.count
}

// AddProcessors gives the runtime some that are not for workers, until undo is called.
//
// A worker keeps its processor while it waits for a bot. Once workers have them all, any other
// goroutine waits for a preemption after each read of the network, and a query takes seconds.
func AddProcessors(count int) (undo func()) {
	add := func(n int) {
		spare.Lock()
		defer spare.Unlock()
		spare.count += n
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
	}
	add(count)
	return func() { add(-count) }
}
