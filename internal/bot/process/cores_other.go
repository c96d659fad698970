//go:build !linux

package process

// A Core is held by a worker only on Linux.
type Core struct{}

// TakeCore gives nil.
func TakeCore(int) *Core { return nil }

// Leave does nothing.
func (*Core) Leave() {}

func (*Core) bring(*child) {}
