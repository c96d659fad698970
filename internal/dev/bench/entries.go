package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"

	"github.com/dicearena/dicearena/internal/intake"
)

// canvasDownload writes the archive of a class in which no two students' files are the same.
func (b *bench) canvasDownload(students int) string {
	files := map[string]string{}
	for i := range students {
		prefix := fmt.Sprintf("student%d_%d_%d", i, 1000+i, 8000+i)
		code := fmt.Sprintf("# %d\n%s", i, fmt.Sprintf(pairsAfter, "pass"))
		switch i % 3 {
		case 0:
			files[prefix+"0_bot.py"] = code
		case 1:
			files[prefix+"0_main.py"] = "import odds\n" + code
			files[prefix+"1_odds-1.py"] = "SIDES = 6\n"
		case 2:
			files[prefix+"0_dice.zip"] = zipped(map[string]string{"dice/Main.py": code, "dice/odds.py": "", "report.pdf": "%PDF"})
		}
	}
	return b.write(fmt.Sprintf("class%d.zip", students), zipped(files))
}

// canvasRoster writes the gradebook of that class.
func (b *bench) canvasRoster(students int) string {
	var rows strings.Builder
	rows.WriteString("Student,ID,Section\n")
	for i := range students {
		fmt.Fprintf(&rows, "Student %d,%d,A\n", i, 1000+i)
	}
	return b.write(fmt.Sprintf("class%d.csv", students), rows.String())
}

func zipped(files map[string]string) string {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o644}
	}
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	check(errors.Join(w.AddFS(tree), w.Close()))
	return archive.String()
}

func (b *bench) classes() {
	const variable = "DICEARENA_CACHE"
	defer os.Setenv(variable, os.Getenv(variable))
	tenfold := func(what string, measure func(class string, students int) float64) {
		withEmptyCache := func(students int) func() float64 {
			class := b.canvasDownload(students)
			return func() float64 {
				cache, err := os.MkdirTemp(b.dir, "cache")
				check(err)
				check(os.Setenv(variable, cache))
				return measure(class, students)
			}
		}
		seconds := medians(min(b.runs, 3), withEmptyCache(30), withEmptyCache(300))
		figure("seconds "+what+" 30 and 300", "%.3f, then %.3f", seconds[0], seconds[1])
		under("that as a ratio", seconds[1]/seconds[0], 12)
	}
	tenfold("to unpack, name and copy", func(class string, students int) float64 {
		began := time.Now()
		entrants, err := intake.Finder{}.ResolveAll(nil, []string{filepath.Join(b.dir, class)})
		check(err)
		if len(entrants) != students {
			check(fmt.Errorf("%s has %d entrants", class, len(entrants)))
		}
		return time.Since(began).Seconds()
	})
	tenfold("to invite and add, each twice,", func(class string, students int) (seconds float64) {
		b.databases++
		db := fmt.Sprintf("class%d.db", b.databases)
		b.command(0, "contest", "new", "c", "--db", db)
		for range 2 {
			seconds += b.command(0, "contest", "invite", "c", "--roster", b.canvasRoster(students), "--db", db).seconds
			seconds += b.command(0, "contest", "add", "c", "--entries", class, "--db", db).seconds
		}
		return seconds
	})
	tenfold("for run, one table each, with", func(class string, students int) float64 {
		p := b.run(2, "--entries", class, "--gauntlet", "reference")
		if len(p.Standings) != students+1 {
			check(fmt.Errorf("%s has %d standings", class, len(p.Standings)))
		}
		return p.seconds
	})
}
