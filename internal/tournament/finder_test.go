package tournament

import (
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/usage"
)

func TestAnEarlierVersionIsFoundInTheDatabase(t *testing.T) {
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	bottest.Tree{"greedy.py": "old"}.Enter(t)
	old, err := NewFinder("", nil).Resolve("greedy.py:deep")
	bottest.Check(t, err)
	packed, err := old.Pack()
	bottest.Check(t, err)
	st, err := store.Open(t.Context(), "club.db", true)
	bottest.Check(t, err)
	defer st.Close()
	plan := &record.Plan{Sets: 1, Players: 1, Entrants: []record.Entrant{{Name: old.Name, Version: old.Version, Origin: old.Origin()}}}
	bottest.Check(t, st.Tournaments.Create(t.Context(), plan))
	bottest.Check(t, st.Bots.Put(t.Context(), plan.ID, old.Version, packed))

	t.Setenv("DICEARENA_CACHE", t.TempDir())
	bottest.Tree{"greedy.py": "new"}.Write(t)
	arg := "greedy.py@" + old.Version[:7]
	found, err := NewFinder("club.db", nil).Resolve(arg)
	bottest.Check(t, err)
	if found.Version != old.Version {
		t.Errorf("%s has the version %s", arg, found.Version)
	}
	_, err = NewFinder("absent.db", nil).Resolve(arg)
	bottest.WantError[*usage.Error](t, err, "no such version")
	if disk.Exists("absent.db") {
		t.Error("the search made a database")
	}
}
