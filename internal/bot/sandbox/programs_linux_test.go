package sandbox

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// testPrograms are the programs that tests need beyond the shell. Each is bounded in time and size.
var testPrograms = map[string]func() error{
	"listen": func() error {
		l, err := net.Listen("unix", os.Getenv("SOCKET_DIR")+"/plugin4294967295")
		if err != nil {
			return err
		}
		fmt.Println(l.Addr())
		conn, err := l.Accept()
		if err != nil {
			return err
		}
		return second(io.WriteString(conn, "accepted"))
	},
	"use an inherited socket": func() error {
		conn, err := net.FileConn(os.NewFile(3, "socket"))
		if err != nil {
			return err
		}
		return second(io.WriteString(conn, "inherited"))
	},
	"list descriptors": func() error {
		var open []any
		for fd := range maxOpenFiles {
			if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
				open = append(open, fd)
			}
		}
		return second(fmt.Println(open...))
	},
	"print capabilities": func() error {
		var sets [2]unix.CapUserData
		err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
		fmt.Println(uint64(sets[1].Permitted)<<32 | uint64(sets[0].Permitted))
		return err
	},
	"map 512 MiB": func() error { return mapMemory(512<<20, unix.MAP_PRIVATE) },
	// Memory that is no longer writable no longer counts against RLIMIT_DATA.
	"hoard 192 MiB": func() error {
		for range 24 {
			block, err := unix.Mmap(-1, 0, 8<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANONYMOUS|unix.MAP_PRIVATE|unix.MAP_POPULATE)
			if err := errors.Join(err, unix.Mprotect(block, unix.PROT_READ)); err != nil {
				return err
			}
		}
		time.Sleep(patience)
		return nil
	},
	"start 150 children": func() error {
		for range 150 {
			if err := exec.Command("sleep", "600").Start(); err != nil {
				return err
			}
		}
		time.Sleep(patience)
		return nil
	},
	"fill scratch": func() error {
		for i := range maxScratchSize/maxFileSize + 1 {
			file, err := os.Create(inScratch(strconv.Itoa(i)))
			if err := errors.Join(err, file.Truncate(maxFileSize)); err != nil {
				return err
			}
		}
		time.Sleep(patience)
		return nil
	},
	"fill deleted files": func() error {
		for range maxScratchSize/maxFileSize + 1 {
			file, err := os.Create(inScratch("gone"))
			if err := errors.Join(err, file.Truncate(maxFileSize), os.Remove(inScratch("gone"))); err != nil {
				return err
			}
			defer file.Close()
		}
		time.Sleep(patience)
		return nil
	},
	// The arena starts a bot that has a child, and waits for its input to end.
	"arena": func() error {
		spec := shell(`sleep 600 & echo $$ $! "$TMPDIR"; wait`)
		spec.Stdout = os.Stdout
		if _, err := Start(spec); err != nil {
			return err
		}
		return second(io.ReadAll(os.Stdin))
	},
}
