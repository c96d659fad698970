//go:build linux

// Package faults tests the real program against real misbehaving bots and interruptions.
package faults

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for bots that sleep or hang. A flag still overrides this.
	if err := flag.Set("test.parallel", "10"); err != nil {
		panic(err)
	}
	clitest.Main(m)
}

// tournament is the JSON of run, show and resume, less what differs between equal runs.
type tournament struct {
	Status       string
	Matches      int
	Standings    []standing
	Tables       []table
	Faults       []fault
	Disqualified []fault
}

type standing struct {
	Bot                     string
	Elo                     float64
	Matches, Wins, Forfeits int
}

type table struct {
	Bots          []string
	Matches       int
	Wins          []int
	FirstSeatWins []int `json:"first_seat_wins"`
}

type fault struct {
	Bot, Reason, Detail string
	Count, Match        int
}

// suspect is the name of the bot under test. Dice follow from names, so that all bots under
// this name meet the same positions.
const suspect = "suspect"

// A bot writes itself into a user's folder and returns the argument that enters it.
type bot func(*testing.T, *clitest.User) string

func goBot(habit string) bot {
	return func(t *testing.T, _ *clitest.User) string {
		return suspect + "=" + clitest.Build(t, "./testdata/unruly") + ":habit=" + habit
	}
}

// ownGoBot is goBot with a copy of the program in the user's folder.
func ownGoBot(habit string) bot {
	return func(t *testing.T, u *clitest.User) string {
		u.Write(suspect, read(t, clitest.Build(t, "./testdata/unruly")))
		return suspect + "=" + filepath.Join(u.Dir, suspect) + ":habit=" + habit
	}
}

func pythonBot(habit string) bot {
	return func(t *testing.T, u *clitest.User) string {
		need(t, "python3")
		u.Write(suspect+".py", read(t, "testdata/unruly.py")+fmt.Sprintf("play(%q)\n", habit))
		return filepath.Join(u.Dir, suspect+".py")
	}
}

// nodeBot runs a statement on the rare position.
func nodeBot(statement string) bot {
	return func(t *testing.T, u *clitest.User) string {
		need(t, "node")
		return fileBot("bot.js", `require("readline").createInterface({input: process.stdin}).on("line", (line) => {
  const {dice, rolls_left} = JSON.parse(line);
  if (dice[0] === 6 && rolls_left === 2) { `+statement+` }
  console.log(JSON.stringify(dice.filter((face) => dice.indexOf(face) !== dice.lastIndexOf(face))));
});`)(t, u)
	}
}

func fileBot(name, content string) bot {
	return func(_ *testing.T, u *clitest.User) string {
		u.Write(suspect+"/"+name, content)
		return "./" + suspect
	}
}

// newUser gives a user who shares the package's cache, and has a database with no tournament.
// To fill a cache and to make the tables cost about as much as a short tournament does.
func newUser(t *testing.T) *clitest.User {
	t.Helper()
	emptyDatabase.once.Do(func() {
		first := clitest.NewUser(t)
		first.Run("contest", "new", "unused").Expect(0)
		emptyDatabase.content = read(t, filepath.Join(first.Dir, "dicearena.db"))
	})
	u := clitest.NewUser(t)
	u.Cache = clitest.SharedCache()
	u.Write("dicearena.db", emptyDatabase.content)
	return u
}

var emptyDatabase struct {
	once    sync.Once
	content string
}

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runArgs enters a bot with stand and reference. Later flags override earlier ones.
// With this seed the bot meets the rare position: five sixes in one roll.
func runArgs(entry string, flags ...string) []string {
	return clitest.Override([]string{"run", entry, "stand", "--seed", "faults5", "--matches", "100", "--workers", "1", "--format", "json"}, flags...)
}

func decode(r clitest.Result) (result tournament) {
	r.Decode(&result)
	return result
}

func play(t *testing.T, b bot, flags ...string) tournament {
	t.Helper()
	u := newUser(t)
	return decode(u.Run(runArgs(b(t, u), flags...)...).Expect(0))
}

var baselines sync.Map

// baseline plays a tournament once for all the tests that compare theirs with it.
func baseline(t *testing.T, habit string, flags ...string) tournament {
	t.Helper()
	type entry struct {
		once   sync.Once
		result tournament
	}
	stored, _ := baselines.LoadOrStore(fmt.Sprint(habit, flags), new(entry))
	e := stored.(*entry)
	e.once.Do(func() { e.result = play(t, goBot(habit), flags...) })
	if e.result.Status != "finished" {
		t.Fatalf("the tournament to compare with is %+v", e.result)
	}
	return e.result
}

// blameless is the result of a suspect with no bad habit.
func blameless(t *testing.T, flags ...string) tournament {
	t.Helper()
	return baseline(t, "never", flags...)
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000q", part, text)
		}
	}
}

// otherTables returns the tables at which the suspect does not sit.
func (r tournament) otherTables() []table {
	return slices.DeleteFunc(slices.Clone(r.Tables), func(t table) bool { return slices.Contains(t.Bots, suspect) })
}
