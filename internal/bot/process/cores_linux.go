package process

import (
	"sync"

	"golang.org/x/sys/unix"
)

// cores has a token for each core that the arena may use.
var cores = sync.OnceValue(func() chan int {
	var allowed unix.CPUSet
	_ = unix.SchedGetaffinity(0, &allowed) // with no tokens, nothing is placed
	tokens := make(chan int, allowed.Count())
	for core := 0; len(tokens) < cap(tokens); core++ {
		if allowed.IsSet(core) {
			tokens <- core
		}
	}
	return tokens
})

// takeCore keeps a process on a core that no other thinking bot has, until done
// is called. It does so only when there is exactly one worker for each core:
// the kernel then often wakes two scripts on the same one, and leaves another idle.
func takeCore(pid, workers int) (done func()) {
	tokens := cores()
	if workers == cap(tokens) && workers > 1 {
		select {
		case core := <-tokens:
			var only unix.CPUSet
			only.Set(core)
			_ = unix.SchedSetaffinity(pid, &only) // a bot that cannot be placed is only slower
			return func() { tokens <- core }
		default:
		}
	}
	return func() {}
}
