//go:build linux

package remote

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/results"
)

// The dispatcher's own test covers many more patterns, without processes.
func TestAVerdictIsTheSameHoweverItIsReached(t *testing.T) {
	c := newContest(t)
	bot := clitest.Build(t, "./testdata/patterned")
	args := []string{
		"run", "often=" + bot + ":every=9,how=exit", "seldom=" + bot + ":every=150,how=stray", "sorry=" + bot + ":every=9,how=error",
		"--seed", "appeal", "--matches", "120", "--move-time", "5m", "--start-time", "5m", "--format", "json",
	}
	outcome := func(got results.Tournament) results.Tournament {
		got.Summary = results.Summary{Matches: got.Matches, Decisions: got.Decisions}
		return got
	}
	want := outcome(decode(c.Run(append(args, "--workers", "1")...).Expect(0)))
	if d := want.Disqualified; len(d) != 1 || d[0].Bot != "often" || d[0].Strikes != 11 || len(want.Faults) != 2 || want.Faults[0].Strikes == 0 {
		t.Fatalf("got %+v", want)
	}
	c.Run("replay", "1", fmt.Sprint(*want.Disqualified[0].Match)).Expect(0)

	// Without its standings the tournament cannot finish before it is killed.
	c.execute(`BEGIN; LOCK TABLE standings IN SHARE MODE`)
	run := c.Start(append(args, "--workers", "3")...)
	run.Until("a strike is stored", func() bool { return c.number(`SELECT count(*) FROM strikes WHERE tournament = 2`) > 0 })
	run.Signal(os.Kill)
	run.Wait()
	c.execute(`COMMIT`)
	c.worker()
	c.worker()
	for how, got := range map[string]results.Tournament{
		"resumed": decode(c.Run("resume", "2", "--workers", "2", "--format", "json").Expect(0)),
		"remote":  decode(c.Run(append(args, "--remote")...).Expect(0)),
	} {
		if !reflect.DeepEqual(outcome(got), want) {
			t.Errorf("%s:\n got %+v\nwant %+v", how, got, want)
		}
	}
}

func TestARemoteTournamentEndsOnTime(t *testing.T) {
	c := newContest(t)
	c.submit("--matches", "1e11")
	w := c.infected("none yet")
	w.Until("some matches are stored", func() bool { return c.number(`SELECT matches FROM tournaments`) > 0 })
	c.setHabit("stall")
	awaitStall(w)
	got := decode(c.Run("resume", "--max-time", "1s", "--format", "json").Expect(0))
	if got.Status != results.Finished || got.Matches == 0 || got.Matches >= got.PlannedMatches {
		t.Errorf("got %+v", got)
	}
}

func TestARunEndsWhenItsTournamentIsFinishedElsewhere(t *testing.T) {
	c := newContest(t)
	c.setHabit("stall")
	run := c.Start(append(c.args, "--allow-read", c.habits)...)
	run.Until("the tournament is stored", func() bool {
		return c.number(`SELECT count(to_regclass('standings'))`) > 0 && c.number(`SELECT count(*) FROM tournaments`) > 0
	})
	want := decode(c.Run("resume", "--drop", "pairs", "--format", "json").Expect(0))
	if got := decode(run.Wait().Expect(0, "pairs is disqualified (withdrawn)")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
