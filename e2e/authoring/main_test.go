package authoring

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
)

func TestMain(m *testing.M) {
	// All start at once, or the longest might begin when the rest have ended. A flag still overrides this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	clitest.Main(m)
}

func newUser(t *testing.T, needs ...string) *clitest.User {
	t.Helper()
	need(t, needs...)
	u := clitest.NewUser(t)
	u.Cache = clitest.SharedCache()
	return u
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

// run runs any program to a good end, and returns its standard output.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.Env = append(append(cmd.Environ(), "DICEARENA_DB=", "DICEARENA_CACHE="+clitest.SharedCache()), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// A tournament is what these tests read of the output of run.
type tournament struct {
	Decisions int64
	Standings []struct {
		Bot, Version            string
		Matches, Wins, Forfeits int64
	}
	Tables []struct {
		Wins          []int64
		FirstSeatWins []int64 `json:"first_seat_wins"`
	}
	Disqualified []struct{ Bot, Reason, Detail string }
}

func play(u *clitest.User, args ...string) (result tournament) {
	u.Run(append([]string{"run", "--format", "json", "--seed", "7", "--move-time", "1m", "--start-time", "1m"}, args...)...).
		Expect(0).Decode(&result)
	return result
}
