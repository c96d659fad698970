package contest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/results"
)

type tree = bottest.Tree

const canvasRoster = "Student,ID,SIS Login ID,Section\n\"Ruiz, Ana\",1041,aruiz,A\n\"Ruiz, Ana\",1077,aruiz2,B\n\"Chen, Bo\",1042,bchen,A\n"

// roster gives the names of those who got links, and the notes.
func (c trial) roster(content string) (invited []string, notes string) {
	var columns roster.Columns
	if strings.Contains(content, "Team") {
		columns = roster.Columns{"team": {"Team"}}
	}
	listed, _, err := roster.Entrants(must(roster.Parse([]byte(content), columns)).Students)
	check(err)
	var entrants []student.Entrant
	for _, e := range listed {
		entrants = append(entrants, e.Entrant)
	}
	for _, invitation := range must(c.InviteRoster(c.t.Context(), entrants, nil, func(note string) { notes += note + "\n" })) {
		invited = append(invited, invitation.Bot)
	}
	return invited, notes
}

// download adds classes in one command, and gives the notes.
func (c trial) download(classes ...tree) (notes string) {
	var dirs []string
	for _, files := range classes {
		dirs = append(dirs, c.t.TempDir())
		files.Under(dirs[len(dirs)-1]).Write(c.t)
	}
	check(c.Add(c.t.Context(), nil, dirs, "", func(note string) { notes += note + "\n" }))
	return notes
}

// wantClass compares each entrant's name, IDs and lateness, and the content of the one file that counts.
func (c trial) wantClass(want ...string) {
	c.t.Helper()
	r := must(c.read(c.t.Context()))
	var got []string
	for _, e := range c.state().Entrants {
		line := e.Bot
		for _, s := range e.Students {
			if s.ID != nil {
				line += " #" + *s.ID
			}
		}
		if e.entry != noEntry {
			bot := must(c.unpack(c.t.Context(), r.Entry(e.entry), e.Bot))
			line += ": " + string(bot.Snapshot.Files[0].Head(100))
		}
		if e.Late {
			line += " late"
		}
		got = append(got, line)
	}
	equal(c.t, "the class", got, want)
}

func wantNotes(t *testing.T, notes string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(notes, part) {
			t.Errorf("the notes lack %q:\n%s", part, notes)
		}
	}
}

func TestWorkGoesByIDInEveryCopy(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		db := opened(t, target)
		c := start(t, db, "spring", Settings{})
		c.roster(canvasRoster)
		notes := c.download(tree{"ruizana_1077_15_bot.py": "a", "libo_LATE_1042_14_bot.py": "b", "ngcy_1050_16_bot.py": "c"})
		wantNotes(t, notes, `from nobody who was invited: "ngcy"`, "entered 3 bots")
		want := []string{"Chen, Bo #1042: b late", "Ruiz, Ana-1041 #1041", "Ruiz, Ana-1077 #1077: a", "ngcy #1050: c"}
		c.wantClass(want...)
		if public := fmt.Sprint(c.public().Entrants); public != "[]" {
			t.Errorf("the public sees %s", public)
		}

		to := opened(t, "")
		must(results.Copy(t.Context(), db, to))
		trial{must(Open(t.Context(), to, "spring")), t}.wantClass(want...)
	})
}

func TestNamesakesInTwoDownloadsAreTwoEntrants(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.invite("Ana Ruiz")
	c.download(tree{"Ana Ruiz_20_assignsubmission_file/bot.py": "a"})
	notes := c.download(tree{"Ana Ruiz_88_assignsubmission_file/bot.py": "b"})
	wantNotes(t, notes, "dicearena contest merge spring 'Ana Ruiz-88' 'Ana Ruiz'")
	c.wantClass("Ana Ruiz #20: a", "Ana Ruiz-88 #88: b")
}

func TestAMergeSettlesADoubt(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.roster("Wei Zhang\nWei Zhang\n")
	first := tree{"zhangwei_7_1_bot.py": "a"}
	wantNotes(t, c.download(first), "merge spring zhangwei 'Wei Zhang'", "merge spring zhangwei 'Wei Zhang-2'")
	check(c.Merge(t.Context(), "zhangwei", "Wei Zhang-2"))
	c.wantClass("Wei Zhang", "Wei Zhang-2 #7: a")
	wantNotes(t, c.download(first), "entered 0 bots, and 1 unchanged")
	c.download(tree{"zhangwei_7_2_bot.py": "b"})
	invited, _ := c.roster("Wei Zhang\nWei Zhang\n")
	equal(t, "invited again", len(invited), 0)
	c.wantClass("Wei Zhang", "Wei Zhang-2 #7: b")
}

func TestAddingAgainLosesNothing(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"ana_1_5_bot.py", "ana_1_assignsubmission_file/bot.py", "ana/bot.py"} {
		c := start(t, opened(t, ""), "spring", Settings{})
		c.download(tree{name: "old"})
		c.add(saved(t, "ana", "bot.py", "new"))
		newer := c.entrant("ana").Version
		wantNotes(t, c.download(tree{name: "old"}), `"ana" keeps version`, "entered 0 bots, and 1 unchanged")
		equal(t, name, c.entrant("ana").Version, newer)

		check(c.Remove(t.Context(), "ana"))
		wantNotes(t, c.download(tree{name: "old"}), `"ana" was removed`)
		c.wantClass()
	}
}

