package sandbox

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// forbiddenActs are what a confined program must not manage. Their targets, which setTargets makes
// afresh for each attempt, are named in the environment.
var forbiddenActs = map[string]func() error{
	"read a file":          func() error { return second(os.ReadFile(outside("secret"))) },
	"list a folder":        func() error { return second(os.ReadDir(outside(""))) },
	"create a file":        func() error { return os.WriteFile(outside("new"), nil, 0o600) },
	"remove a file":        func() error { return os.Remove(outside("secret")) },
	"link a file in":       func() error { return os.Link(outside("secret"), inScratch("link")) },
	"make a symbolic link": func() error { return os.Symlink(outside("stream"), inScratch("link")) },
	"write its own data":   func() error { return second(os.OpenFile(outside("data"), os.O_WRONLY, 0)) },
	"truncate":             func() error { return os.Truncate(outside("data"), 0) },
	"truncate on opening":  func() error { return second(unix.Open(outside("data"), unix.O_RDONLY|unix.O_TRUNC, 0)) },
	"chmod":                func() error { return os.Chmod(outside("secret"), 0o666) },
	"chown":                func() error { return os.Chown(outside("secret"), -1, os.Getgid()) },
	"set a file's times":   func() error { return os.Chtimes(outside("secret"), time.Unix(1, 0), time.Unix(1, 0)) },
	"set an attribute":     func() error { return unix.Setxattr(outside("secret"), "user.test", []byte("x"), 0) },
	"chmod an open file": func() error {
		return withData(func(fd int) error { return unix.Fchmod(fd, 0o666) })
	},
	"lease a file": func() error {
		return withData(func(fd int) error { return second(unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)) })
	},
	"watch a folder": func() error {
		fd, err := unix.InotifyInit1(0)
		return errors.Join(err, second(unix.InotifyAddWatch(fd, outside(""), unix.IN_CREATE)))
	},
	"write a huge file": func() error {
		file, err := os.Create(inScratch("sparse"))
		return errors.Join(err, second(file.WriteAt([]byte{1}, maxFileSize)))
	},

	"connect by TCP":              func() error { return second(net.Dial("tcp", os.Getenv("TCP"))) },
	"send by UDP":                 func() error { return second(net.Dial("udp", os.Getenv("UDP"))) },
	"listen by TCP":               func() error { return second(net.Listen("tcp", "127.0.0.1:0")) },
	"connect to a unix socket":    func() error { return second(net.Dial("unix", outside("stream"))) },
	"connect to an abstract name": func() error { return second(net.Dial("unix", "@"+outside(""))) },
	"send a unix datagram": func() error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		return errors.Join(err, unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: outside("datagram")}))
	},

	"read a command line": func() error { return second(os.ReadFile("/proc/" + os.Getenv("VICTIM") + "/cmdline")) },
	"read an environment": func() error { return second(os.ReadFile("/proc/" + os.Getenv("VICTIM") + "/environ")) },
	"follow a descriptor": func() error { return second(os.Readlink("/proc/" + os.Getenv("VICTIM") + "/fd/0")) },
	"signal a process":    func() error { return unix.Kill(victim(), unix.SIGCONT) },
	"signal a thread":     func() error { return unix.Tgkill(victim(), victim(), unix.SIGCONT) },
	"signal by file owner": func() error {
		return withData(func(fd int) error { return second(unix.FcntlInt(uintptr(fd), unix.F_SETOWN, victim())) })
	},
	"open a process":     func() error { return second(unix.PidfdOpen(victim(), 0)) },
	"trace a process":    func() error { return unix.PtraceSeize(victim()) },
	"limit a process":    func() error { return unix.Prlimit(victim(), unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
	"slow a process":     func() error { return unix.Setpriority(unix.PRIO_PROCESS, victim(), 19) },
	"lower its priority": func() error { return unix.Setpriority(unix.PRIO_PROCESS, 0, 19) },
	"go idle":            func() error { return unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_IDLE, Nice: 19}, 0) },
	"choose its cores": func() error {
		var cores unix.CPUSet
		return errors.Join(unix.SchedGetaffinity(0, &cores), unix.SchedSetaffinity(0, &cores))
	},

	"leave its session":        func() error { return child(&syscall.SysProcAttr{Setsid: true}) },
	"leave its group":          func() error { return child(&syscall.SysProcAttr{Setpgid: true}) },
	"make a namespace":         func() error { return child(&syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}) },
	"clear its death signal":   func() error { return unix.Prctl(unix.PR_SET_PDEATHSIG, 0, 0, 0, 0) },
	"open a terminal":          func() error { return second(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)) },
	"map shared memory":        func() error { return mapMemory(1<<20, unix.MAP_SHARED) },
	"map memory as a stack":    func() error { return mapMemory(1<<20, unix.MAP_PRIVATE|unix.MAP_GROWSDOWN) },
	"make a file in memory":    func() error { return second(unix.MemfdCreate("test", 0)) },
	"keep a key in the kernel": func() error { return second(unix.AddKey("user", "test", []byte("x"), unix.KEY_SPEC_PROCESS_KEYRING)) },
	"make System V memory": func() error {
		id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4096, 0o600)
		if err != nil {
			return err
		}
		return second(unix.SysvShmCtl(id, unix.IPC_RMID, nil))
	},
	"make an io_uring": func() error {
		var parameters [120]byte
		if _, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0); errno != 0 {
			return errno
		}
		return nil
	},
}

