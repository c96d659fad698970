//go:build linux

package faults

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// A gate holds a tournament up for as long as a test needs. While it is shut, its bot takes a
// millisecond for each decision, so that its first work is saved on its own, and stops at the rare
// position, so that the tournament cannot finish. No limit of time is ever reached.
type gate struct {
	t   *testing.T
	dir string
	bot bot
}

func newGate(t *testing.T) gate { return gateOf(t, goBot) }

func gateOf(t *testing.T, withHabit func(string) bot) gate {
	dir := t.TempDir()
	return gate{t, dir, withHabit("until " + filepath.Join(dir, "open"))}
}

func (g gate) open() { must(g.t, os.WriteFile(filepath.Join(g.dir, "open"), nil, 0o644)) }

// start starts a tournament, and returns once some of the suspect's work is saved.
func (g gate) start(u *clitest.User) *clitest.Command {
	g.t.Helper()
	run := u.Start(runArgs(g.bot(g.t, u), "--allow-read", g.dir, "--workers", "2", "--move-time", "1h", "--start-time", "1h")...)
	run.Until("work is saved", func() bool { return stored(u).suspectMatches() > 0 })
	return run
}

func (g gate) interrupt(u *clitest.User) {
	g.t.Helper()
	run := g.start(u)
	run.Signal(os.Interrupt)
	run.Wait().Expect(130)
}

func (g gate) resume(u *clitest.User, args ...string) *clitest.Command {
	return u.Start(clitest.Override([]string{"resume", "--allow-read", g.dir, "--workers", "2", "--format", "json"}, args...)...)
}

// finish opens the gate, and wants a command to give the result of a run that nothing disturbed.
func (g gate) finish(command *clitest.Command) {
	g.t.Helper()
	g.open()
	same(g.t, "result", decode(command.Wait().Expect(0)), blameless(g.t))
}

// stored returns the first tournament as it stands in the database.
func stored(u *clitest.User) tournament {
	if r := u.Run("show", "1", "--format", "json"); r.Status == 0 {
		return decode(r)
	}
	return tournament{}
}

// suspectMatches counts the matches at the suspect's tables.
func (r tournament) suspectMatches() int {
	matches := r.Matches
	for _, table := range r.otherTables() {
		matches -= table.Matches
	}
	return matches
}

func userOf(t *testing.T, database string) *clitest.User {
	u := newUser(t)
	u.Env = []string{"DICEARENA_DB=" + database}
	return u
}

func TestCtrlCKeepsTheWorkAndSaysHowToResume(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	g := newGate(t)
	run := g.start(u)
	family := descendants(run.Pid())
	run.Signal(os.Interrupt)
	run.Wait().Expect(130, "dicearena resume")
	awaitEnd(t, family)

	want := blameless(t)
	if kept := stored(u); kept.Status != "interrupted" || kept.suspectMatches() == 0 || kept.Matches >= want.Matches || len(kept.Faults) > 0 {
		t.Errorf("kept: %+v", kept)
	}
	g.finish(g.resume(u))
	same(t, "stored", stored(u), want)
}

func TestResumeAfterSIGKILL(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, database string) {
		t.Parallel()
		u := userOf(t, database)
		g := newGate(t)
		points := rand.New(rand.NewPCG(3, uint64(len(t.Name()))))
		command := g.start(u)
		for range 4 {
			time.Sleep(time.Duration(points.Int64N(int64(500 * time.Millisecond)))) // any moment will do
			command.Signal(syscall.SIGSTOP)                                         // so that it starts nothing after the list is made
			family := descendants(command.Pid())
			command.Signal(os.Kill)
			command.Wait().Expect(-1)
			awaitEnd(t, family)
			command = g.resume(u)
		}
		g.finish(command)
	})
}

func TestTwoResumesAndAnotherRunShareADatabase(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, database string) {
		t.Parallel()
		u := userOf(t, database)
		other := userOf(t, database)
		g := newGate(t)
		g.interrupt(u)
		resumes := []*clitest.Command{g.resume(u, "1"), g.resume(u, "1")}
		for _, resume := range resumes {
			resume.Until("it starts processes", func() bool { return len(descendants(resume.Pid())) > 0 })
		}
		same(t, "the other run", decode(other.Run(runArgs(goBot("never")(t, other))...).Expect(0)), blameless(t))
		for _, resume := range resumes {
			g.finish(resume)
		}
		same(t, "stored", stored(u), blameless(t))
	})
}

func TestResumeWithAChangedBot(t *testing.T) {
	t.Parallel()
	interruptAndChange := func(t *testing.T) (*clitest.User, gate) {
		t.Parallel()
		u := newUser(t)
		g := gateOf(t, ownGoBot)
		g.interrupt(u)
		u.Write(suspect, "#!/bin/sh\nexit 1\n")
		return u, g
	}
	t.Run("that is still in the cache", func(t *testing.T) {
		u, g := interruptAndChange(t)
		g.finish(g.resume(u))
	})
	t.Run("that is changed back", func(t *testing.T) {
		u, g := interruptAndChange(t)
		u.Cache = t.TempDir()
		g.resume(u).Wait().Expect(1, suspect, "changed")
		g.bot(t, u)
		g.finish(g.resume(u))
	})
	t.Run("that is dropped", func(t *testing.T) {
		u, g := interruptAndChange(t)
		u.Cache = t.TempDir()
		got := decode(g.resume(u, "--drop", suspect).Wait().Expect(0))
		if len(got.Disqualified) != 1 || got.Disqualified[0].Reason != "withdrawn" {
			t.Errorf("disqualified: %+v", got.Disqualified)
		}
		onlyOthersCount(t, got)
	})
}

// That the time costs no bot anything is tested in package process, on a driven clock.
func TestTheArenaGoesOnAfterBeingSuspended(t *testing.T) {
	t.Parallel()
	g := newGate(t)
	run := g.start(newUser(t))
	for range 5 {
		run.Signal(syscall.SIGSTOP)
		time.Sleep(20 * time.Millisecond)
		run.Signal(syscall.SIGCONT)
		time.Sleep(20 * time.Millisecond)
	}
	g.finish(run)
}

func TestADatabaseRestartIsRiddenOut(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	g := newGate(t)
	u := userOf(t, server.URL)
	run := g.start(u)
	server.Crash()
	g.open() // so that work is due while the database is down, or at least on connections that it has lost
	server.Start()
	g.finish(run)
	same(t, "stored", stored(u), blameless(t))
}

func TestCtrlCWorksWhileTheDatabaseIsLost(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	g := newGate(t)
	u := userOf(t, server.URL)
	run := g.start(u)
	family := descendants(run.Pid())
	server.Stop()
	run.Signal(os.Interrupt)
	run.Wait().Expect(130, "dicearena resume")
	awaitEnd(t, family)
	server.Start()
	g.finish(g.resume(u))
}
