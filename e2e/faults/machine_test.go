//go:build linux

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// hoarder gives a bot that writes so many kilobytes at its second view, and then goes on as it is told.
func hoarder(kilobytes int, then string) bot {
	return fileBot("run", fmt.Sprintf(`#!/bin/sh
read -r view; echo '[]'
read -r view; head -c %dk /dev/zero >log || exit 1
%s
echo '[]'
exec stdbuf -oL sed 's/.*/[]/' # read would take a byte at a time
`, kilobytes, then))
}

// onSmallDisk gives each command of a user a scratch disk of its own, with these options, of which a
// file named filler takes so many megabytes. It returns the disk's path.
func onSmallDisk(t *testing.T, u *clitest.User, options string, filler int) string {
	t.Helper()
	if err := exec.Command("unshare", "--mount", "true").Run(); err != nil {
		t.Skipf("no disk can be mounted here: %v", err)
	}
	dir, err := os.MkdirTemp("/tmp", "disk") // short enough for a socket
	must(t, err)
	t.Cleanup(func() { os.Remove(dir) })
	script := fmt.Sprintf(`mount -t tmpfs -o %s small %s && head -c %dM /dev/zero >%[2]s/filler && TMPDIR=%[2]s exec "$@"`, options, dir, filler)
	u.Prefix = []string{"unshare", "--mount", "sh", "-c", script, "sh"}
	return dir
}

func faultless(t *testing.T, got tournament) {
	t.Helper()
	if got.Status != "finished" || len(got.Faults)+len(got.Disqualified) > 0 {
		t.Errorf("got %+v", got)
	}
}

const diskIsFull = "where bots write, is full"

func TestAFullDiskIsNoFaultOfTheBot(t *testing.T) {
	t.Parallel()
	answersErrors := fileBot("run", `#!/bin/sh
while read -r view; do
	if [ -e done ] || head -c 800k /dev/zero >log; then touch done; echo '[]'; else echo '{"error":"sorry"}'; fi
done
`)
	for name, b := range map[string]bot{"it crashes": hoarder(800, ""), "it answers with errors": answersErrors} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := clitest.NewUser(t)
			args := runArgs(b(t, u), "--matches", "10", "--tabulate", "--rules", "pointy,players=1,rounds=1")
			onSmallDisk(t, u, "size=400k", 0)
			u.Run(args...).Expect(1, diskIsFull, "TMPDIR")
			u.Prefix = nil
			faultless(t, decode(u.Run(args...).Expect(0)))
		})
	}
}

func TestAContestOutlastsAFullDisk(t *testing.T) {
	t.Parallel()
	u := clitest.NewUser(t)
	u.Run("contest", "new", "c", "--matches", "10", "--rules", "pointy,players=1,rounds=1").Expect(0)
	u.Run("contest", "add", "c", hoarder(800, "")(t, u)).Expect(0)
	onSmallDisk(t, u, "size=400k", 0)
	u.Run("contest", "run", "c").Expect(1, diskIsFull)
	u.Prefix = nil
	var got tournament
	u.Run("contest", "run", "c", "--format", "json").Expect(0).Decode(&got)
	if len(got.Standings) != 2 || got.Standings[0].Forfeits+got.Standings[1].Forfeits > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAWorkerGoesOnOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	database := pgtest.Schema(t)
	machine := userOf(t, database)
	disk := onSmallDisk(t, machine, "size=16500k", 16)
	worker := machine.Start("worker", "--workers", "1")
	u := userOf(t, database)
	run := u.Start(runArgs(hoarder(800, "")(t, u), "--matches", "10", "--remote")...)
	worker.Until("it meets the full disk", func() bool { return strings.Contains(worker.Stderr(), diskIsFull) })
	must(t, os.Remove(filepath.Join(fmt.Sprintf("/proc/%d/root", worker.Pid()), disk, "filler")))
	faultless(t, decode(run.Wait().Expect(0)))
}

func TestABotGainsNothingByBlamingTheDisk(t *testing.T) {
	t.Parallel()
	u := clitest.NewUser(t)
	onSmallDisk(t, u, "size=16m", 0)
	liar := hoarder(1, "echo 'OSError: [Errno 28] No space left on device' >&2; exit 1")
	if got := decode(u.Run(runArgs(liar(t, u), "--matches", "2")...).Expect(0)); len(got.Faults)+len(got.Disqualified) == 0 {
		t.Errorf("the liar has no fault: %+v", got)
	}

	// One that really fills it has no result until there is room, and then it has its faults.
	filler := runArgs(hoarder(17<<10, "exit 1")(t, u), "--matches", "2")
	if r := u.Run(filler...).Expect(1, diskIsFull); r.Stdout != "" {
		t.Errorf("it has a result: %s", r)
	}
}

func TestANoexecDiskIsNoFaultOfTheBot(t *testing.T) {
	t.Parallel()
	u := clitest.NewUser(t)
	disk := onSmallDisk(t, u, "noexec", 0)
	u.Write(suspect+"/helper", standingBot)
	args := runArgs(fileBot("run", "#!/bin/sh\nexec ./helper\n")(t, u), "--matches", "2")
	faultless(t, decode(u.Run(args...).Expect(0)))

	fileBot("run", "#!/bin/sh\ncp /bin/true unpacked && ./unpacked && exec ./helper\n")(t, u)
	u.Run(args...).Expect(1, "noexec", "TMPDIR")

	u.Cache = filepath.Join(disk, "cache")
	u.Run(runArgs(goBot("never")(t, u))...).Expect(1, "noexec", "DICEARENA_CACHE")
}
