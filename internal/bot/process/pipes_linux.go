package process

import (
	"os"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dicearena/dicearena/internal/wire"
)

// quietWait is how long a worker waits for an answer before it gives up its processor.
const quietWait = 2 * time.Millisecond

// quietPipes are worked by the asking goroutine itself, unseen by the runtime, for the reason
// that wire.BotSocket gives. The bot then wakes that very thread, on the core that it is leaving,
// whereas going through Go's poller leaves the cores idle a quarter of the time.
type quietPipes struct {
	stdin, stdout *os.File
	in, out       uintptr
	unsent        []byte
	buffer        [readSize]byte

	// The kernel is given the addresses of these, so they must not be on a stack that can move.
	polled [2]unix.PollFd
	left   unix.Timespec
}

// newPipes takes over the files. Quiet ones need a processor for every worker.
func newPipes(stdin, stdout *os.File, workers int) pipes {
	if workers > Processors() {
		return relay(stdin, stdout)
	}
	p := &quietPipes{stdin: stdin, stdout: stdout, in: stdin.Fd(), out: stdout.Fd()}
	for _, fd := range []uintptr{p.in, p.out} {
		_ = unix.SetNonblock(int(fd), true) // it fails only for a closed file
	}
	return p
}

func (p *quietPipes) send(text []byte) {
	p.unsent = text
	p.flush()
}

func (p *quietPipes) sent() bool { return len(p.unsent) == 0 }

// flush writes what the pipe has room for.
func (p *quietPipes) flush() {
	if p.sent() {
		return
	}
	n, errno := wire.RawTransfer(syscall.SYS_WRITE, p.in, p.unsent)
	if errno == syscall.EPIPE {
		n = len(p.unsent) // a bot that has gone is noticed by reading
	}
	p.unsent = p.unsent[n:]
}

func (p *quietPipes) receive(patience time.Duration) ([]byte, bool) {
	if patience > 0 {
		ready := p.wait(unix.RawSyscall6, min(patience, quietWait), int32(p.out))
		if !ready && patience > quietWait {
			p.wait(unix.Syscall6, patience-quietWait, int32(p.out))
		}
	}
	p.flush()
	n, errno := wire.RawTransfer(syscall.SYS_READ, p.out, p.buffer[:])
	return p.buffer[:n], n > 0 || errno == syscall.EAGAIN || errno == syscall.EINTR
}

func (p *quietPipes) rest(pause time.Duration) {
	if pause > 0 {
		p.wait(unix.RawSyscall6, pause, noFile)
		p.flush()
	}
}

const noFile = -1

// A systemCall is unix.RawSyscall6, which the runtime does not see, or unix.Syscall6, which it does.
type systemCall func(trap, a, b, c, d, e, f uintptr) (uintptr, uintptr, syscall.Errno)

// wait ends when a file can be read, or more can be sent. It reports false if the time ran out.
func (p *quietPipes) wait(call systemCall, limit time.Duration, readable int32) bool {
	p.polled = [2]unix.PollFd{{Fd: readable, Events: unix.POLLIN}, {Fd: int32(p.in), Events: unix.POLLOUT}}
	if p.sent() {
		p.polled[1].Fd = noFile
	}
	p.left = unix.NsecToTimespec(int64(limit)) // the kernel counts it down
	for {
		ready, _, errno := call(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&p.polled)), 2, uintptr(unsafe.Pointer(&p.left)), 0, 0, 0)
		if errno != syscall.EINTR {
			return ready > 0
		}
		runtime.Gosched() // the runtime interrupts the call when it wants the processor
	}
}

func (p *quietPipes) close() {
	p.stdin.Close()
	p.stdout.Close()
}

// nap is time.Sleep without its rounding to a millisecond.
func nap(d time.Duration) {
	wait := syscall.NsecToTimespec(int64(d))
	_ = syscall.Nanosleep(&wait, nil) // waking early does no harm
}
