//go:build !linux

package wire

import (
	"io"
	"os"
)

// BotSocket opens a bot's inherited socket.
func BotSocket(fd int) io.ReadWriter { return os.NewFile(uintptr(fd), "arena") }
