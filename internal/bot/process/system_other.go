//go:build !unix

package process

import (
	"os"
	"strings"
	"time"
)

// privateSocket gives nothing where a socket cannot be inherited, and batches
// then travel through go-plugin's own connection.
func privateSocket() (*os.File, []*os.File, error) { return nil, nil, nil }

func quietPipe() (r, w *os.File, err error) { return os.Pipe() }

func ownAddress(network, address, _ string) bool {
	return network == "tcp" && strings.HasPrefix(address, "127.0.0.1:")
}

func unread(*os.File) bool { return false }

func (o *output) readAll() {
	for {
		n, err := o.pipe.Read(o.buffer)
		o.add(o.buffer[:n])
		if err != nil {
			return
		}
	}
}

// readWaiting gives readAll a moment, if the bot is one that prints.
func (o *output) readWaiting() {
	if o.length() > 0 {
		time.Sleep(time.Millisecond)
	}
}
