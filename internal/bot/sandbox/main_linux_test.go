package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// programVariable makes the test binary play one of testPrograms, or try one of forbiddenActs.
const programVariable = "SANDBOX_TEST_PROGRAM"

// patience bounds a wait for something that takes milliseconds.
const patience = time.Minute

func TestMain(m *testing.M) {
	name, ok := os.LookupEnv(programVariable)
	if !ok {
		os.Exit(m.Run())
	}
	play, ok := testPrograms[name]
	if !ok {
		play = forbiddenActs[name]
	}
	if err := play(); err != nil {
		fmt.Println("refused:", err)
	} else {
		fmt.Println("done")
	}
	syscall.Exit(0) // os.Exit lingers for a second under the race detector
}

// TestAsOrdinaryUser runs the other tests again without root's powers.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the tests already run as an ordinary user")
	}
	t.Parallel()
	const user = 54321
	home, err := os.MkdirTemp("/tmp", "sandbox-test-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	if err := os.Chown(home, user, user); err != nil {
		t.Skipf("root cannot give a folder away here: %v", err)
	}
	program, err := os.ReadFile(testBinary(t))
	must(t, err)
	writeProgram(t, filepath.Join(home, "test"), string(program), 0o755)

	cmd := exec.Command(filepath.Join(home, "test"), "-test.v")
	cmd.Dir = home
	cmd.Env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + home}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%d passed, %d skipped", strings.Count(string(output), "--- PASS"), strings.Count(string(output), "--- SKIP"))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeProgram holds back the forks of other tests. A child that inherited the
// file while it was open would keep it from being executed.
func writeProgram(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(t, os.WriteFile(path, []byte(content), mode))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func testBinary(t testing.TB) string {
	path, err := os.Executable()
	must(t, err)
	return path
}

func testProgram(t testing.TB, name string, env ...string) Spec {
	return Spec{Path: testBinary(t), Env: append(env, programVariable+"="+name)}
}

func shell(script string) Spec { return Spec{Path: "/bin/sh", Args: []string{"sh", "-c", script}} }

// fullCapabilities returns this system's capabilities, and skips the test where they have gaps.
func fullCapabilities(t *testing.T) capabilities {
	caps, err := systemCapabilities()
	must(t, err)
	if gaps := caps.gaps(); len(gaps) > 0 {
		t.Skipf("this system cannot confine: %s", gaps)
	}
	return caps
}

// onEachSystem runs test with this system's capabilities, and with those of poorer systems.
func onEachSystem(t *testing.T, test func(*testing.T, capabilities)) {
	here := fullCapabilities(t)
	shared := here
	oldest := here
	shared.counting = withUser
	oldest.counting = withUser
	oldest.landlock = 1
	for name, caps := range map[string]capabilities{"here": here, "one user for all": shared, "first Landlock": oldest} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, caps)
		})
	}
}

// running is a process with both of its outputs on one pipe.
type running struct {
	*Process
	t      *testing.T
	output *bufio.Reader
}

func begin(t *testing.T, caps capabilities, spec Spec) running {
	t.Helper()
	r, w, err := os.Pipe()
	must(t, err)
	defer w.Close()
	t.Cleanup(func() { r.Close() })
	must(t, r.SetReadDeadline(time.Now().Add(patience)))
	spec.Stdout = w
	spec.Stderr = w
	p, err := startWith(spec, caps.start)
	must(t, err)
	t.Cleanup(p.Kill)
	return running{p, t, bufio.NewReader(r)}
}

func (r running) line() string {
	r.t.Helper()
	line, err := r.output.ReadString('\n')
	must(r.t, err)
	return strings.TrimSpace(line)
}

// rest waits for the end and returns the output that is left.
func (r running) rest() string {
	r.t.Helper()
	output, err := io.ReadAll(r.output)
	must(r.t, err)
	<-r.Done()
	return strings.TrimSpace(string(output))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func stopped(pid int) bool {
	return strings.Contains(string(readProc(fmt.Sprintf("/proc/%d/stat", pid))), ") T ")
}
