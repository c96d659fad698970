package wire

import (
	"io"
	"os"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// BotSocket opens a bot's inherited socket.
//
// Each time a Go program wakes from idleness, its runtime's monitor thread goes
// back to polling every 20 µs, which costs more than a batch. So the bot waits a
// little for the next batch in system calls that the runtime does not see.
func BotSocket(fd int) io.ReadWriter { return botSocket{os.NewFile(uintptr(fd), "arena"), uintptr(fd)} }

// botWait is how long that lasts. The runtime interrupts it every 10 ms, and by then those
// interruptions have cost as much as one waking.
const botWait = 200 * time.Millisecond

type botSocket struct {
	file *os.File
	fd   uintptr
}

func (s botSocket) Read(data []byte) (int, error) {
	if rawWait(s.fd, botWait) {
		if n, errno := RawTransfer(syscall.SYS_READ, s.fd, data); errno == 0 && n > 0 {
			return n, nil
		}
	}
	return s.file.Read(data)
}

func (s botSocket) Write(data []byte) (int, error) {
	n, _ := RawTransfer(syscall.SYS_WRITE, s.fd, data)
	if n == len(data) {
		return n, nil
	}
	rest, err := s.file.Write(data[n:])
	return n + rest, err
}

// rawWait waits for something to read, unseen by the runtime, which meanwhile
// has one processor less. It reports whether anything came.
func rawWait(fd uintptr, limit time.Duration) bool {
	const pollIn = 1
	request := struct {
		fd              int32
		wanted, arrived int16
	}{fd: int32(fd), wanted: pollIn}
	for left := syscall.NsecToTimespec(int64(limit)); ; runtime.Gosched() {
		// The runtime interrupts the call when it wants the processor, and the kernel counts the time down.
		_, _, errno := syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&left)), 0, 0, 0)
		if errno != syscall.EINTR {
			return request.arrived&pollIn != 0
		}
	}
}

// RawTransfer makes the read or the write system call unseen by the runtime.
func RawTransfer(call, fd uintptr, data []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}
