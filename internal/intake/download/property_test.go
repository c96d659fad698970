package download

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
)

// shareOut gives each item's owner, or "nobody". It fails if an item has none, or several.
func shareOut(t interface{ Fatalf(string, ...any) }, items []item) map[string]string {
	sorted, err := sortOut(slices.Clone(items), "class")
	if err != nil {
		return nil
	}
	owners := map[string]string{}
	count := len(sorted.nobodys)
	for _, name := range sorted.nobodys {
		owners[name] = "nobody"
	}
	for _, share := range sorted.shares {
		count += len(share)
		for _, l := range share {
			owners[l.name] = fmt.Sprint(sorted.platform, share[0].name, l.by, l.file, l.time, l.late)
			if name := FileName(l.file); !filepath.IsLocal(name) || filepath.Base(name) != name || len(name) > 255 {
				t.Fatalf("the file %q is named %q", l.file, name)
			}
		}
		if sorted.platform == "" && len(share) != 1 {
			t.Fatalf("with no platform, %v are one entrant's", share)
		}
	}
	if count != len(items) || len(owners) != len(items) {
		t.Fatalf("%v are shared out as %q", items, owners)
	}
	return owners
}

var shapes = []string{
	"{name}_{id}_{n}_{file}", "{name}_LATE_{id}_{n}_{file}", "{name}_{id}_text.html", "anon_ab{id}_{n}_{file}",
	"{name}_{id}_assignsubmission_file/", "{name}_{id}_assignsubmission_file_{file}",
	"Dice_{name}_attempt_2027-03-01-09-30-{n}_{file}", "Dice_{name}_attempt_2027-03-01-09-30-{n}.txt",
	"{id}-55 - {name} - Mar 1, 2027 9{n} AM/", "{name}/", "{name}.py", "{file}",
}

// drawDownload gives items of two shapes that are often one platform's, from students who are often namesakes.
func drawDownload(t *rapid.T) (items []item) {
	first := rapid.IntRange(0, len(shapes)-2).Draw(t, "shape")
	seen := map[string]bool{}
	for range rapid.IntRange(1, 12).Draw(t, "items") {
		who := rapid.IntRange(0, 5).Draw(t, "student")
		name := strings.NewReplacer(
			"{name}", []string{"ruizana", "team_1", "Zoë Li"}[who/2],
			"{id}", fmt.Sprint(100+who),
			"{n}", fmt.Sprint(rapid.IntRange(10, 13).Draw(t, "number")),
			"{file}", rapid.SampledFrom([]string{"bot.py", "2_odds.py", "a.zip", "notes.pdf"}).Draw(t, "file"),
		).Replace(rapid.SampledFrom(shapes[first:first+2]).Draw(t, "shape"))
		it := item{name: strings.TrimSuffix(name, "/")}
		if it.name != name {
			it.kind = fs.ModeDir
		}
		if !seen[it.name] {
			items = append(items, it)
		}
		seen[it.name] = true
	}
	return items
}

func TestEveryFileHasOneOwnerInAnyOrder(t *testing.T) {
	gametest.Check(t, 500, func(t *rapid.T) {
		items := drawDownload(t)
		owners := shareOut(t, items)
		again := shareOut(t, rapid.Permutation(items).Draw(t, "order"))
		if fmt.Sprint(owners) != fmt.Sprint(again) {
			t.Fatalf("%q, and in another order %q", owners, again)
		}
	})
}

func FuzzNames(f *testing.F) {
	f.Add("ruizana_LATE_1041_88214_helpers-1.py", "Ana Ruiz_77120_assignsubmission_file_..", false)
	f.Add("_1_2_../x", "a_b_attempt_2026-03-01-09-30-00.txt", false)
	f.Add("a_1_2_\xff\x00", "anon_abcde_link.html", false)
	f.Add("1-2 - A - Mar 1, 2026 930 AM", "Participant_1_assignsubmission_file", true)
	f.Fuzz(func(t *testing.T, a, b string, isDir bool) {
		items := []item{{name: a}, {name: b}}
		if isDir {
			items[0].kind = fs.ModeDir
		}
		if a != b {
			shareOut(t, items)
		}
	})
}
