//go:build unix

package process

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// privateSocket gives our end of a socket pair, and the bot's to inherit.
func privateSocket() (*os.File, []*os.File, error) {
	ours, theirs, err := filePair(func(fds *[2]int) (err error) {
		*fds, err = unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return ours, []*os.File{theirs}, nil
}

// quietPipe is os.Pipe outside Go's poller, which every line would wake.
func quietPipe() (r, w *os.File, err error) {
	return filePair(func(fds *[2]int) error { return unix.Pipe(fds[:]) })
}

func filePair(create func(*[2]int) error) (a, b *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var fds [2]int
	if err := create(&fds); err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "bot"), os.NewFile(uintptr(fds[1]), "bot"), nil
}

// ownAddress accepts only a socket in the bot's own folder.
func ownAddress(network, address, scratch string) bool {
	if network != "unix" || filepath.Join(scratch, filepath.Base(address)) != address {
		return false
	}
	info, err := os.Lstat(address)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}

// unread reports whether a pipe holds data.
func unread(pipe *os.File) (waiting bool) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // a closed pipe holds nothing
			fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
			_, err := unix.Poll(fds, 0)
			waiting = err == nil && fds[0].Revents&unix.POLLIN != 0
		})
	}
	return waiting
}

// readAll reads a pipe to its end. It holds the lock from each read until the text has the data,
// so that catchUp misses nothing.
func (o *output) readAll() {
	raw, err := o.pipe.SyscallConn()
	ended := false
	for err == nil && !ended {
		err = raw.Read(func(fd uintptr) (done bool) {
			n, err := o.readOnce(fd)
			if errors.Is(err, syscall.EAGAIN) {
				return false // Read waits for more, and calls again
			}
			ended = n <= 0 && !errors.Is(err, syscall.EINTR)
			return true
		})
	}
}

// readWaiting reads what is in the pipe now. A flood is not followed further than a pipe can hold.
func (o *output) readWaiting() {
	const largestPipe = 1 << 20
	raw, err := o.pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) { // a closed pipe holds nothing
		for read := 0; read < largestPipe; {
			n, _ := o.readOnce(fd)
			if n <= 0 {
				return
			}
			read += n
		}
	})
}

func (o *output) readOnce(fd uintptr) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := syscall.Read(int(fd), o.buffer)
	if n > 0 {
		o.addLocked(o.buffer[:n])
	}
	if n == len(o.buffer) && n < outputKept {
		o.buffer = make([]byte, 2*n)
	}
	return n, err
}
