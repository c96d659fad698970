package class

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

type tree = bottest.Tree

// describe gives each submission as "student: its files" or "student! its error", then what was passed over.
func describe(t *testing.T, class string) string {
	t.Helper()
	submissions, passedOver, err := Read(class, t.TempDir())
	bottest.Check(t, err)
	var lines []string
	for _, s := range submissions {
		if s.Err != nil {
			lines = append(lines, fmt.Sprintf("%s! %.12s", s.Student, s.Err))
			continue
		}
		names := []string{filepath.Base(s.Path)}
		if entries, err := os.ReadDir(s.Path); err == nil {
			names = nil
			for _, entry := range entries {
				if !disk.IsClutter(entry.Name()) {
					names = append(names, entry.Name())
				}
			}
		}
		lines = append(lines, s.Student+": "+strings.Join(names, " "))
	}
	return strings.Join(append(lines, passedOver...), "; ")
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		folder string
		files  tree
		want   string
	}{
		{"plain", tree{
			"ana/bot.py": "", "ben.py": "", "ben.pdf": "", "cy.tar.gz": "", "di.py.txt": "", "ed.ipynb": "", "j.smith/a.py": "", "link": "->ana",
			"helpers.py": "", "report.pdf": "", "grades.csv": "", "__MACOSX/._ben.py": "", ".DS_Store": "",
		}, "ana: bot.py; ben: ben.py; cy: cy.tar.gz; di: di.py.txt; ed: ed.ipynb; j.smith: a.py; link! it is a link; ben.pdf; grades.csv; helpers.py; report.pdf"},
		{"canvas", tree{
			"ruizana_1041_88213_bot.py": "", "ruizana_LATE_1041_88214_helpers-1.py": "", "ruizana_1077_88300_my_2_3_bot.py": "",
			"oneilben_1050_text.html": "", "anon_x7Kq2_88215_bot.js": "", "key.pdf": "",
		}, "anon_x7Kq2: bot.js; oneilben! no file was ; ruizana: bot.py helpers-1.py; ruizana: my_2_3_bot.py; key.pdf"},
		{"moodle", tree{
			"Ana Ruiz_77120_assignsubmission_file_/bot.py": "", "Ana Ruiz_77120_assignsubmission_onlinetext_/onlinetext.html": "",
			"Bo Li_77121_assignsubmission_file/a.zip": "", "Cy Ng_77122_assignsubmission_file_bot.py": "", "Cy Ng_77122_assignsubmission_file_odds.py": "",
		}, "Ana Ruiz: bot.py; Bo Li: a.zip; Cy Ng: bot.py odds.py"},
		{"blackboard", tree{
			"Dice_2_a_ruiz_attempt_2026-03-01-09-30-00_bot.py": "", "Dice_2_a_ruiz_attempt_2026-03-01-09-30-00.txt": "", "Dice_2_bli_attempt_2026-03-02-10-00-00_b.py": "",
		}, "a_ruiz: bot.py; bli: b.py"},
		{"dice-poker-submissions", tree{"dice-poker-ana-r/bot.py": "", "dice-poker-ana-s/bot.py": ""}, "ana-r: bot.py; ana-s: bot.py"},
		{"clones", tree{"hw-1-ana/.git/HEAD": "", "hw-1-ana/a.py": "", "hw-1-bo/.git/HEAD": "", "hw-1-bo/a.py": ""}, "ana: a.py; bo: a.py"},
		{"teams", tree{"team-a/bot.py": "", "team-b/bot.py": ""}, "team-a: bot.py; team-b: bot.py"},
		{"wrapped", tree{"week 3/ana.py": "", "week 3/ben.py": ""}, "ana: ana.py; ben: ben.py"},
		{"one", tree{"ana/bot.py": "", "ana/odds.py": ""}, "ana: bot.py odds.py"},
	} {
		tree{c.folder + ".zip": c.files.Zip(), c.folder + ".tgz": c.files.Under(c.folder).TarGz()}.Enter(t)
		c.files.Under(c.folder).Write(t)
		for _, class := range []string{c.folder, c.folder + ".zip", c.folder + ".tgz"} {
			if got := describe(t, class); got != c.want {
				t.Errorf("%s:\n got %s\nwant %s", class, got, c.want)
			}
		}
	}
}

func TestABadMemberCostsOneStudent(t *testing.T) {
	tree{"c.zip": tree{
		"ana/bot.py": "", "ben/../../out": "", "cy/bot.py": "->../ana/bot.py", "../stray.py": "", strings.Repeat("d", 300) + "/bot.py": "",
	}.Zip()}.Enter(t)
	want := "ana: bot.py; ben! the archive ; cy! the archive ; " + strings.Repeat("d", 300) + ": bot.py; ../stray.py"
	if got := describe(t, "c.zip"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// Whatever the names, each is accounted for once, and a student's file stays in its folder.
func FuzzNames(f *testing.F) {
	f.Add("ruizana_LATE_1041_88214_helpers-1.py", "Ana Ruiz_77120_assignsubmission_file_..")
	f.Add("_1_2_../x", "a_b_attempt_2026-03-01-09-30-00.txt")
	f.Add("a_1_2_\xff\x00", "anon_abcde_link.html")
	f.Fuzz(func(t *testing.T, a, b string) {
		items := []item{{name: a}, {name: b}}
		students, found := group(items, "")
		for _, s := range students {
			for _, it := range s.items {
				found = append(found, it.name)
				if name := FileName(it.file); !filepath.IsLocal(name) || filepath.Base(name) != name || len(name) > 255 {
					t.Errorf("the file %q is named %q", it.file, name)
				}
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values([]string{a, b}))) {
			t.Errorf("found %q", found)
		}
	})
}
