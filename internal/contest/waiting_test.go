package contest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/process"
)

// withoutPython runs part of a test on a machine that has no interpreter.
func withoutPython(t *testing.T, part func()) {
	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())
	part()
	t.Setenv("PATH", path)
}

func TestAnEntryPlaysOnceTheMachineCanRunIt(t *testing.T) {
	for _, stage := range []string{"ladder", "final"} {
		c := startQuick(t, Settings{})
		c.add(saved(t, "ana", "ana.py", fickle), "bo=guide")
		withoutPython(t, func() {
			if stage == "final" {
				c.close()
			} else {
				c.run()
			}
			before := must(c.read(t.Context())).Stamp
			c.run()
			equal(t, stage+", while the cause lasts", []any{c.entrant("ana").Status, must(c.read(t.Context())).Stamp}, []any{Waiting, before})
		})
		c.run()
		equal(t, stage+", afterwards", []any{c.entrant("ana").Status, len(c.state().Tables)}, []any{Rated, 3})
	}
}

func TestAMissingReadablePathDisqualifiesNobody(t *testing.T) {
	t.Parallel()
	gone := filepath.Join(t.TempDir(), "libraries")
	c := start(t, opened(t, ""), "spring", Settings{AllowRead: []string{gone}})
	c.add("ana=guide")
	_, err := c.Run(t.Context(), Options{})
	wantError(t, err, "--allow-read")
	elsewhere := process.Limits{AllowRead: []string{t.TempDir()}}
	equal(t, "with its new place", must(c.Run(t.Context(), Options{Limits: elsewhere})), matches)
}

func TestANewcomerWaitsForNoRivalToBeAskedAgain(t *testing.T) {
	c := startQuick(t, Settings{Exact: true})
	c.addPython("ana", pairs)
	c.run()
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	c.close()
	final := must(c.db.Summary(t.Context(), *c.state().Final))
	equal(t, "on another machine, the exact tables and the views asked", []int64{final.ExactTables, final.Asked}, []int64{2, 0})
}
