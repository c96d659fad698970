//go:build !linux

package process

import "os"

// sharedMemory is offered only on Linux, where its size can be sealed.
type sharedMemory []byte

func share() (sharedMemory, *os.File) { return nil, nil }

func (sharedMemory) Close() error { return nil }
