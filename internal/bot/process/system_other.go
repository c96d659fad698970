//go:build !unix

package process

import (
	"net"
	"os"
	"strings"
)

// privateSocket gives nothing where a socket cannot be inherited, and batches
// then travel through go-plugin's own connection.
func privateSocket() (net.Conn, []*os.File, error) { return nil, nil, nil }

func quietPipe() (r, w *os.File, err error) { return os.Pipe() }

func ownAddress(network, address, _ string) bool {
	return network == "tcp" && strings.HasPrefix(address, "127.0.0.1:")
}

func unread(*os.File) bool { return false }
