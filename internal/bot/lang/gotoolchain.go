package lang

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// A toolchain is the user's Go.
type toolchain struct {
	path  string
	id    string // changes when Go is upgraded
	cache *cache.Cache
}

// findGo identifies the go on PATH without running it, which would take longer
// than all the rest of starting a built bot.
func findGo(c *cache.Cache) (*toolchain, error) {
	path, err := lookPath("go")
	if err != nil {
		return nil, fmt.Errorf("%w; install Go %s or later from https://go.dev/dl, or enter a compiled bot", err, sdkcopy.GoVersion())
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	version := disk.Head(filepath.Join(target, "..", "..", "VERSION"), 256)
	id := cache.Key(fmt.Sprintln(target, info.Size(), info.ModTime().UnixNano(), version, runtime.GOOS, runtime.GOARCH))
	return &toolchain{path: path, id: id, cache: c}, nil
}

// prepareSDK returns the folder of the SDK, compiled. Doing this apart from any
// bot means that thirty bots compile gRPC once, and that none is blamed for an
// old Go or a failed download.
func (t *toolchain) prepareSDK(ctx context.Context, notice func(string)) (string, error) {
	name := "sdk-" + sdkcopy.Hash()[:32]
	dir, _, err := t.cache.Find(name)
	if err != nil {
		return "", err
	}
	unlock, err := t.cache.Lock(ctx, "sdk")
	if err != nil {
		return "", err
	}
	defer unlock()
	if !hasWholeSDK(dir) {
		if err := t.cache.Discard(name); err != nil {
			return "", err
		}
		if err := t.cache.Add(name, sdkcopy.Write); err != nil {
			return "", err
		}
	}
	mark := filepath.Join(dir, "compiled-by-"+t.id)
	if path := string(disk.Head(mark, 4096)); isExecutable(path) {
		t.path = path
		return dir, nil
	}

	defer noticeIfSlow(notice, "building the Go SDK: the first time, this downloads its modules and takes about a minute")()
	// The SDK's go.mod, unlike a bot's, may make an older Go switch to a newer one.
	ask := exec.CommandContext(ctx, t.path, "env", "GOROOT")
	ask.Dir, ask.Env = dir, append(os.Environ(), "GOWORK=off")
	if root, err := ask.Output(); err == nil {
		if path, err := exec.LookPath(filepath.Join(strings.TrimSpace(string(root)), "bin", "go")); err == nil {
			t.path = path
		}
	}
	if output, err := t.run(ctx, dir, "build", "-mod=readonly", "./sdk"); err != nil {
		return "", fmt.Errorf("the SDK needs Go %s or later, and the network at its first build (%w):\n%s", sdkcopy.GoVersion(), err, output)
	}
	return dir, os.WriteFile(mark, []byte(t.path), 0o600)
}

func hasWholeSDK(dir string) bool {
	for name, data := range sdkcopy.Files() {
		if info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(name))); err != nil || info.Size() != int64(len(data)) {
			return false
		}
	}
	return true
}

// run runs the go command so that it executes nothing that a module names: no C
// compiler, no other toolchain, no version control in the bot's folder.
func (t *toolchain) run(ctx context.Context, dir string, args ...string) (output string, err error) {
	temp, err := t.cache.TempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	cmd := exec.CommandContext(ctx, t.path, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on",
		"GOFLAGS=-buildvcs=false", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+temp)
	if home, err := os.UserHomeDir(); err != nil || !disk.IsDir(home) {
		cmd.Env = append(cmd.Env, "GOFLAGS=-buildvcs=false -modcacherw") // so that the cache can be deleted
		for _, variable := range []string{"GOCACHE", "GOPATH"} {
			if os.Getenv(variable) == "" {
				cmd.Env = append(cmd.Env, variable+"="+filepath.Join(t.cache.Dir, strings.ToLower(variable)))
			}
		}
	}
	killTreeOnCancel(cmd)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}
