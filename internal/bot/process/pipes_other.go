//go:build !linux

package process

import (
	"os"
	"time"
)

func newPipes(stdin, stdout *os.File, _ int) pipes { return relay(stdin, stdout) }

func nap(d time.Duration) {
	if d >= time.Millisecond {
		time.Sleep(d)
	}
}
