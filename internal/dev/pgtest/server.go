package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Server is a PostgreSQL that belongs to one test.
type Server struct {
	URL string

	t        testing.TB
	bin, dir string
	running  bool
}

// Start creates and starts a server on loopback, and removes it after the test.
// Its programs come from DICEARENA_TEST_PGBIN, else from pg_config or
// /usr/lib/postgresql; without them the test is skipped.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, bin: programs()}
	if s.bin == "" {
		t.Skip("PostgreSQL's initdb was not found; set DICEARENA_TEST_PGBIN to its folder")
	}
	// Not t.TempDir: as root the server runs as a user who cannot enter that.
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		t.Fatal(err)
	}
	s.dir = dir
	t.Cleanup(func() {
		defer os.RemoveAll(dir)
		s.Crash()
	})
	s.run("initdb", "--username=arena", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	s.URL = fmt.Sprintf("postgres://arena@%s/postgres?sslmode=disable", address)
	settings := fmt.Sprintf("listen_addresses = '127.0.0.1'\nport = %d\nunix_socket_directories = ''\nfsync = off\nshared_buffers = 16MB\n", address.Port)
	if err := os.WriteFile(filepath.Join(dir, "data", "postgresql.auto.conf"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	s.Start()
	return s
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

func (s *Server) run(program string, args ...string) {
	s.t.Helper()
	cmd := exec.Command(filepath.Join(s.bin, program), append([]string{"--pgdata=data"}, args...)...)
	cmd.Dir = s.dir
	if err := unprivileged(cmd); err != nil {
		s.t.Fatal(err)
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.t.Fatalf("%s: %v\n%s%s", cmd, err, output, log)
	}
}

// Start starts a stopped server at its old address, and waits until it is ready.
func (s *Server) Start() {
	s.t.Helper()
	s.run("pg_ctl", "start", "--wait", "--log=log")
	s.running = true
}

// Stop shuts the server down in good order, cutting off its clients.
func (s *Server) Stop() { s.stop("fast") }

// Crash ends the server at once, so that it has to recover when it starts.
func (s *Server) Crash() { s.stop("immediate") }

func (s *Server) stop(mode string) {
	if s.running {
		s.running = false
		s.run("pg_ctl", "stop", "--wait", "--mode="+mode)
	}
}
