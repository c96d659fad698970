package sandbox

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAShellScriptWorks(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my bot é")
	must(t, os.Mkdir(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "data"), []byte("b\na\n"), 0o600))
	writeProgram(t, filepath.Join(dir, "run"), `#!/usr/bin/env bash
set -e
cd "$(dirname "$0")"
test -r data
mkdir "$HOME/sub"
sort data | tr -d '\n' >"$TMPDIR/sub/sorted" 2>/dev/null
cat <(cat "$TMPDIR/sub/sorted") >/dev/stderr
cat <<<"$1"
rm -r "$HOME/sub"
`, 0o700)
	onEachSystem(t, func(t *testing.T, caps capabilities) {
		r := begin(t, caps, Spec{Path: filepath.Join(dir, "run"), Args: []string{"run", "c"}, Dir: dir, Read: []string{dir, "/missing"}})
		if got := r.rest(); got != "abc" || r.Exit() != "exit status 0" {
			t.Errorf("got %q and %s", got, r.Exit())
		}
	})
}

func TestInterpretersWork(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ flag, locate, script string }{
		"python3": {"-c", `import sys; print(sys.executable); print(sys.prefix); print(sys.base_prefix)`, `
import json, random, subprocess, sys, tempfile, threading
with tempfile.TemporaryFile() as f:
    f.write(random.randbytes(8))
thread = threading.Thread(target=lambda: subprocess.run(["echo", json.dumps([5])], check=True))
thread.start()
thread.join()`},
		"node": {"-e", `console.log(process.execPath + "\n" + require("path").resolve(process.execPath, "../../lib"))`, `
require("crypto").randomBytes(8);
require("fs").promises.writeFile(require("os").tmpdir() + "/x", "[5]")
  .then(() => console.log(require("child_process").execSync("cat $TMPDIR/x").toString()));`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output, err := exec.Command(name, c.flag, c.locate).Output()
			if err != nil {
				t.Skipf("no %s: %v", name, err)
			}
			paths := strings.Split(strings.TrimSpace(string(output)), "\n")
			onEachSystem(t, func(t *testing.T, caps capabilities) {
				spec := Spec{Path: paths[0], Args: []string{paths[0], c.flag, c.script}, Read: paths[1:], Memory: 1 << 30}
				if got := begin(t, caps, spec).rest(); got != "[5]" {
					t.Errorf("got %q", got)
				}
			})
		})
	}
}

func TestListensInScratchDespiteALongTempDir(t *testing.T) {
	caps := fullCapabilities(t)
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 150))
	must(t, os.Mkdir(long, 0o700))
	t.Setenv("TMPDIR", long)
	spec := testProgram(t, "listen")
	spec.ScratchEnv = []string{"SOCKET_DIR"}
	r := begin(t, caps, spec)
	address := r.line()
	if filepath.Dir(address) != r.Scratch() {
		t.Fatalf("listens at %q, not in %s", address, r.Scratch())
	}
	conn, err := net.Dial("unix", address)
	must(t, err)
	defer conn.Close()
	if got, _ := io.ReadAll(conn); string(got) != "accepted" {
		t.Errorf("got %q", got)
	}
}

func TestUsesAnInheritedSocket(t *testing.T) {
	t.Parallel()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	ours := os.NewFile(uintptr(pair[0]), "ours")
	theirs := os.NewFile(uintptr(pair[1]), "theirs")
	defer ours.Close()
	spec := testProgram(t, "use an inherited socket")
	spec.Files = []*os.File{theirs}
	r := begin(t, fullCapabilities(t), spec)
	theirs.Close()
	if got, _ := io.ReadAll(ours); string(got) != "inherited" {
		t.Errorf("got %q; it printed %q", got, r.rest())
	}
}

func TestInheritsNothing(t *testing.T) {
	t.Setenv("DICEARENA_DB", "secret")
	leak, err := unix.FcntlInt(2, unix.F_DUPFD, 100) // open across exec, as a shell may leave one
	must(t, err)
	defer unix.Close(leak)
	for _, caps := range []capabilities{{}, fullCapabilities(t)} {
		if got := begin(t, caps, testProgram(t, "list descriptors")).line(); got != "0 1 2" {
			t.Errorf("descriptors: %s", got)
		}
		r := begin(t, caps, Spec{Path: "/usr/bin/env", Env: []string{"GIVEN=a=b", "LANG=C"}})
		got := strings.Split(r.rest(), "\n")
		want := []string{"GIVEN=a=b", "LANG=C", "PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + r.Scratch(), "TMPDIR=" + r.Scratch()}
		want = append(want, "USER=bot", "LOGNAME=bot")
		for _, name := range threadVariables {
			want = append(want, name+"=1")
		}
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("environment:\n got %q\nwant %q", got, want)
		}
	}
}

