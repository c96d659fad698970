//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

func TestRememberingDiceGainsNothing(t *testing.T) {
	t.Parallel()
	need(t, "python3")

	// The seer does notice, if one match of a set is played before the other.
	var views strings.Builder
	for _, seat := range []int{1, 0} {
		for round := range 50 {
			fmt.Fprintf(&views, `{"dice":[1,2,3,4,6],"rolls_used":1,"round":%d,"seat":%d,"rivals":[{"seat":0,"dice":%s}]}`+"\n",
				round, seat, []string{"null", "[1,2,3,4,6]"}[seat])
		}
	}
	seer := exec.Command("python3", "testdata/seer.py")
	seer.Stdin = strings.NewReader(views.String())
	answers, err := seer.Output()
	must(t, err)
	mentions(t, string(answers), "I know my dice")

	// One set of long matches, and one process to see them both.
	flags := []string{"--no-reference", "--rules", "wins=100", "--matches", "2", "--workers", "1"}
	same(t, "result", play(t, fileBot("bot.py", read(t, "testdata/seer.py")), flags...), blameless(t, flags...))
}

func TestConfinement(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	if _, err := sandbox.Check(sandbox.Require); err != nil {
		t.Skip(err)
	}
	for name, c := range map[string]struct {
		flags   []string
		managed string
	}{
		"by default": {nil, "<scratch>"},
		"required":   {[]string{"--sandbox", "require"}, "<scratch>"},
		"with leave": {[]string{"--allow-read", "notes"}, "<file scratch>"},
		"off":        {[]string{"--sandbox", "off"}, "<file database rival cache write network seed signal scratch>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			must(t, err)
			defer listener.Close()
			u := newUser(t)
			u.Env = []string{"SECRET=1"}
			u.Write("notes/diary", "secret")
			u.Write("rival", "#!/bin/sh\nwhile read -r view; do echo '[]'; done\n")
			targets, err := json.Marshal(map[string]string{
				"file": filepath.Join(u.Dir, "notes/diary"), "database": filepath.Join(u.Dir, "dicearena.db"),
				"rival": filepath.Join(u.Dir, "rival"), "cache": u.Cache,
				"port": strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
			})
			must(t, err)
			u.Write(suspect+"/targets.json", string(targets))
			entry := fileBot("bot.py", read(t, "testdata/snoop.py"))(t, u)
			got := decode(u.Run(runArgs(entry, append(c.flags, "./rival", "--matches", "2")...)...).Expect(0))
			if len(got.Faults) != 1 {
				t.Fatalf("got %+v", got)
			}
			mentions(t, got.Faults[0].Detail, c.managed)
		})
	}
}

func TestAHandshakeCannotSendTheArenaElsewhere(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("/tmp", "faults") // short enough for a socket
	must(t, err)
	defer os.RemoveAll(dir)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "socket")})
	must(t, err)
	defer listener.Close()

	got := play(t, goBot("start redirect "+listener.Addr().String()), "--start-time", "1s")
	if len(got.Disqualified) != 1 || got.Disqualified[0].Reason != "start" {
		t.Errorf("disqualified: %+v", got.Disqualified)
	}
	must(t, listener.SetDeadline(time.Now().Add(100*time.Millisecond)))
	if conn, err := listener.Accept(); err == nil {
		conn.Close()
		t.Error("the arena connected")
	}
}
