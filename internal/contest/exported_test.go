package contest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dicearena/dicearena/internal/intake"
)

// An earlier release chose the main script by its imports, and its entries are stored with that choice.
func TestAnExportedEntryStartsWithItsStoredScript(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"main.py", "player.py"} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(pairs), 0o644))
	}
	bot := must(intake.Resolve(dir))
	defer bot.Release()
	for script, files := range map[string]int{"main.py": 2, "player.py": 3} {
		bot.Record.Entry = script
		exported := filepath.Join(t.TempDir(), "ana")
		must(bot.Export(exported))
		check(nameMain(bot, exported))
		again := must(intake.Resolve(exported))
		equal(t, script, []any{again.Record.Entry, len(again.Snapshot.Files)}, []any{script, files})
		again.Release()
	}
}
