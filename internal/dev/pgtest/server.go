package pgtest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// A Server is a PostgreSQL that belongs to one test.
type Server struct {
	URL string

	t       testing.TB
	home    *Home
	running bool
}

// Start creates and starts a server on loopback, and removes it after the test.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, home: NewHome(t)}
	t.Cleanup(s.Crash)
	s.run("initdb", "--username=arena", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

	port := ReservePort(t)
	s.URL = fmt.Sprintf("postgres://arena@127.0.0.1:%d/postgres?sslmode=disable", port)
	settings := fmt.Sprintf("listen_addresses = '127.0.0.1'\nport = %d\nunix_socket_directories = ''\nfsync = off\nshared_buffers = 16MB\n", port)
	if err := os.WriteFile(filepath.Join(s.home.Dir, "data", "postgresql.auto.conf"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	s.Start()
	return s
}

func (s *Server) run(program string, args ...string) {
	s.t.Helper()
	cmd := s.home.Command(filepath.Join(s.home.Bin, program), append([]string{"--pgdata=data"}, args...)...)
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.home.Dir, "log"))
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
