package manual

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

const export = `Student,ID,SIS User ID,SIS Login ID,Section,Dice (5501)
    Points Possible,,,,,20.00
"Ruiz, Ana",1041,S41,aruiz,A,
"Chen, Bo",1042,S42,bchen,A,
Cy <b>,1043,S43,cy,A,
"Okafor, Dee",1044,S44,dokafor,A,
"Novak, Eli",1045,S45,enovak,A,
`

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// holding is a bot that holds the faces for which a condition is true. It knows its answers by heart,
// and gives all that are due in one write, which is quick.
func holding(condition string) string {
	return fmt.Sprintf(`import functools, json, re, sys
@functools.cache
def answer(text):
    dice = json.loads(text)
    return json.dumps([face for face in dice if %s]) + "\n"
rest = b""
while more := sys.stdin.buffer.read1(1 << 16):
    lines, _, rest = (rest + more).rpartition(b"\n")
    hands = re.findall(rb'"dice":(\[[^]]*]).*', lines)
    sys.stdout.write("".join(map(answer, hands)))
    sys.stdout.flush()
`, condition)
}

// download is a class's work from Canvas, of which only Ana's plays.
func download(t *testing.T) string {
	var content strings.Builder
	archive := zip.NewWriter(&content)
	must(t, archive.AddFS(fstest.MapFS{
		"ruizana_1041_88213_bot.py": {Data: []byte(holding("dice.count(face) > 1"))},
		"chenbo_1042_88214_bot.py":  {Data: []byte("def (:\n")},
		"bcy_1043_88215_bot.py":     {Data: []byte("raise SystemExit('<script>only for Cy')\n")},
	}))
	must(t, archive.Close())
	return content.String()
}

// columns reads a CSV file by its headings.
func (r *reader) columns(path string) map[string][]string {
	r.t.Helper()
	content := strings.TrimPrefix(read(r.t, r.Dir, path), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	must(r.t, err)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, heading := range rows[0] {
			columns[heading] = append(columns[heading], row[i])
		}
	}
	return columns
}

func (r *reader) contest() (s contest.State) {
	r.t.Helper()
	r.Run("contest", "show", "spring", "--format", "json").Expect(0).Decode(&s)
	return s
}

func TestTeachersGuide(t *testing.T) {
	t.Parallel()
	r := newReader(t, "python3")
	r.Write("export.csv", export)
	r.Write("submissions.zip", download(t))
	r.Write("late/bot.py", holding("dice.count(face) >= 2"))
	r.open("docs/teacher.md", "cd1259a", "86de9ff") // the version of Ana's bot
	printed := r.followUpTo("Appeals and late work")

	closed := r.contest()
	equal(t, "the commitment was printed", strings.Contains(printed, closed.Commitment), true)
	equal(t, "links", strings.Count(read(t, r.Dir, "links.csv"), "https://dice.example.edu/contests/spring/entry/"), 5)
	equal(t, "the download's marks", r.columns("import.csv")["Dice (5501)"], []string{"7.97", "", "", "", ""})
	equal(t, "the contest's marks", r.columns("marks/gradebook.csv")["Dice (5501)"], []string{"7.97", "7.97", "", "", ""})
	r.checkReport()

	r.sh(r.take("Appeals and late work").code, 0)
	var repeated results.Tournament
	r.Run("show", "1", "--db", "marks/dicearena.db", "--format", "json").Expect(0).Decode(&repeated)
	equal(t, "the final again", unranked(repeated.Standings), unranked(closed.Standings))

	reopen := r.take("Appeals and late work").code
	equal(t, "blocks that are not followed", len(r.blocks), 0)
	r.open("docs/reference/contests.md")
	r.followAll()
	r.sh(reopen, 0)
	equal(t, "closed", r.contest().Closed, false)
}

func (r *reader) checkReport() {
	t := r.t
	grades := r.columns("marks/grades.csv")
	equal(t, "bots", grades["bot"], []string{"Chen-Li, Bo", "Cy <b>", "Okafor, Dee", "Ruiz, Ana"})
	equal(t, "statuses", grades["status"], []string{"rated", "disqualified", "missing", "rated"})
	equal(t, "the same answers", grades["same_as"], []string{"Ruiz, Ana", "", "", "Chen-Li, Bo"})
	equal(t, "entries", grades["entries"], []string{"2", "1", "0", "1"})
	exact := grades["exact_elo"]
	if exact[0] == "" || exact[0] != exact[3] || grades["share"][0] == "" {
		t.Errorf("exact strengths %q, shares %q", exact, grades["share"])
	}

	ana := read(t, r.Dir, "marks/feedback/Ruiz_ Ana.html")
	equal(t, "Ana's page has her mistakes", strings.Contains(ana, "Costliest mistakes"), true)
	equal(t, "Ana's page has Cy's output", strings.Contains(ana, "only for Cy"), false)
	equal(t, "Ana's page has the teacher's folder", strings.Contains(ana, r.Dir), false)
	cy := read(t, r.Dir, "marks/feedback/Cy _b_.html")
	equal(t, "Cy's output is text", strings.Contains(cy, "&lt;script&gt;only for Cy"), true)
	equal(t, "Cy's name is markup", strings.Contains(cy, "Cy <b>"), false)
}

// unranked gives standings without the ranks, in which a tournament counts reference and a contest does not.
func unranked(standings []results.Standing) []results.Standing {
	for i := range standings {
		standings[i].Rank = 0
	}
	return standings
}

var rowOfMarks = regexp.MustCompile("(?m)^\\| `([a-z,-]+)` \\| ([\\d.]+) \\| ([\\d.]+) \\|")

func TestTheMarksOfShortCuts(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.Write("shortcut.go", read(t, "testdata/shortcut.go"))
	rows := rowOfMarks.FindAllStringSubmatch(read(t, root, "docs/teacher.md"), -1)
	if len(rows) == 0 {
		t.Fatal("the guide has no table of marks")
	}
	for _, row := range rows {
		rules := row[1]
		var marked struct{ Bots []struct{ Mark float64 } }
		r.Run("mark", "copied=shortcut.go", "pairs=shortcut.go:pairs", "--rules", rules,
			"--no-solver=false", "--move-time", "1m", "--format", "json").Expect(0).Decode(&marked)
		var marks []string
		for _, bot := range marked.Bots {
			marks = append(marks, fmt.Sprintf("%.1f", bot.Mark))
		}
		equal(t, rules, marks, row[2:])
	}
}
