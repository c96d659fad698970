package intake

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/usage"
)

func entries(t *testing.T, class string, args ...string) []manifest.Manifest {
	t.Helper()
	entrants, err := Finder{}.ResolveAll(args, []string{class})
	bottest.Check(t, err)
	return entrants
}

func upload(t *testing.T, filename, content string) manifest.Manifest {
	t.Helper()
	e, err := Upload("ana", filename, strings.NewReader(content))
	bottest.Check(t, err)
	return e
}

func TestAnArchiveHasTheVersionOfItsFiles(t *testing.T) {
	files := tree{"run*": "#!/bin/sh\ncat data/word", "data/word": "hello"}
	tree{
		"flat.zip": files.Zip(), "wrapped.tar.gz": files.Under("bot").TarGz(), "a.py.txt": "x", "a.py": "x",
		"three.zip": tree{"a/b.tgz": tree{"c.zip": files.Zip()}.TarGz(), "report.pdf": ""}.Zip(),
		"four.zip":  tree{"a.zip": tree{"b.zip": tree{"c.zip": files.Zip()}.Zip()}.Zip()}.Zip(),
	}.Enter(t)
	files.Under("outer/inner").Write(t)
	want := resolve(t, "outer/inner").Version
	for arg, name := range map[string]string{"flat.zip": "flat", "wrapped.tar.gz": "wrapped", "three.zip": "three", "outer": "outer"} {
		e := resolve(t, arg)
		t.Setenv("DICEARENA_CACHE", t.TempDir())
		again, err := Reopen(e.Name, e.Version, e.Origin())
		bottest.Check(t, err)
		if got := bottest.Output(t, prepare(t, again)); e.Name != name || e.Version != want || got != "hello" {
			t.Errorf("%s is %s@%.7s and prints %q, want %s@%.7s", arg, e.Name, e.Version, got, name, want)
		}
	}
	if e := resolve(t, "a.py.txt"); e.Name != "a" || e.Language() != "python" || e.Version != resolve(t, "a.py").Version {
		t.Errorf("a.py.txt is %s", e.Origin())
	}
	bottest.WantError[*lang.Failure](t, prepareError(t, resolve(t, "four.zip")), "nested more than 3 deep")
}

func TestARunScriptFromWindows(t *testing.T) {
	tree{"b/run.sh": "cat word\r\n", "b/word": "hello", "b/a.py": "", "b/b.py": ""}.Enter(t)
	if got := bottest.Output(t, prepare(t, resolve(t, "b"))); got != "hello" {
		t.Errorf("it prints %q", got)
	}
}

func TestAStudentsFilesAreOneBot(t *testing.T) {
	files := tree{
		"ana_1_100_bot.py": "import helpers", "ana_1_99_helpers-2.py": "print('old')", "ana_LATE_1_101_helpers-1.py": "print('new')",
		"ben_2_102_hw.zip": tree{"hw/bot.py": "print('old')", "hw/bot (1).py": "print('new')"}.Zip(), "ben_2_103_report.pdf": "",
	}
	tree{"class.zip": files.Zip()}.Enter(t)
	files.Under("class").Write(t)
	for _, class := range []string{"class", "class.zip"} {
		entrants := entries(t, class)
		t.Setenv("DICEARENA_CACHE", t.TempDir())
		for _, e := range entrants {
			again, err := Reopen(e.Name, e.Version, e.Origin())
			bottest.Check(t, err)
			if got := bottest.Output(t, prepare(t, again)); got != "new" || !again.HandedIn() || len(e.Record.Warnings) != 1 {
				t.Errorf("%s of %s prints %q, from %s", e.Name, class, got, e.Origin())
			}
		}
		if got := namesOf(entrants); !slices.Equal(got, []string{"ana", "ben"}) {
			t.Errorf("%s has %q", class, got)
		}
	}
}

func TestStudentsAreNamedApart(t *testing.T) {
	long := strings.Repeat("é", 70)
	class := tree{}
	for _, name := range []string{
		"ana.js", "ana.py", "ana-2.py", "mine.py", "random.py", "refer\u200bence.py", long + "1.py", long + "2.py", "x=y.py", "\x1b.py",
	} {
		class["c/"+name] = ""
	}
	class.Enter(t)
	var got []string
	for _, e := range entries(t, "c", "mine=guide") {
		got = append(got, strings.Replace(e.Name, long[:80], "long", 1))
		if len(e.Record.Warnings) > 0 {
			got[len(got)-1] += "!"
		}
	}
	want := []string{"mine", "unnamed!", "ana-2", "ana", "ana-3!", "mine-2!", "random-2!", "reference-2!", "x-y"}
	if longs := got[len(want):]; !slices.Equal(got[:len(want)], want) || len(longs) != 2 || longs[0] == longs[1] || len(longs[0]) != len("long-1234!") {
		t.Errorf("got %q, want %q and two long ones", got, want)
	}
}

