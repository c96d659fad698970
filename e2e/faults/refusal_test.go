//go:build linux

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"

	"github.com/dicearena/dicearena/internal/dev/clitest"
)

const (
	hideLandlock = "-hide-landlock"
	standingBot  = "#!/bin/sh\nwhile read -r view; do echo '[]'; done\n"
	unconfined   = "cannot be fully confined"
)

// With that argument, the test binary runs a command as a kernel without Landlock would.
func init() {
	if len(os.Args) < 3 || os.Args[1] != hideLandlock {
		return
	}
	missing := seccomp.SyscallGroup{Action: seccomp.ActionErrno | seccomp.Action(syscall.ENOSYS), Names: []string{"landlock_create_ruleset"}}
	policy := seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{missing}}
	err := seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: policy})
	if err == nil {
		err = syscall.Exec(os.Args[2], os.Args[2:], os.Environ())
	}
	panic(fmt.Sprint("hiding Landlock: ", err))
}

// withoutLandlock gives a user who has a class of two.
func withoutLandlock(t *testing.T) *clitest.User {
	self, err := os.Executable()
	must(t, err)
	u := clitest.NewUser(t)
	u.Prefix = []string{self, hideLandlock}
	u.Write("class/ana/run", standingBot)
	u.Write("class/bo/run", standingBot)
	return u
}

func refused(r clitest.Result) { r.Expect(1, unconfined, "Linux", "--sandbox auto") }

func warnings(t *testing.T, r clitest.Result, want int) {
	t.Helper()
	if got := strings.Count(r.Expect(0).Stderr, unconfined); got != want {
		t.Errorf("%d warnings, want %d: %s", got, want, r)
	}
}

func TestEntriesAreConfinedOrNotRun(t *testing.T) {
	t.Parallel()
	u := withoutLandlock(t)
	refused(u.Run("run", "--entries", "class"))
	refused(u.Run("check", "--entries", "class"))
	refused(u.Run("worker"))
	if _, err := os.Stat(filepath.Join(u.Dir, "dicearena.db")); err == nil {
		t.Error("a refused command made a database")
	}
	warnings(t, u.Run("run", "--entries", "class", "--matches", "2", "--sandbox", "auto"), 1)
}

func TestAContestIsConfinedOrNotPlayed(t *testing.T) {
	t.Parallel()
	u := withoutLandlock(t)
	u.Run("contest", "new", "strict", "--matches", "2").Expect(0)
	u.Run("contest", "add", "strict", "class/ana").Expect(0)
	before := u.Run("contest", "show", "strict", "--log").Expect(0).Stdout
	refused(u.Run("contest", "run", "strict"))
	refused(u.Run("contest", "close", "strict"))
	refused(u.Run("contest", "report", "strict", "marks"))
	refused(u.Run("serve", "--contest", "strict", "--addr", "0"))
	same(t, "the contest", u.Run("contest", "show", "strict", "--log").Expect(0).Stdout, before)

	u.Run("contest", "new", "trusting", "--sandbox", "auto").Expect(0)
	warnings(t, u.Run("contest", "run", "trusting"), 1)
}

func TestAnAuthorIsWarnedOnce(t *testing.T) {
	t.Parallel()
	u := withoutLandlock(t)
	warnings(t, u.Run("run", "stand", "random", "--matches", "2"), 0)
	warnings(t, u.Run("run", "class/ana", "class/bo", "--matches", "2"), 1)
	warnings(t, u.Run("run", "class/ana", "class/bo", "--matches", "2"), 0)
	refused(u.Run("run", "class/ana", "--sandbox", "require"))
}
