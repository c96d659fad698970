//go:build linux

package faults

import (
	"regexp"
	"strings"
	"testing"
)

// The time is ample for a busy machine to play every bot. They mostly sleep, so it costs little.
func TestATournamentOfYearsEndsOnTimeWithEveryBotRated(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sleeper := strings.TrimPrefix(goBot("always sleep 2ms")(t, u), suspect+"=")
	got := decode(u.Run("run", "a="+sleeper, "b="+sleeper, "c="+sleeper, "--no-reference",
		"--matches", "1e11", "--max-time", "20s", "--workers", "1", "--format", "json").Expect(0, "cut short by --max-time"))
	if got.Status != "finished" || len(got.Standings) != 3 {
		t.Errorf("got %+v", got)
	}
	shown := u.Run("show", "1").Expect(0).Stdout
	if !regexp.MustCompile(`[\d,]+ of 300,000,000,000 matches`).MatchString(shown) {
		t.Errorf("it does not say how many matches were left out:\n%s", shown)
	}
}