func FuzzFitName(f *testing.F) {
	for _, name := range []string{"Ana Ruiz", "", " \t", "\xff", "stand", "st\u0430nd", "a\u200b", "a@b", strings.Repeat("骰 ", 50), "\u0301\u200d", "a\x00\u0301"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, given string) {
		withID := func(id string) student.Entrant {
			return student.Entrant{Name: given, Students: []student.Student{{IDs: []student.ID{{Kind: student.Plain, Value: id}}}}}
		}
		var entrants []draft
		for _, named := range NameApart([]student.Entrant{{Name: given}, {Name: given + " "}, withID("7"), withID("7"), withID(given)}, nil) {
			bottest.Check(t, CheckName(named.Name, ""))
			entrants = append(entrants, draft{Manifest: manifest.Manifest{Name: named.Name}})
		}
		bottest.Check(t, refuseClashes(entrants))
	})
}

func TestWhatCannotPlayIsStillAnEntrant(t *testing.T) {
	tree{
		"secret.py": "", "c/ana.py": "", "c/big/bot.py": "", "c/big/weights": "", "c/cut.zip": "PK\x03\x04", "c/essay.pdf": "",
		"c/link.py": "->../secret.py", "c/rival/bot.py": "->../ana.py", "c/x_1_2_bot.py": "->ana.py",
		"c/y.tgz": tree{"bot.py": "", "\xe9": "", "é": ""}.TarGz(),
	}.Enter(t)
	bottest.Check(t, os.Truncate("c/big/weights", snapshot.MaxBytes+1))
	causes := map[string]string{
		"big": "256 MiB", "cut": "damaged", "essay": "a PDF", "link": "never followed", "rival": "leads outside", "x_1_2_bot": "never followed", "y": "their names",
	}
	entrants := entries(t, "c")
	for _, e := range entrants[1:] {
		bottest.WantError[*lang.Failure](t, prepareError(t, e), causes[e.Name])
	}
	if len(entrants) != len(causes)+1 || entrants[0].Problem() != "" {
		t.Errorf("got %+v", entrants)
	}
	named, err := Finder{NoLinks: true}.ResolveAll([]string{"c/ana.py", "c/link.py"}, nil)
	bottest.Check(t, err)
	bottest.WantError[*lang.Failure](t, prepareError(t, named[1]), "never followed")
}

func TestBadClasses(t *testing.T) {
	tree{"empty/.keep": "", "notes/README.md": "", "a.py": "", "cut.zip": "PK\x03\x04", "c/a.py": ""}.Enter(t)
	for classes, want := range map[string]string{
		"gone": "no such file", "empty": "no submission", "notes": "only README.md", "a.py": "takes a folder", "cut.zip": "damaged", "c ./c/": "twice", "": "empty",
	} {
		_, err := Finder{}.ResolveAll(nil, strings.Split(classes, " "))
		bottest.WantError[*usage.Error](t, err, want)
	}
	_, err := Finder{SameNames: true}.ResolveAll(slices.Repeat([]string{"guide"}, maxBots), []string{"c"})
	bottest.WantError[*usage.Error](t, err, "1,001 bots")
}

func TestAClassThatIsNamedAsOneBot(t *testing.T) {
	tree{"c/ana_1_11_bot.py": "", "c/ben_2_12_main.go": "package main"}.Enter(t)
	bottest.WantError[*lang.Failure](t, prepareError(t, resolve(t, "c")), "several people's bots", "--entries")
}

