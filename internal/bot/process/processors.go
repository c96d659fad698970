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

// AddProcessors gives the runtime one more for each that some workers can hold, until undo is first called.
//
// A worker keeps its processor while it waits for a bot. Once workers have them all, any other
// goroutine waits for a preemption after each read of the network, and a query takes seconds.
// Starting and ending a bot take other goroutines too, and its core would idle until they ran.
func AddProcessors(workers int) (undo func()) {
	count := min(workers, Processors())
	add := func(n int) {
		spare.Lock()
		defer spare.Unlock()
		spare.count += n
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
	}
	add(count)
	return sync.OnceFunc(func() { add(-count) })
}
