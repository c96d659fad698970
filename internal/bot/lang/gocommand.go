package lang

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// A goCommand is the user's Go.
type goCommand struct {
	path  string
	id    string // changes when Go is upgraded
	cache *cache.Cache
	// settings are those of "go env" that a confined build needs. See readSettings.
	settings map[string]string
}

// findGo identifies the go on PATH without running it, which would take longer
// than all the rest of starting a built bot.
func findGo(c *cache.Cache) (*goCommand, error) {
	path, err := lookPath("go")
	if err != nil {
		return nil, fmt.Errorf("%w; install Go %s or later from https://go.dev/dl, or enter a compiled bot", err, sdkcopy.GoVersion())
	}
	version := disk.Head(filepath.Join(prefixOf(path), "VERSION"), 256)
	return &goCommand{path: path, id: cache.Key(tool{path: path}.id(), string(version)), cache: c}, nil
}

// goForScripts is the Go that a build script may call. A script is the bot's own
// code, so it gets an empty build cache of its own.
func goForScripts(ctx context.Context, b *Bot) (tool, error) {
	if !b.hasSourceIn(golang()) {
		return tool{}, errors.New("the bot has no Go source")
	}
	command, err := findGo(b.Cache)
	if err == nil {
		err = command.readSettings(ctx, b.Cache.Dir)
	}
	if err != nil {
		return tool{}, err
	}
	return command.confined(), nil
}

// readSettings asks Go in a folder whose go.mod, if any, is the arena's own. That,
// unlike a bot's, may make an older Go switch to a newer one.
func (g *goCommand) readSettings(ctx context.Context, dir string) error {
	output, err := g.run(ctx, dir, []string{"GOTOOLCHAIN=" + os.Getenv("GOTOOLCHAIN")},
		"env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE", "GOEXPERIMENT", "GOFIPS140", "GOAMD64", "GOARM64", "GOARM", "GO386")
	if start := strings.Index(output, "{"); err != nil || start < 0 || json.Unmarshal([]byte(output[start:]), &g.settings) != nil {
		return fmt.Errorf("the SDK needs Go %s or later, and %s does not work:\n%s", sdkcopy.GoVersion(), g.path, output)
	}
	if path, err := lookPath(filepath.Join(g.settings["GOROOT"], "bin", "go")); err == nil {
		g.path = path
	}
	return nil
}

// confined is the go command for a build with no network, once the settings are read.
func (g *goCommand) confined() tool {
	t := tool{path: g.path, read: realPaths(g.path, g.settings["GOROOT"], g.settings["GOMODCACHE"])}
	t.env = append(slices.Concat(goEnv(), goOffline()), "GOENV=off", "GO_TELEMETRY_CHILD=2", fmt.Sprint("GOMAXPROCS=", min(runtime.GOMAXPROCS(0), 4)))
	for _, name := range slices.Sorted(maps.Keys(g.settings)) {
		if name != "GOCACHE" {
			t.env = append(t.env, name+"="+g.settings[name])
		}
	}
	return t
}

// prepareSDK returns the folder of the SDK, compiled. Doing this apart from any
// bot means that thirty bots compile gRPC once, and that none is blamed for an
// old Go or a failed download.
func (g *goCommand) prepareSDK(ctx context.Context, notice func(string)) (string, error) {
	name := "sdk-" + sdkcopy.Hash()[:32]
	dir, _, err := g.cache.Find(name)
	if err != nil {
		return "", err
	}
	unlock, err := g.cache.Lock(ctx, "sdk")
	if err != nil {
		return "", err
	}
	defer unlock()
	if !hasWholeSDK(dir) {
		if err := g.cache.Discard(name); err != nil {
			return "", err
		}
		if err := g.cache.Add(name, sdkcopy.Write); err != nil {
			return "", err
		}
	}
	defer noticeIfSlow(notice, "building the Go SDK: the first time, this downloads its modules and takes about a minute")()
	if err := g.readSettings(ctx, dir); err != nil {
		return "", err
	}
	// Go drops from its cache what has not been used for days, and a confined build
	// cannot record a use. So this is repeated daily.
	mark := filepath.Join(dir, "compiled-by-"+cache.Key(g.id, fmt.Sprint(g.settings)))
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()) < 24*time.Hour && disk.IsDir(g.settings["GOCACHE"]) {
		return dir, nil
	}
	if output, err := g.run(ctx, dir, nil, "build", "-mod=readonly", "./sdk"); err != nil {
		return "", fmt.Errorf("the SDK needs Go %s or later, and the network at its first build (%w):\n%s", sdkcopy.GoVersion(), err, output)
	}
	return dir, os.WriteFile(mark, []byte(g.path), 0o600)
}

func hasWholeSDK(dir string) bool {
	for name, data := range sdkcopy.Files() {
		if info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(name))); err != nil || info.Size() != int64(len(data)) {
			return false
		}
	}
	return true
}

// goEnv keeps the go command from executing anything that a module names: a C
// compiler, another toolchain, or version control in the bot's folder.
func goEnv() []string {
	return []string{
		"CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false",
		"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
	}
}

// goOffline closes every way to the network. What is in the module cache was
// checked against the checksum database when it was downloaded.
func goOffline() []string { return []string{"GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off"} }

// run runs the go command unconfined, so it must not be made to compile a bot.
func (g *goCommand) run(ctx context.Context, dir string, env []string, args ...string) (output string, err error) {
	temp, err := g.cache.TempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	cmd := exec.CommandContext(ctx, g.path, args...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	cmd.Env = slices.Concat(cmd.Environ(), goEnv(), []string{"GOTMPDIR=" + temp}, env)
	if home, err := os.UserHomeDir(); err != nil || !disk.IsDir(home) {
		cmd.Env = append(cmd.Env, "GOFLAGS=-buildvcs=false -modcacherw") // so that the cache can be deleted
		for _, variable := range []string{"GOCACHE", "GOPATH"} {
			if os.Getenv(variable) == "" {
				cmd.Env = append(cmd.Env, variable+"="+filepath.Join(g.cache.Dir, strings.ToLower(variable)))
			}
		}
	}
	killTreeOnCancel(cmd)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}
