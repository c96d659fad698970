package download

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

type tree = bottest.Tree

// describe gives each submission as "entrant#ID: its files" or "entrant! its error", then what is nobody's.
func describe(t *testing.T, class string) string {
	t.Helper()
	d, err := Read(class, t.TempDir())
	bottest.Check(t, err)
	var lines []string
	for _, s := range d.Submissions {
		who := s.By.Name
		for _, member := range s.By.Students {
			if member.ID() != "" {
				who += "#" + member.ID()
			}
		}
		if s.Late {
			who += " late"
		}
		if s.Err != nil {
			lines = append(lines, fmt.Sprintf("%s! %.12s", who, s.Err))
			continue
		}
		lines = append(lines, who+": "+strings.Join(filesAt(s.Path), " "))
	}
	return strings.Join(append(lines, d.Nobodys...), "; ")
}

func filesAt(path string) (names []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{filepath.Base(path)}
	}
	for _, entry := range entries {
		if !disk.IsClutter(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func empty(names ...string) tree {
	files := tree{}
	for _, name := range names {
		files[name] = ""
	}
	return files
}

const gradescopeRecords = `---
submission_1:
  :submitters:
  - :name: Bo Chen
    :sid: '0042'
    :email: bo@example.org
  - :name: Ana Ruiz
    :sid: 1041
  :created_at: 2027-03-01 09:30:00.000000000 Z
  :history: []
submission_2:
  :submitters:
  - :name: Cy Ng
    :sid:
submission_3:
  :submitters:
  - :name: Cy Ng
`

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
		{"numbered folders", empty("cs_2027_11_ana/bot.py", "cs_2027_12_bo/bot.py"), "cs_2027_11_ana: bot.py; cs_2027_12_bo: bot.py"},
		{"numbered files", empty("cs_2027_11_ana.py", "cs_2027_12_bo.py"), "cs_2027_11_ana: cs_2027_11_ana.py; cs_2027_12_bo: cs_2027_12_bo.py"},
		{"dated files", empty("ana_2027_3_bot.py", "bo_2027_3_bot.py"), "ana_2027_3_bot: ana_2027_3_bot.py; bo_2027_3_bot: bo_2027_3_bot.py"},
		{"dice-poker-submissions", empty("dice-poker-ana-r/bot.py", "dice-poker-ana-s/bot.py"), "ana-r: bot.py; ana-s: bot.py"},
		{"clones", empty("hw-1-ana/.git/HEAD", "hw-1-ana/a.py", "hw-1-bo/.git/HEAD", "hw-1-bo/a.py"), "ana: a.py; bo: a.py"},
		{"teams", empty("team-a/bot.py", "team-b/bot.py"), "team-a: bot.py; team-b: bot.py"},
		{"wrapped", empty("week 3/ana.py", "week 3/ben.py"), "ana: ana.py; ben: ben.py"},
		{"one", empty("ana/bot.py", "ana/odds.py"), "ana: bot.py odds.py"},

		{"canvas", empty(
			"ruizana_1041_88213_bot.py", "ruizana_LATE_1041_88214_helpers-1.py", "ruizana_1077_88300_my_2_3_bot.py", "oneilben_1050_text.html",
			"libo_1051_88301_2027_bot.py", "ngcy_1052_88302_hw.zip", "ngcy_1052_88302_hw/bot.py", "key.pdf",
		), "libo#1051: 2027_bot.py; ngcy#1052: hw.zip; oneilben#1050! no file was ; ruizana#1041 late: bot.py helpers-1.py; " +
			"ruizana#1077: my_2_3_bot.py; key.pdf; ngcy_1052_88302_hw"},
		{"canvas of one", empty("ruizana_1041_88213_bot.py", "ruizana_1041_88214_odds.py"), "ruizana#1041: bot.py odds.py"},
		{"canvas anonymous", empty("anon_x7Kq2_88215_bot.js", "LATE_anon_X7kq2_88216_a.py"), "anon_X7kq2#X7kq2 late: a.py; anon_x7Kq2#x7Kq2: bot.js"},
		{"canvas groups", empty("team_1_1041_502_bot.py", "team_1_1041_502_odds.py", "team_2_LATE_1042_503_bot.py", "team_3_1043_link.html"),
			"team_1#1041: bot.py odds.py; team_2#1042 late: bot.py; team_3#1043! no file was "},
		{"canvas rooms", empty("lab_101_1041_502_bot.py", "lab_102_1042_503_bot.py"), "lab_101#1041: bot.py; lab_102#1042: bot.py"},
		{"canvas numbers first", empty("libo_1051_88301_270001_bot.py", "ngcy_1052_88302_270002_bot.py"), "libo#1051: 270001_bot.py; ngcy#1052: 270002_bot.py"},
		{"canvas and a bot", empty("libo_1_2_bot.py", "key.py"), "key: key.py; libo_1_2_bot: libo_1_2_bot.py"},

		{"moodle", empty(
			"Ana Ruiz_77120_assignsubmission_file_/bot.py", "Ana Ruiz_77120_assignsubmission_onlinetext_/onlinetext.html",
			"Zoe\u0308 Li_77121_assignsubmission_file/a.zip", "Cy Ng_77122_assignsubmission_file_bot.py", "Cy Ng_77122_assignsubmission_file_odds.py",
		), "Ana Ruiz#77120: bot.py; Cy Ng#77122: bot.py odds.py; Zoë Li#77121: a.zip"},
		{"moodle of one", empty("Participant_7_assignsubmission_file/a.py", "Participant_7_assignsubmission_file/b.py"), "Participant-7#7: a.py b.py"},
		{"moodle groups", empty("Team_1_12_assignsubmission_file/a.py", "Default group_assignsubmission_file/b.py"), "Default group: b.py; Team_1#12: a.py"},

		{"blackboard", empty(
			"Dice_2_a_ruiz_attempt_2026-03-01-09-30-00_bot.py", "Dice_2_a_ruiz_attempt_2026-03-01-09-30-00.txt",
			"Dice_2_a_ruiz_attempt_2026-03-02-09-30-00_player.py", "Dice_2_bli_attempt_2026-03-02-10-00-00_b.py",
		), "a_ruiz#a_ruiz: player.py; bli#bli: b.py"},
		{"blackboard of one", tree{
			"Dice_a_ruiz_attempt_2026-03-01-09-30-00_bot.py": "", "Dice_a_ruiz_attempt_2026-03-01-09-30-00.txt": "Name: Ana Ruiz (a_ruiz)\r\n",
		}, "a_ruiz#a_ruiz: bot.py"},

		{"brightspace", empty(
			"1041-5501 - Ana Ruiz - Mar 1, 2026 930 AM/old.py", "1041-5501 - Ana Ruiz - Mar 1, 2026 1205 PM/new.py", "1041-5501 - Ana Ruiz - Feb 28, 2026 1159 PM/older.py",
			"1042-5501 - Bo - Li - Mar 1, 2026 930 AM - my - bot.py", "1043-5501 - Cy - 1 mars 2026 0930/a.py", "1043-5501 - Cy - 2 mars 2026 0930/a.py", "index.html",
		), "Ana Ruiz#1041: new.py; Bo - Li#1042: my - bot.py; Cy#1043! it has sever; index.html"},

		{"gradescope", tree{
			"export/submission_1/a.py": "", "export/submission_2/b.py": "", "export/submission_3/c.py": "", "export/submission_metadata.yml": gradescopeRecords,
		}, "Ana Ruiz & Bo Chen#1041#0042: a.py; Cy Ng: b.py; Cy Ng: c.py; submission_metadata.yml"},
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

func TestNamesInACodePage(t *testing.T) {
	tree{"c.zip": empty("S\x9bren M\x81ller_7_assignsubmission_file/a.py", "Jo\xc6o_8_assignsubmission_file/a.py").Zip()}.Enter(t)
	if got := describe(t, "c.zip"); got != "João#8: a.py; Søren Müller#7: a.py" {
		t.Errorf("got %s", got)
	}
}

func TestWhatSpoilsALayoutIsNamed(t *testing.T) {
	empty("c/ana_1_2_bot.py", "c/bo_3_4_bot.py", "c/key.py").Enter(t)
	d, err := Read("c", t.TempDir())
	bottest.Check(t, err)
	if len(d.Notes) != 1 || !strings.Contains(d.Notes[0], "from Canvas, but for key.py") {
		t.Errorf("the notes are %q", d.Notes)
	}
}

func TestLists(t *testing.T) {
	empty("c/a/bot.py", "c/b.py").Enter(t)
	tree{"c/list.csv": "Path;Name;ID;Team\na;Bo;2;Red\n;Ana;1;Red\n.\\b.py;Cy;003;\ngone;Di;;\n;Ed;;\n"}.Write(t)
	if got := describe(t, "c/list.csv"); got != "Red#1#2: bot.py; Cy#003: b.py; Di! the list nam; Ed! the list giv" {
		t.Errorf("got %s", got)
	}
	for content, want := range map[string]string{
		"name\nAna\n": "path and name",
		"path,name,team\na,Ana,Red\nb.py,Bo,Red\n": "lines 2 and 3 differ in the path",
		"path,name,id\na,Ana,1\nb.py,Bo,1\n":       "lines 2 and 3 both have",
		"path,name\na,\n":                          "line 2 has no name",
	} {
		tree{"c/list.csv": content}.Write(t)
		_, err := Read("c/list.csv", t.TempDir())
		bottest.WantError[error](t, err, want)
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
