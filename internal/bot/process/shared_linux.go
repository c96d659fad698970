package process

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/dicearena/dicearena/internal/wire"
)

// sharedMemory takes views to an SDK bot with one copy, where a socket makes two and allocates
// pages for each batch.
//
// The arena only ever writes to it, so nothing that the bot does to it can mislead us. Its size is
// sealed, or the bot could shrink it and make our next write a crash.
type sharedMemory []byte

// share gives the memory and the bot's file for it, or nothing if the system refuses.
func share() (sharedMemory, *os.File) {
	fd, err := unix.MemfdCreate("views", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil
	}
	file := os.NewFile(uintptr(fd), "views")
	var memory []byte
	err = unix.Ftruncate(fd, wire.SharedSize)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	}
	if err == nil {
		memory, err = unix.Mmap(fd, 0, wire.SharedSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		file.Close()
		return nil, nil
	}
	return memory, file
}

func (m sharedMemory) Close() error { return unix.Munmap(m) }
