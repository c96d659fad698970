package contests

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/dev/clitest"
)

// byRound reads more than the position, so its mark is an estimate.
const byRound = `import dicearena
dicearena.serve(lambda view: [face for face in view.dice if view.dice.count(face) > 1 or view.round == 2])
`

func TestAReportStandsOnAppeal(t *testing.T) {
	t.Parallel()
	user := clitest.NewUser(t)
	user.Write("download/chenbo_LATE_1042_88214_bot.py", byRound)
	user.Write("export.csv", "Student,ID,SIS User ID,SIS Login ID,Section,Dice (5501)\n"+
		"    Points Possible,,,,,10.00\n\"Ruiz, Ana\",1041,S41,aruiz,A,\n\"Chen, Bo\",1042,S42,bchen,A,\n")
	user.Run("contest", "new", "spring", "--matches", "20", "--precision", "10", "--pass-points", "50", "--move-time", "1m", "--start-time", "1m").Expect(0)
	user.Run("contest", "add", "spring", "--entries", "download").Expect(0)
	user.Run("contest", "report", "spring", "marks", "--gradebook", "export.csv", "--column", "Essay").Expect(2, "Essay")
	closed := state(user, "close", "spring")
	user.Run("contest", "report", "spring", "marks", "--gradebook", "export.csv").Expect(0, "Ruiz, Ana (1041, line 3) matches no entry")

	given := *closed.Entrants[0].Mark
	_, imported, _ := strings.Cut(read(t, user.Dir, "marks/gradebook.csv"), "\n")
	equal(t, "the gradebook", imported, "\"Ruiz, Ana\",1041,S41,aruiz,A,\n\"Chen, Bo\",1042,S42,bchen,A,"+mark.Format(given/10)+"\n")

	page := read(t, user.Dir, "marks/feedback/chenbo.html")
	for _, want := range []string{"<bdi>bot.py</bdi>", "as late", "so there it is " + mark.Format(given/10)} {
		if !strings.Contains(page, want) {
			t.Errorf("the feedback lacks %q", want)
		}
	}
	equal(t, "long hashes", regexp.MustCompile(`[0-9a-f]{32}`).FindString(page), "")
	command := html.UnescapeString(regexp.MustCompile(`id="repeat">([^<]*)`).FindStringSubmatch(page)[1])
	repeated := user.Shell("cd marks/entries/chenbo; " + command)
	if want := "has " + mark.Format(given) + " of 100"; !strings.Contains(repeated, want) {
		t.Errorf("%s does not say %q:\n%s", command, want, repeated)
	}
}
