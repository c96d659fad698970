//go:build unix

package main

import (
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/bottest"
)

type tree = bottest.Tree

const (
	shellBot  = "#!/bin/sh\nwhile read view; do echo '[]'; done\n"
	pythonBot = bottest.EchoPython
	usesOdds  = "import odds\n" + pythonBot
	broken    = "raise SystemExit('an earlier attempt')\n" + pythonBot
)

// A homework is the files that one student hands in, and what is wrong with them.
type homework struct {
	files tree
	cause string
}

func classOf30() []homework {
	all := []homework{
		{files: tree{"bot.py": pythonBot, "report.pdf": "%PDF"}},
		{files: tree{"main.py": usesOdds, "odds-1.py": ""}},
		{files: tree{"bot.py": broken, "bot-1.py": pythonBot}},
		{files: tree{"bot.py.txt": "\ufeff" + strings.ReplaceAll(pythonBot, "\n", "\r\n")}},
		{files: tree{"Main.py": usesOdds, "odds.py": "", "sketch.py": broken}},
		{files: tree{"run.sh": "exec sh play.sh\r\n", "play.sh": shellBot, "sketch.py": broken}},
		{files: tree{"dice.zip": tree{"dice/src/__main__.py": usesOdds, "dice/src/odds.py": "", "dice/notes": "", "__MACOSX/._dice": ""}.Zip()}},
		{files: tree{"dice.tar.gz": tree{"run*": shellBot}.TarGz(), "screen.png": ""}},
		{files: tree{"a.zip": tree{"b.zip": tree{"play": shellBot}.Zip()}.Zip()}},

		{tree{"report.pdf": "%PDF"}, "a PDF"},
		{tree{"dice.ipynb": "{}"}, "a notebook"},
		{tree{"first.py": pythonBot, "second.py": pythonBot}, "first.py, second.py"},
		{tree{"dice.zip": tree{"bot.py": pythonBot}.Zip()[:60]}, "damaged"},
		{tree{"dice.zip": tree{"../bot.py": pythonBot}.Zip()}, "leads outside"},
		{tree{"bot.sh": "#!/bin/sh\necho 'not finished' >&2; exit 1"}, "not finished"},
	}
	for len(all) < 30 {
		all = append(all, homework{files: tree{"bot.sh": shellBot}})
	}
	return all
}

func TestAClassPlaysWithOneCommand(t *testing.T) {
	bottest.Need(t, "python3")
	for download, place := range map[string]func(student string, id, upload int, file string) string{
		"submissions.zip": func(student string, id, upload int, file string) string {
			return fmt.Sprintf("%s%s_%d_%d_%s", student, strings.Repeat("_LATE", upload%2), id, upload, file)
		},
		"CS101-Dice-42.zip": func(student string, id, _ int, file string) string {
			return fmt.Sprintf("%s_%d_assignsubmission_file%s/%s", student, id, strings.Repeat("_", id%2), file)
		},
		"dice-submissions": func(student string, _, _ int, file string) string { return "dice-" + student + "/" + file },
	} {
		t.Run(download, func(t *testing.T) {
			t.Parallel()
			files := tree{"__MACOSX/._x": "", "instructions.pdf": ""}
			causes := map[string]string{"reference": ""}
			for i, h := range classOf30() {
				student := fmt.Sprintf("Zoë Ruiz%d", i)
				causes[student] = h.cause
				for name, content := range h.files {
					files[place(student, 1000+i, 8000+len(name), name)] = content // the longer name is the later upload
				}
			}
			dir := t.TempDir()
			if !strings.HasSuffix(download, ".zip") {
				files.Under(filepath.Join(dir, download)).Write(t)
			} else {
				tree{filepath.Join(dir, download): files.Zip()}.Write(t)
			}

			run := exec.Command("dicearena", "run", "--entries", download, "--everyone", "--format", "csv",
				"--gauntlet", "reference", "--matches", "2", "--rules", "wins=1", "--move-time", "1m", "--start-time", "1m")
			var stderr strings.Builder
			run.Dir = dir
			run.Env = append(os.Environ(), "DICEARENA_CACHE="+t.TempDir(), "DICEARENA_DB=")
			run.Stderr = &stderr
			out, err := run.Output()
			if err != nil {
				t.Fatalf("%v\n%s", err, &stderr)
			}
			rows, err := csv.NewReader(strings.NewReader(string(out))).ReadAll()
			bottest.Check(t, err)
			for _, row := range rows[1:] {
				cell := func(title string) string { return row[slices.Index(rows[0], title)] }
				cause, expected := causes[cell("bot")]
				status := map[bool]string{true: "rated", false: "disqualified"}[cause == ""]
				if !expected || cell("status") != status || !strings.Contains(cell("detail"), cause) {
					t.Errorf("%s is %s (%s), want %s (%s)", cell("bot"), cell("status"), cell("detail"), status, cause)
				}
				delete(causes, cell("bot"))
			}
			if len(causes) > 0 {
				t.Errorf("there is no row for %q", slices.Sorted(maps.Keys(causes)))
			}
		})
	}
}
