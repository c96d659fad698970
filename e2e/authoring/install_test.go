package authoring

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/dirtest"
)

const root = "../.."

// origin makes a git repository of the program's source as it is now, whether or
// not that is committed, and returns its path.
func origin(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	work, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	env := []string{"GIT_DIR=" + dir, "GIT_CONFIG_GLOBAL=" + os.DevNull}
	run(t, dir, env, "git", "init", "--bare", "--quiet")
	run(t, work, env, "git", "--work-tree=.", "-c", "core.compression=0", "add", "--all")
	run(t, work, env, "git", "--work-tree=.", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "Test")
	return dir
}

// mountedOverCheckout gives the start of a command that sees a folder in place of this checkout, and the path
// at which it then finds that folder. Go's cache goes by paths, so there a clone needs no compiling.
// Where nothing can be mounted, the folder stays where it is.
func mountedOverCheckout(t *testing.T, dir string) (prefix []string, path string) {
	t.Helper()
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	prefix = []string{"--mount", "sh", "-c", `mount --bind "$1" "$2" && shift 2 && exec "$@"`, "sh", dir, checkout}
	if os.Geteuid() != 0 {
		prefix = slices.Insert(prefix, 0, "--map-root-user")
	}
	if exec.Command("unshare", append(prefix, "true")...).Run() != nil {
		return nil, dir
	}
	return slices.Insert(prefix, 0, "unshare"), checkout
}

func TestInstallFromACloneThatIsThenRemoved(t *testing.T) {
	t.Parallel()
	need(t, "git")
	home := dirtest.Dir(t)
	work := dirtest.Dir(t)
	clone := filepath.Join(home, "dicearena")
	program := filepath.Join(home, "bin", "dicearena")
	run(t, home, nil, "git", "clone", "--quiet", origin(t), clone)

	prefix, source := mountedOverCheckout(t, clone)
	env := []string{"GOBIN=" + filepath.Dir(program), "DICEARENA_CACHE=" + filepath.Join(home, "cache")}
	typed := func(dir string, words ...string) string {
		t.Helper()
		words = slices.Concat(prefix, words)
		return run(t, dir, env, words[0], words[1:]...)
	}
	typed(home, "go", "-C", source, "install", "-ldflags=-s -w", "./cmd/dicearena")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(clone, 0o755); err != nil { // it goes on hiding the checkout
		t.Fatal(err)
	}

	typed(work, program, "new", "mybot")
	bot := filepath.Join(work, "mybot")
	edited := strings.NewReplacer(
		`"flag"`, `"flag"; "github.com/dicearena/dicearena/bots"; _ "github.com/dicearena/dicearena/referee"`,
		"return hold", "return bots.Guide(v)",
		"return sdk.Stand()", "return bots.Guide(v)",
	).Replace(read(t, bot, "main.go"))
	if err := os.WriteFile(filepath.Join(bot, "main.go"), []byte(edited), 0o644); err != nil {
		t.Fatal(err)
	}
	typed(bot, "go", "vet", "./...")
	typed(bot, "go", "test", "-ldflags=-s -w", "./...")
	var comparison struct{ Bot, Verdict string }
	out := typed(work, program, "compare", "mybot", "--seed", "7", "--format", "json")
	if err := json.Unmarshal([]byte(out), &comparison); err != nil || comparison.Bot != "mybot" || comparison.Verdict != "stronger" {
		t.Errorf("compare printed %s", out)
	}
}

func TestReleaseRunsWithNoGo(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("scripts/release is a shell script")
	}
	need(t, "hatchling", "python3")
	dist := t.TempDir()
	elsewhere := t.TempDir()
	name := "dicearena-v9.9.9-" + runtime.GOOS + "-" + runtime.GOARCH
	run(t, root, []string{"DIST=" + dist, "VERSION=v9.9.9", "TRIMPATH=false", "GZIP=-1"}, "scripts/release", runtime.GOOS+"/"+runtime.GOARCH)
	sums := read(t, dist, "SHA256SUMS")
	if !strings.Contains(sums, name+".tar.gz") || !strings.Contains(sums, "dicearena-9.9.9-py3-none-") {
		t.Errorf("SHA256SUMS is %q", sums)
	}
	run(t, elsewhere, nil, "tar", "-xzf", filepath.Join(dist, name+".tar.gz"))

	program := filepath.Join(elsewhere, name, "dicearena")
	bare := []string{"PATH=" + t.TempDir(), "HOME=", "XDG_CACHE_HOME=", "DICEARENA_CACHE=", "TMPDIR=" + t.TempDir()}
	if version := run(t, elsewhere, bare, program, "version"); !strings.Contains(version, "v9.9.9") {
		t.Errorf("version printed %q", version)
	}
	var result tournament
	out := run(t, elsewhere, bare, program, "run", "--matches", "100", "--format", "json")
	if err := json.Unmarshal([]byte(out), &result); err != nil || len(result.Standings) != 6 || len(result.Disqualified) > 0 {
		t.Errorf("run printed %s", out)
	}

	t.Run("wheel", func(t *testing.T) {
		if err := exec.Command("python3", "-c", "import gymnasium, pip").Run(); err != nil {
			t.Skip("python3 lacks Gymnasium or pip")
		}
		t.Log(run(t, ".", []string{"WHEEL_STEPS_HOME=" + dirtest.Dir(t)}, "python3", "wheel_steps.py", dist))
	})
}
