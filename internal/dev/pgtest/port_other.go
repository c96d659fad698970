//go:build !linux

package pgtest

import (
	"net"
	"testing"
)

// ReservePort gives a port of 127.0.0.1 on which nothing listens. Only Linux can hold it for the test.
func ReservePort(t testing.TB) int {
	t.Helper()
	listener := listen(t)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