func TestCannotReachAnotherBot(t *testing.T) {
	t.Parallel()
	onEachSystem(t, func(t *testing.T, caps capabilities) {
		other := begin(t, caps, shell(`echo secret >note; echo ready; sleep 600`))
		other.line()
		script := fmt.Sprintf(`exec 2>/dev/null; cat %s/note || echo unread; kill -CONT %d || echo unsignalled`, other.Scratch(), other.pid)
		if got := begin(t, caps, shell(script)).rest(); got != "unread\nunsignalled" {
			t.Errorf("got %q", got)
		}
	})
}

func TestCapabilitiesAreDropped(t *testing.T) {
	t.Parallel()
	onEachSystem(t, func(t *testing.T, caps capabilities) {
		var want uint64
		if caps.counting == byOwnUser {
			want = 1 << unix.CAP_DAC_OVERRIDE
		}
		got, err := strconv.ParseUint(begin(t, caps, testProgram(t, "print capabilities")).line(), 10, 64)
		if err != nil || got != want {
			t.Errorf("has %#x, %v", got, err)
		}
	})
}

func skipUnderRaceDetector(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector alone needs more memory than this test allows")
	}
}

func TestMemoryIsLimited(t *testing.T) {
	skipUnderRaceDetector(t)
	t.Parallel()
	for _, caps := range []capabilities{{}, fullCapabilities(t)} {
		spec := testProgram(t, "map 512 MiB")
		for memory, want := range map[int64]string{0: "done", 1 << 30: "done", 256 << 20: "refused: cannot allocate memory"} {
			spec.Memory = memory
			if got := begin(t, caps, spec).rest(); got != want {
				t.Errorf("with %d bytes: got %q, want %q", memory, got, want)
			}
		}
	}
}

func TestHoardedMemoryIsFound(t *testing.T) {
	skipUnderRaceDetector(t)
	t.Parallel()
	spec := testProgram(t, "hoard 192 MiB")
	spec.Memory = 160 << 20
	r := begin(t, fullCapabilities(t), spec)
	if got := r.rest(); !r.OutOfMemory() || r.Exit() != "killed: out of memory" {
		t.Errorf("got %q and %s", got, r.Exit())
	}
}

func TestProcessesAreLimited(t *testing.T) {
	t.Parallel()
	onEachSystem(t, func(t *testing.T, caps capabilities) {
		r := begin(t, caps, testProgram(t, "start 150 children"))
		got := r.rest()
		if caps.counting == withUser {
			if r.Exit() != "killed: "+string(tooManyTasks) {
				t.Errorf("got %q and %s", got, r.Exit())
			}
		} else if !strings.Contains(strings.ToLower(got), unix.EAGAIN.Error()) {
			t.Errorf("got %q and %s", got, r.Exit())
		}
		if !onlyZombies(r.pid) {
			t.Error("children remain")
		}
	})
}

func TestScratchIsLimited(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"fill scratch", "fill deleted files"} {
		r := begin(t, fullCapabilities(t), testProgram(t, name))
		if got := r.rest(); r.Exit() != "killed: "+string(tooMuchScratch) || r.OutOfMemory() {
			t.Errorf("%s: got %q and %s", name, got, r.Exit())
		}
	}
}

func TestGapsAreNamed(t *testing.T) {
	if gaps := (capabilities{landlock: 1, seccomp: true, counting: byOwnUser}).gaps(); len(gaps) > 0 {
		t.Errorf("a complete system has gaps: %q", gaps)
	}
	gaps := strings.Join(capabilities{counting: byOwnUser}.gaps(), "; ")
	if !strings.Contains(gaps, "Landlock") || !strings.Contains(gaps, "seccomp") {
		t.Errorf("a bare system has only these gaps: %s", gaps)
	}
}
