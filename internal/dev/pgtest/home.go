package pgtest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Home is a folder in which PostgreSQL's programs can run, even if the test is root's.
type Home struct {
	Dir string
	Bin string // the folder of PostgreSQL's programs

	t testing.TB
}

// NewHome makes a home, and removes it after the test. The programs come from
// DICEARENA_TEST_PGBIN, else from pg_config or /usr/lib/postgresql; without them
// the test is skipped.
func NewHome(t testing.TB) *Home {
	t.Helper()
	bin := programs()
	if bin == "" {
		t.Skip("PostgreSQL's initdb was not found; set DICEARENA_TEST_PGBIN to its folder")
	}
	// Not t.TempDir: as root the server runs as a user who cannot enter that.
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &Home{Dir: dir, Bin: bin, t: t}
}

// Command prepares a program to run in the home, with no terminal and not as root.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	h.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = h.Dir
	cmd.Env = append(cmd.Environ(), "HOME="+h.Dir, "PATH="+h.Bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if err := unprivileged(cmd); err != nil {
		h.t.Fatal(err)
	}
	return cmd
}

func programs() string {
	if bin := os.Getenv("DICEARENA_TEST_PGBIN"); bin != "" {
		return bin
	}
	configured, _ := exec.Command("pg_config", "--bindir").Output()
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	for _, bin := range append([]string{strings.TrimSpace(string(configured))}, installed...) {
		if _, err := exec.LookPath(filepath.Join(bin, "initdb")); bin != "" && err == nil {
			return bin
		}
	}
	return ""
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}
