//go:build linux

package faults

import (
	"math/rand/v2"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// A slow bot sleeps, so that however fast the machine is, its tournament lasts some seconds.
var (
	slowBot    = goBot("always sleep 1ms")
	resumeArgs = []string{"resume", "--workers", "2", "--format", "json"}
)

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

// startSlow starts a slow tournament, and returns once some of the slow bot's work is saved.
func startSlow(t *testing.T, u *clitest.User, b bot, flags ...string) *clitest.Command {
	t.Helper()
	run := u.Start(runArgs(b(t, u), flags...)...)
	run.Until("work is saved", func() bool { return stored(u).suspectMatches() > 0 })
	return run
}

func interrupted(t *testing.T, u *clitest.User, b bot) {
	t.Helper()
	run := startSlow(t, u, b)
	run.Signal(os.Interrupt)
	run.Wait().Expect(130)
}

func userOf(t *testing.T, database string) *clitest.User {
	u := clitest.NewUser(t)
	u.Env = []string{"DICEARENA_DB=" + database}
	return u
}

func TestCtrlCKeepsTheWorkAndSaysHowToResume(t *testing.T) {
	t.Parallel()
	u := clitest.NewUser(t)
	run := startSlow(t, u, slowBot)
	family := descendants(run.Pid())
	run.Signal(os.Interrupt)
	run.Wait().Expect(130, "dicearena resume")
	awaitEnd(t, family)

	want := blameless(t)
	if kept := stored(u); kept.Status != "interrupted" || kept.suspectMatches() == 0 || kept.Matches >= want.Matches || len(kept.Faults) > 0 {
		t.Errorf("kept: %+v", kept)
	}
	same(t, "resumed", decode(u.Run(resumeArgs...).Expect(0)), want)
	same(t, "stored", stored(u), want)
}

func TestResumeAfterSIGKILL(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, database string) {
		t.Parallel()
		u := userOf(t, database)
		points := rand.New(rand.NewPCG(3, uint64(len(t.Name()))))
		command := startSlow(t, u, slowBot)
		for range 4 {
			// Too short for all of them together to finish the tournament.
			time.Sleep(time.Duration(points.Int64N(int64(500 * time.Millisecond))))
			command.Signal(syscall.SIGSTOP) // so that it starts nothing after the list is made
			family := descendants(command.Pid())
			command.Signal(os.Kill)
			command.Wait().Expect(-1)
			awaitEnd(t, family)
			command = u.Start(resumeArgs...)
		}
		same(t, "result", decode(command.Wait().Expect(0)), blameless(t))
	})
}

func TestTwoResumesAndAnotherRunShareADatabase(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, database string) {
		t.Parallel()
		u, other := userOf(t, database), userOf(t, database)
		interrupted(t, u, slowBot)
		resumes := []*clitest.Command{u.Start(append(resumeArgs, "1")...), u.Start(append(resumeArgs, "1")...)}
		same(t, "the other run", decode(other.Run(runArgs(goBot("never")(t, other))...).Expect(0)), blameless(t))
		for _, resume := range resumes {
			same(t, "resumed", decode(resume.Wait().Expect(0)), blameless(t))
		}
		same(t, "stored", stored(u), blameless(t))
	})
}

func TestResumeWithAChangedBot(t *testing.T) {
	t.Parallel()
	slowScript := pythonBot("always sleep 0.001")
	interruptAndChange := func(t *testing.T) *clitest.User {
		t.Parallel()
		u := clitest.NewUser(t)
		interrupted(t, u, slowScript)
		pythonBot("always answer []")(t, u)
		return u
	}
	t.Run("that is still in the cache", func(t *testing.T) {
		u := interruptAndChange(t)
		same(t, "result", decode(u.Run(resumeArgs...).Expect(0)), blameless(t))
	})
	t.Run("that is changed back", func(t *testing.T) {
		u := interruptAndChange(t)
		u.Cache = t.TempDir()
		u.Run(resumeArgs...).Expect(1, suspect, "changed")
		slowScript(t, u)
		same(t, "result", decode(u.Run(resumeArgs...).Expect(0)), blameless(t))
	})
	t.Run("that is dropped", func(t *testing.T) {
		u := interruptAndChange(t)
		u.Cache = t.TempDir()
		got := decode(u.Run(append(resumeArgs, "--drop", suspect)...).Expect(0))
		if len(got.Disqualified) != 1 || got.Disqualified[0].Reason != "withdrawn" {
			t.Errorf("disqualified: %+v", got.Disqualified)
		}
		onlyOthersCount(t, got)
	})
}

func TestSuspendingTheArenaCostsNoBotAnything(t *testing.T) {
	t.Parallel()
	for name, b := range map[string]bot{"go": slowBot, "python": pythonBot("always sleep 0.001")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := clitest.NewUser(t)
			run := startSlow(t, u, b, "--move-time", "200ms")
			// More suspensions than a bot has strikes to spare.
			for range 12 {
				run.Signal(syscall.SIGSTOP)
				time.Sleep(300 * time.Millisecond)
				run.Signal(syscall.SIGCONT)
				time.Sleep(10 * time.Millisecond)
			}
			same(t, "result", decode(run.Wait().Expect(0)), blameless(t))
		})
	}
}

func TestADatabaseRestartIsRiddenOut(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	u := userOf(t, server.URL)
	run := startSlow(t, u, slowBot)
	server.Crash()
	time.Sleep(1500 * time.Millisecond) // long enough for a chunk to be due
	server.Start()
	same(t, "result", decode(run.Wait().Expect(0)), blameless(t))
	same(t, "stored", stored(u), blameless(t))
}

func TestCtrlCWorksWhileTheDatabaseIsLost(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	u := userOf(t, server.URL)
	run := startSlow(t, u, slowBot)
	family := descendants(run.Pid())
	server.Stop()
	time.Sleep(1500 * time.Millisecond)
	run.Signal(os.Interrupt)
	run.Wait().Expect(130, "dicearena resume")
	awaitEnd(t, family)
	server.Start()
	same(t, "result", decode(u.Run(resumeArgs...).Expect(0)), blameless(t))
}
