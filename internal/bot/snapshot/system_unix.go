//go:build unix

package snapshot

import (
	"syscall"
)

// holdForks keeps this process from forking until the result is called. A child
// that inherited a program still open for writing would make it fail to start
// with "text file busy".
func holdForks() (release func()) {
	syscall.ForkLock.RLock()
	return syscall.ForkLock.RUnlock
}
