package process

import (
	"io"
	"net"
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dicearena/dicearena/internal/wire"
)

// quietWait is how long a worker waits for an answer before it gives up its processor.
const quietWait = 2 * time.Millisecond

// quiet keeps a socket's reads and writes from the runtime, for the reason that
// wire.BotSocket gives.
//
// Where every worker has a processor, a worker also waits briefly on its own
// thread. The bot then wakes that very thread, on the core that it is leaving,
// whereas going through Go's poller leaves the cores idle a quarter of the time.
func quiet(conn net.Conn, workers int) net.Conn {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return conn
	}
	return quietConn{conn, raw, workers <= runtime.GOMAXPROCS(0)}
}

type quietConn struct {
	net.Conn
	raw   syscall.RawConn
	waits bool
}

func (c quietConn) Read(data []byte) (int, error) {
	if c.waits {
		_ = c.raw.Control(func(fd uintptr) { wire.RawWait(fd, quietWait) }) // a closed socket fails the read
	}
	n, err := transfer(c.raw.Read, syscall.SYS_READ, data)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

// Write may write only part of the data, with no error.
func (c quietConn) Write(data []byte) (int, error) {
	return transfer(c.raw.Write, syscall.SYS_WRITE, data)
}

func transfer(when func(func(fd uintptr) bool) error, call uintptr, data []byte) (n int, err error) {
	var errno syscall.Errno
	err = when(func(fd uintptr) bool {
		n, errno = wire.RawTransfer(call, fd, data)
		return errno != syscall.EAGAIN
	})
	if err == nil && errno != 0 {
		return 0, errno
	}
	return n, err
}

// nap is time.Sleep without its rounding to a millisecond.
func nap(d time.Duration) {
	wait := syscall.NsecToTimespec(int64(d))
	_ = syscall.Nanosleep(&wait, nil) // waking early does no harm
}

// widen lets a pipe hold a usual batch, so that its writer is not woken for each page.
func widen(pipe *os.File) {
	_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 256<<10) // a narrow pipe is only slower
}