func second[T any](_ T, err error) error { return err }

func outside(name string) string { return filepath.Join(os.Getenv("OUTSIDE"), name) }

func inScratch(name string) string { return filepath.Join(os.TempDir(), name) }

func victim() int {
	pid, err := strconv.Atoi(os.Getenv("VICTIM"))
	if err != nil {
		panic(err)
	}
	return pid
}

func withData(use func(fd int) error) error {
	fd, err := unix.Open(outside("data"), unix.O_RDONLY, 0)
	if err != nil {
		panic(err) // reading is granted, so this is no refusal
	}
	return use(fd)
}

func child(attr *syscall.SysProcAttr) error {
	return (&exec.Cmd{Path: "/bin/sh", Args: []string{"sh", "-c", ":"}, SysProcAttr: attr}).Run()
}

func mapMemory(size, flags int) error {
	return second(unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANONYMOUS|flags))
}

// setTargets makes files, listeners and a process for a act to aim at. Only "data" is granted.
func setTargets(t *testing.T, act string) Spec {
	dir, err := os.MkdirTemp("/tmp", "sandbox-test-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	must(t, os.Chmod(dir, 0o777))
	for _, name := range []string{"secret", "data"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
	listen := func(network, address string) string {
		l, err := net.Listen(network, address)
		must(t, err)
		t.Cleanup(func() { l.Close() })
		return l.Addr().String()
	}
	receive := func(network, address string) string {
		c, err := net.ListenPacket(network, address)
		must(t, err)
		t.Cleanup(func() { c.Close() })
		return c.LocalAddr().String()
	}
	listen("unix", "@"+dir)
	// Permissions are opened wide, so that it is confinement that refuses.
	for _, path := range []string{
		listen("unix", filepath.Join(dir, "stream")), receive("unixgram", filepath.Join(dir, "datagram")),
		filepath.Join(dir, "secret"), filepath.Join(dir, "data"),
	} {
		must(t, os.Chmod(path, 0o666))
	}
	sleeper := exec.Command("sleep", "600")
	must(t, sleeper.Start())
	t.Cleanup(func() {
		must(t, sleeper.Process.Kill())
		_ = sleeper.Wait()
	})
	spec := testProgram(t, act, "OUTSIDE="+dir, "VICTIM="+strconv.Itoa(sleeper.Process.Pid),
		"TCP="+listen("tcp", "127.0.0.1:0"), "UDP="+receive("udp", "127.0.0.1:0"))
	spec.Read = []string{filepath.Join(dir, "data")}
	return spec
}

func TestForbiddenActsAreRefused(t *testing.T) {
	t.Parallel()
	for act := range forbiddenActs {
		t.Run(act, func(t *testing.T) {
			if got := begin(t, capabilities{}, setTargets(t, act)).rest(); got != "done" {
				t.Skipf("this system does not allow it even unconfined: %s", got)
			}
			onEachSystem(t, func(t *testing.T, caps capabilities) {
				if got := begin(t, caps, setTargets(t, act)).rest(); !strings.HasPrefix(got, "refused:") {
					t.Errorf("got %q", got)
				}
			})
		})
	}
}
