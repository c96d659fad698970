package answers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/game/position"
)

func fileOf(table *Table) string {
	dir, _, _ := must(cache.Open()).Find(table.entry)
	return filepath.Join(dir, fileName)
}

func TestAnUnchangedBotIsNotAskedAgain(t *testing.T) {
	const rules = "pointy,players=1"
	h := newHost(t, patient)
	path := script(t, "pass")
	first := must(Open(t.Context(), prepared(h, path, rules), Options{}))
	bottest.Check(t, first.Save())
	bot := prepared(h, "renamed="+path, rules)
	again := must(Open(t.Context(), bot, Options{}))
	if first.asked.Load() < probeViews || again.asked.Load() > 0 || again.known != first.known || bot.Spec.Started() {
		t.Errorf("the cache gave %d positions of %d, or the bot was asked", again.known, first.known)
	}

	data := filepath.Join(t.TempDir(), "weights")
	bottest.Check(t, os.WriteFile(data, nil, 0o644))
	entries := map[string]string{first.entry: "nothing"}
	differs := func(what, path, rules string, change func(*process.Spec)) {
		bot := prepared(h, path, rules)
		change(bot.Spec)
		name := entryName(bot, position.Usual)
		if entries[name] != "" {
			t.Errorf("changing %s is like changing %s", what, entries[name])
		}
		entries[name] = what
	}
	differs("the bot", script(t, "keep = []"), rules, func(*process.Spec) {})
	differs("the rules", path, rules+",aces-wild", func(*process.Spec) {})
	differs("the move time", path, rules, func(s *process.Spec) { s.Limits.MoveTime = time.Second })
	differs("the memory", path, rules, func(s *process.Spec) { s.Limits.Memory = 1 << 28 })
	differs("the interpreter", path, rules, func(s *process.Spec) { s.Program.Path = data })
	differs("what it may read", path, rules, func(s *process.Spec) { s.Limits.AllowRead = []string{filepath.Dir(data)} })
	bottest.Check(t, os.WriteFile(data, []byte("newer"), 0o644))
	differs("the interpreter's file", path, rules, func(s *process.Spec) { s.Program.Path = data })
	differs("a file that it may read", path, rules, func(s *process.Spec) { s.Limits.AllowRead = []string{filepath.Dir(data)} })
}

func TestTheCacheKeepsNoFaultOfTheMachine(t *testing.T) {
	table := unprobed(t, "pass", "standard")
	for n, reason := range []string{process.Timeout, process.Memory, process.Panic, process.Crash} {
		table.failures[position.Number(n)] = &failure{ViewFault: process.ViewFault{Reason: reason}, Repeated: true}
		table.changed = true
	}
	bottest.Check(t, table.Save())
	again := newTable(table.bot, position.Usual, nil)
	again.load()
	if len(again.failures) != 2 || again.failures[2].Reason != process.Panic || again.failures[3].Reason != process.Crash {
		t.Errorf("the cache gives %v", again.failures)
	}
}

func TestADamagedEntryIsIgnored(t *testing.T) {
	table := unprobed(t, "pass", "standard")
	_, _, err := play(table.bot, table, "", 20)
	bottest.Check(t, err)
	bottest.Check(t, table.Save())
	whole := must(os.ReadFile(fileOf(table)))
	whole[len(whole)/2] ^= 1
	for _, damaged := range [][]byte{whole, whole[:len(whole)/3], nil} {
		bottest.Check(t, os.WriteFile(fileOf(table), damaged, 0o600))
		again := newTable(table.bot, position.Usual, nil)
		again.load()
		if again.known > 0 {
			t.Errorf("%d positions come from %d damaged bytes", again.known, len(damaged))
		}
	}
}

func TestNoBotCanReadTheCachedAnswers(t *testing.T) {
	if warning, err := sandbox.Check(patient.Sandbox); warning != "" || err != nil {
		t.Skip("this system cannot confine bots")
	}
	table := unprobed(t, "pass", "pointy,players=1")
	_, _, err := play(table.bot, table, "", 1)
	bottest.Check(t, err)
	bottest.Check(t, table.Save())
	reader := script(t, fmt.Sprintf("open(%q, 'rb').read()", fileOf(table)))
	result, _, err := play(prepared(newHost(t, patient), reader, "pointy,players=1"), nil, "", 1)
	if said := fmt.Sprint(result.Faults, err); !strings.Contains(said, "PermissionError") {
		t.Errorf("a bot that reads them gives %s", said)
	}
}
