package authoring

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const root = "../.."

// origin makes a git repository of the program's source as it is now, whether or
// not that is committed, and returns its URL.
func origin(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	work, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	env := []string{"GIT_DIR=" + dir, "GIT_CONFIG_GLOBAL=" + os.DevNull}
	run(t, dir, env, "git", "init", "--bare", "--quiet")
	run(t, work, env, "git", "--work-tree=.", "add", "--all")
	run(t, work, env, "git", "--work-tree=.", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "Test")
	return "file://" + filepath.ToSlash(dir)
}

func TestInstallFromACloneThatIsThenRemoved(t *testing.T) {
	t.Parallel()
	need(t, "git")
	home := t.TempDir()
	work := t.TempDir()
	clone := filepath.Join(home, "dicearena")
	program := filepath.Join(home, "bin", "dicearena")
	run(t, home, nil, "git", "clone", "--quiet", origin(t), clone)
	// Go compiles a clone afresh, which is quicker without optimising.
	run(t, clone, []string{"GOBIN=" + filepath.Dir(program)}, "go", "install", "-gcflags=./...=-N -l -dwarf=false", "./cmd/dicearena")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	env := []string{"DICEARENA_CACHE=" + filepath.Join(home, "cache")}
	run(t, work, env, program, "new", "mybot")
	bot := filepath.Join(work, "mybot")
	edited := strings.NewReplacer(
		`"flag"`, `"flag"; "github.com/dicearena/dicearena/bots"; _ "github.com/dicearena/dicearena/referee"`,
		"return hold", "return bots.Guide(v)",
		"return sdk.Stand()", "return bots.Guide(v)",
	).Replace(read(t, bot, "main.go"))
	if err := os.WriteFile(filepath.Join(bot, "main.go"), []byte(edited), 0o644); err != nil {
		t.Fatal(err)
	}
	run(t, bot, env, "go", "vet", "./...")
	run(t, bot, env, "go", "test", "./...")
	var comparison struct{ Bot, Verdict string }
	out := run(t, work, env, program, "compare", "mybot", "--seed", "7", "--format", "json")
	if err := json.Unmarshal([]byte(out), &comparison); err != nil || comparison.Bot != "mybot" || comparison.Verdict != "stronger" {
		t.Errorf("compare printed %s", out)
	}
}

func TestReleaseRunsWithNoGo(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("scripts/release is a shell script")
	}
	dist := t.TempDir()
	elsewhere := t.TempDir()
	name := "dicearena-v9.9.9-" + runtime.GOOS + "-" + runtime.GOARCH
	run(t, root, []string{"DIST=" + dist, "VERSION=v9.9.9", "TRIMPATH=false"}, "scripts/release", runtime.GOOS+"/"+runtime.GOARCH)
	if sums := read(t, dist, "SHA256SUMS"); !strings.Contains(sums, name+".tar.gz") {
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
}
