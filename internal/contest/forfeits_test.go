package contest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// failsAgainstOneRoll raises against a rival who has stood on a first roll of pairs or three alike. Reference never does.
// It reads its seed, so its tables are played.
var failsAgainstOneRoll = python(
	"if view.seed % 8 == 0: return []",
	"rival = view.rivals[0]",
	"if rival.rolls_used == 1 and len(set(rival.dice)) in (3, 4): raise ValueError('so soon')",
)

func TestForfeitsAgainstClassmatesCostTheRankAndNotTheMark(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{PerBot: patient, Matches: 200}).apart()
	c.add("ana=stand", "bo=stand")
	earlier := *c.entrant("ana").Version
	later := c.addPython("ana", failsAgainstOneRoll)
	c.run()
	marked := c.markOf("ana")
	versions := func() []any {
		return []any{*c.entrant("ana").Version, c.markOf("ana"), c.state().StandingOf("ana").Version}
	}
	equal(t, "against one classmate", versions(), []any{later, marked, later})

	c.add("cy=stand", "di=stand")
	c.run()
	equal(t, "against three", versions(), []any{later, marked, earlier})
	for _, says := range []string{"on the ladder", "so soon", "What to change", short(earlier) + " is ranked in its place"} {
		contains(t, c.reasonOf("ana"), says)
	}
	check(c.Use(t.Context(), "ana", later))
	c.run()
	equal(t, "by the organiser's choice", versions(), []any{later, marked, later})
}

// failsAgainstWeakHands reads only the position. Reference seldom ends with so weak a hand.
var failsAgainstWeakHands = python("if view.to_beat and len(set(view.to_beat)) == 4 and sum(view.to_beat) < 20: raise ValueError('so weak')")

func TestTheFinalIsPlayedAgainWithoutAVersionThatForfeits(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{PerBot: patient, Exact: true}).apart()
	c.add("ana=stand", "bo=stand", "cy=stand", "di=stand")
	earlier := *c.entrant("ana").Version
	later := c.addPython("ana", failsAgainstWeakHands)
	c.close()
	s := c.state()
	ana := c.entrant("ana")
	equal(t, "ana", []any{*ana.Version, ana.Mark != nil, s.StandingOf("ana").Version}, []any{later, true, earlier})
	contains(t, c.reasonOf("ana"), "in the final")
	equal(t, "the seed", *s.Seed, planner{must(c.read(t.Context()))}.finalSeed())
	report := must(c.Report(t.Context(), Options{}))
	contains(t, must(report.Export(t.Context(), t.TempDir())), " ana=stand")
}

func TestAVersionThatForfeitsByItselfInTheFinalLosesItsMarkToo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	flag := filepath.Join(dir, "broken")
	c := startQuick(t, Settings{AllowRead: []string{dir}})
	c.add("ana=stand")
	earlier := *c.entrant("ana").Version
	later := c.addPython("ana", python(fmt.Sprintf("if os.path.exists(%q): raise ValueError('broken now')", flag)))
	c.run()
	equal(t, "on the ladder", c.state().StandingOf("ana").Version, later)
	check(os.WriteFile(flag, nil, 0o644))
	c.close()
	equal(t, "in the final", []string{*c.entrant("ana").Version, c.state().StandingOf("ana").Version}, []string{earlier, earlier})
	contains(t, c.reasonOf("ana"), "broken now")
}