func TestOnlyWhatIsHandedInIsAnEntry(t *testing.T) {
	tree{"a.py": "", "c/ana.py": ""}.Enter(t)
	for _, c := range []struct {
		bot  manifest.Manifest
		want bool
	}{
		{resolve(t, "a.py"), false},
		{resolve(t, "a.py").AsEntry(), true},
		{resolve(t, "guide").AsEntry(), false},
		{entries(t, "c")[0], true},
		{upload(t, "bot.py", ""), true},
	} {
		again, err := Reopen(c.bot.Name, c.bot.Version, c.bot.Origin())
		bottest.Check(t, err)
		if c.bot.IsEntry() != c.want || again.IsEntry() != c.want {
			t.Errorf("%s: IsEntry is not %v", c.bot.Origin(), c.want)
		}
	}
}

func TestAStoredBotRunsAsItWasStored(t *testing.T) {
	// Today's table would refuse the first folder, and choose bot.py in the second.
	for _, other := range []string{"odds.py", "bot.py"} {
		tree{"c/ana/player.py": "print('player')", "c/ana/" + other: ""}.Enter(t)
		files := []snapshot.File{{Name: "player.py", Size: 15, Path: "c/ana/player.py"}, {Name: other, Path: "c/ana/" + other}}
		bottest.Check(t, snapshot.Hash(files))
		version := manifest.Record{}.Version(files)
		source, _ := filepath.Abs("c/ana")
		origin := fmt.Sprintf(`{"kind":"python","entry":"player.py","source":%q,"snapshot":"bot-gone","items":["ana"]}`, source)

		reopened, err := Reopen("ana", version, origin)
		bottest.Check(t, err)
		packed, err := reopened.Pack()
		bottest.Check(t, err)
		unpacked, err := manifest.Unpack("ana", version, origin, packed)
		bottest.Check(t, err)
		for _, bot := range []manifest.Manifest{reopened, unpacked} {
			if got := bottest.Output(t, prepare(t, bot)); got != "player" || !bot.IsEntry() {
				t.Errorf("beside %s it prints %q, from %s", other, got, bot.Origin())
			}
		}
	}
}

func TestFoldersTooDeepAreRefused(t *testing.T) {
	tree{"c/ana/bot.py": "", "c/ana/" + strings.Repeat("a/", snapshot.MaxDepth+1) + "x": ""}.Enter(t)
	_, err := Resolve("c/ana")
	bottest.WantError[*usage.Error](t, err, "100 folders deep")
	bottest.WantError[*lang.Failure](t, prepareError(t, entries(t, "c")[0]), "100 folders deep")
}

func TestUpload(t *testing.T) {
	files := tree{"bot.py": "import odds", "odds.py": "print('hello')"}
	files.Under("b").Enter(t)
	tree{"c/zoë.py": files["odds.py"]}.Write(t)
	for want, e := range map[string]manifest.Manifest{
		resolve(t, "b").Version:         upload(t, `C:\Users\ana\hw (1).zip`, files.Under("hw").Zip()),
		resolve(t, "c").Version:         upload(t, "old.tgz", tree{"zo\xeb.py": files["odds.py"]}.TarGz()),
		resolve(t, "b/odds.py").Version: upload(t, "../../odds.py.txt", files["odds.py"]),
	} {
		packed, err := e.Pack()
		bottest.Check(t, err)
		t.Setenv("DICEARENA_CACHE", t.TempDir())
		again, err := manifest.Unpack("renamed", e.Version, e.Origin(), packed)
		bottest.Check(t, err)
		if got := bottest.Output(t, prepare(t, again)); got != "hello" || e.Version != want || !again.HandedIn() {
			t.Errorf("%s prints %q", e.Origin(), got)
		}
	}
	for filename, want := range map[string]string{"hw.ipynb": "a notebook", "": "not a bot", "..": "not a bot", "a.zip": "damaged"} {
		if got := upload(t, filename, "{}").Problem(); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", filename, got, want)
		}
	}
}

func TestExportKeepsTheVersion(t *testing.T) {
	tree{
		"a.py": "", "c/ana/bot-1.py": "new", "c/ana/bot.py": "old", "c/ana/data/w": "",
		"m/go.mod": "module m", "m/odds/odds.go": "package odds", "m/bots/x/main.go": "package main\nimport \"m/odds\"",
	}.Enter(t)
	for _, e := range []manifest.Manifest{resolve(t, "a.py:deep"), entries(t, "c")[0], resolve(t, "m/bots/x"), resolve(t, "m/bots/x/main.go")} {
		arg, err := e.Export(filepath.Join(t.TempDir(), "out"))
		bottest.Check(t, err)
		if got := resolve(t, arg); got.Version != e.Version {
			t.Errorf("%s is exported as %s", e.Origin(), got.Origin())
		}
	}
}