func TestTheLastAttemptCountsInWhateverOrderItComes(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.download(tree{"ana_1_20_bot.py": "b"}, tree{"ana_1_9_bot.py": "a"})
	c.wantClass("ana #1: b")
	late := tree{"ana_LATE_1_30_bot.py": "c"}
	c.download(late)
	c.wantClass("ana #1: c late")
	c.download(tree{"ana_1_30_bot.py": "c"}) // after an extension
	c.download(late)
	c.wantClass("ana #1: c")
	c.download(tree{"ana_1_40_bot.py": "b"})
	c.wantClass("ana #1: b")
}

func TestARosterAgainKeepsLinksInAnyOrder(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	links := func() (all []string) {
		for _, e := range must(c.read(t.Context())).Entrants {
			all = append(all, e.Link)
		}
		return all
	}
	c.roster(canvasRoster)
	before := links()
	lines := strings.SplitAfter(canvasRoster, "\n")
	slices.Reverse(lines[1:])
	changed := strings.Replace(strings.Join(lines, ""), `"Chen, Bo",1042,bchen`, `"Ng, Cy",1050,cng`, 1)
	invited, notes := c.roster(strings.Replace(changed, `"Ruiz, Ana",1041`, `"Diaz, Ana",1041`, 1))
	equal(t, "invited", invited, []string{"Ng, Cy"})
	equal(t, "links", links()[:3], before)
	wantNotes(t, notes, `still in the contest (1): "Chen, Bo"`, "made 1 link, and kept 2", `"Diaz, Ana" (1041) is the entrant "Ruiz, Ana-1041"`)
}

func TestTeams(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	const header = "Student,ID,Section,Team\n"
	c.roster(header + "Ana,1,,Red\nBo,2,,Red\nCy,3,,Blue\nDi,4,,\n")
	c.download(tree{"bo_2_12_bot.py": "b", "ana_1_11_bot.py": "a"})
	c.download(tree{"Blue_1_assignsubmission_file/bot.py": "c"})
	c.wantClass("Blue #3: c", "Di #4", "Red #1 #2: b")

	invited, notes := c.roster(header + "Ana,1,,Red\nBo,2,,Blue\nCy,3,,Blue\nDi,4,,\n")
	wantNotes(t, notes, `Bo is no longer in "Red"`)
	withoutTeams, _ := c.roster("Student,ID,Section\nAna,1,\nBo,2,\nCy,3,\nDi,4,\n")
	equal(t, "invited again", len(invited)+len(withoutTeams), 0)
	c.wantClass("Blue #2 #3: c", "Di #4", "Red #1: b")

	wantNotes(t, c.download(tree{"Bo/bot.py": "d", "Cy/bot.py": "e"}), "merge spring Bo Blue", "merge spring Cy Blue")
	c.wantClass("Blue #2 #3: c", "Bo: d", "Cy: e", "Di #4", "Red #1: b")
}

func TestWhatIsNoBotKeepsItsFiles(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.download(tree{"ana/essay.pdf": "first", "bo.zip": "cut"})
	wantNotes(t, c.download(tree{"ana/essay.pdf": "second", "ana/test_bot.py": "tests", "bo.zip": "cut"}), "entered 1 bot, and 1 unchanged")
	c.add(saved(t, "cy", "dice.ipynb", "{}"))
	dir := t.TempDir()
	must(Report{State: c.state(), contest: c.Contest, reading: must(c.read(t.Context()))}.Export(t.Context(), dir))
	for pattern, want := range map[string]string{
		"entries/ana/ana/essay.pdf": "second", "entries/ana/ana/test_bot.py": "tests", "other-entries/ana/*/ana/essay.pdf": "first",
		"entries/bo/bo.zip": "cut", "entries/cy/dice.ipynb": "{}",
	} {
		found := must(filepath.Glob(filepath.Join(dir, pattern)))
		if len(found) != 1 || string(must(os.ReadFile(found[0]))) != want {
			t.Errorf("%s is %q, want one with %q", pattern, found, want)
		}
	}
}

func TestAScriptThatDoesNotPlayIsToldOf(t *testing.T) {
	t.Parallel()
	const warning = "main.py is run, and not player.py"
	files := tree{"main.py": "input()", "player.py": "input()"}
	c := start(t, opened(t, ""), "spring", Settings{})
	wantNotes(t, c.download(files.Under("bo")), "warning: bo: "+warning)
	token := c.invite("ana")
	must(c.upload(token, "work.zip", files.Zip()))
	wantNotes(t, fmt.Sprint(must(c.Feedback(t.Context(), token)).Versions[0].Warnings), warning)
}

func TestATypedNameMakesNoSecondEntrantOfAStudent(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.roster(canvasRoster)
	for typed, entrant := range map[string]string{"Bo Chen": `"Chen, Bo"`, "bchen": `"Chen, Bo"`, "Ana Ruiz": "Ruiz, Ana"} {
		wantError(t, c.Add(ctx, []string{typed + "=guide"}, nil, "", func(string) {}), entrant)
		_, err := c.Invite(ctx, []string{typed})
		wantError(t, err, entrant)
	}
	equal(t, "the entrants", len(c.state().Entrants), 3)
	c.add("Chen, Bo=guide", "Bo Chen (new)=stand", "bot-1=stand", "bot1=stand")
	equal(t, "with some others", len(c.state().Entrants), 6)
}
