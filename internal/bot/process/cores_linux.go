package process

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// A Core is held by one worker, which shares it with the bots that it asks.
//
// They take turns, so one core is all they need. Left alone, the kernel wakes each on whichever
// core is idle just then, where it is soon in another worker's way.
type Core struct {
	number int
	before unix.CPUSet // of the worker's thread
}

// freeCores has the number of each core that the arena may use and no worker holds.
var freeCores = func() chan int {
	var allowed unix.CPUSet
	_ = unix.SchedGetaffinity(0, &allowed) // with no cores, nothing is placed
	free := make(chan int, allowed.Count())
	for core := 0; len(free) < cap(free); core++ {
		if allowed.IsSet(core) {
			free <- core
		}
	}
	return free
}()

// TakeCore keeps the calling goroutine on a core until it calls [Core.Leave]. It gives nil
// unless there is exactly one worker for each core, and one is free.
func TakeCore(workers int) *Core {
	if workers != cap(freeCores) || workers == 1 {
		return nil
	}
	select {
	case number := <-freeCores:
		c := &Core{number: number}
		runtime.LockOSThread()
		_ = unix.SchedGetaffinity(0, &c.before)
		c.place(0)
		return c
	default:
		return nil
	}
}

// Leave gives the core back, if there is one.
func (c *Core) Leave() {
	if c != nil {
		_ = unix.SchedSetaffinity(0, &c.before)
		runtime.UnlockOSThread()
		freeCores <- c.number
	}
}

// bring moves a child to the core, where it stays until another core asks for it.
func (c *Core) bring(child *child) {
	if c == nil || child.core != nil && child.core.number == c.number {
		return
	}
	child.core = c
	for _, thread := range child.group.Threads() {
		c.place(thread)
	}
}

func (c *Core) place(thread int) {
	var only unix.CPUSet
	only.Set(c.number)
	_ = unix.SchedSetaffinity(thread, &only) // a thread that cannot be placed is only slower
}