func TestACopyDrawsOnNoModuleAroundTheCache(t *testing.T) {
	tree{"go.mod": "module m", "secret/a.go": "package secret"}.Enter(t)
	t.Setenv("DICEARENA_CACHE", "cache")
	if e := upload(t, "main.go", "package main\nimport \"m/secret\""); len(e.Snapshot.Files) != 1 || e.Record.Package != "" {
		t.Errorf("the upload has %v, from %s", e.Snapshot.Files, e.Origin())
	}
}

func TestNamesakesGetTheirIDs(t *testing.T) {
	tree{"c/bo_8_2_a.py": "", "c/bo_LATE_7_1_a.py": ""}.Enter(t)
	bots := entries(t, "c")
	late := bots[1].Contents()
	if got := namesOf(bots); !slices.Equal(got, []string{"bo-8", "bo-7"}) || !late.Late || *late.Students[0].ID != "7" {
		t.Errorf("got %q, and %+v", got, late)
	}
}

func TestAListNamesTheFileToStart(t *testing.T) {
	files := tree{"one.py": "print('one')", "two.py": "print('two')", "bot.py": "print('bot')"}
	files.Under("c/a").Enter(t)
	tree{
		"c/a.zip":    files.Under("hw").Zip(),
		"c/list.csv": "path,name,main\na,one,one.py\na,two,two.py\na.zip,one,one.py\na,bot,bot.py\na,none,none.py\n",
	}.Write(t)
	bots := entries(t, "c/list.csv")
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	for _, e := range bots[:4] {
		again, err := Reopen(e.Name, e.Version, e.Origin())
		bottest.Check(t, err)
		exported, err := again.Export(filepath.Join(t.TempDir(), "out"))
		bottest.Check(t, err)
		if got := bottest.Output(t, prepare(t, resolve(t, exported))); got != e.By.Name {
			t.Errorf("%s prints %q", e.Name, got)
		}
	}
	if bots[0].Version == bots[1].Version || bots[0].Version != bots[2].Version || bots[3].Version != resolve(t, "c/a").Version {
		t.Errorf("the versions do not follow from what plays: %+v", bots)
	}
	bottest.WantError[*lang.Failure](t, prepareError(t, bots[4]), `no "none.py"`)
}

func TestAStrayFileMakesEachChildOfADownloadAnEntrant(t *testing.T) {
	tree{
		"c/ruizana_1041_501_bot.py": "", "c/ruizana_1041_502_odds.py": "", "c/chenbo_1042_503_bot.py": "", "c/solution.py": "",
	}.Enter(t)
	var notices []string
	finder := Finder{Notice: func(notice string) { notices = append(notices, notice) }}
	entrants, err := finder.ResolveAll(nil, []string{"c"})
	if err != nil || len(entrants) != 4 {
		t.Fatalf("there are %d entrants, and the error %v; want one for each file", len(entrants), err)
	}
	if said := strings.Join(notices, "\n"); !strings.Contains(said, "warning: c: it would be a download from Canvas, but for solution.py") {
		t.Errorf("the notices are %s", said)
	}
	// A part of a student's work must not be marked as theirs.
	ana := student.Alone(student.Student{Name: "Ana Ruiz", IDs: []student.ID{{Kind: student.Canvas, Value: "1041"}}})
	for _, e := range entrants {
		if student.Match([]student.Entrant{ana}, []student.Entrant{e.By}).Known[0] != student.Nobody {
			t.Errorf("%s is taken for Ana Ruiz's", e.Name)
		}
	}
}

func TestADownloadIsNotOneStudentsWork(t *testing.T) {
	canvas := tree{"ruizana_1041_501_bot.py": "input()", "chenbo_1042_503_bot.py": ""}
	tree{"week/submissions.zip": canvas.Zip(), "week/grades.csv": "", "mixed/submissions.zip": canvas.Zip(), "mixed/cy.py": ""}.Enter(t)
	_, err := Finder{}.ResolveAll(nil, []string{"week"})
	bottest.WantError[*usage.Error](t, err, "holds submissions.zip", "give --entries its own path")
	if got := entries(t, "mixed"); got[0].Problem() != "" || !strings.Contains(got[1].Problem(), "several students") {
		t.Errorf("the problems are %q and %q", got[0].Problem(), got[1].Problem())
	}
}
