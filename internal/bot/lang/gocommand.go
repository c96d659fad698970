package lang

import (
	"context"
	"encoding/json"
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
	version := disk.Head(installationOf(path).path("VERSION"), 256)
	id := cache.Key(tool{path: path}.id(), string(version))
	return &goCommand{path: path, id: id, cache: c}, nil
}

// readSettings asks Go in a folder whose go.mod, if any, is the arena's own. That,
// unlike a bot's, may make an older Go switch to a newer one.
func (g *goCommand) readSettings(ctx context.Context, dir string) error {
	userToolchain := []string{"GOTOOLCHAIN=" + os.Getenv("GOTOOLCHAIN")}
	output, err := g.run(ctx, dir, userToolchain,
		"env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE", "GOEXPERIMENT", "GOFIPS140", "GOAMD64", "GOARM64", "GOARM", "GO386")
	if err == nil {
		_, object, _ := strings.Cut(output, "{") // a download is announced before it
		err = json.Unmarshal([]byte("{"+object), &g.settings)
	}
	if err != nil {
		return fmt.Errorf("the SDK needs Go %s or later, and %s does not work:\n%s", sdkcopy.GoVersion(), g.path, output)
	}
	switched, err := lookPath(filepath.Join(g.settings["GOROOT"], "bin", "go"))
	if err == nil {
		g.path = switched
	}
	return nil
}

// confined is the go command for a build with no network, once the settings are read.
// Of the user's modules, which may be private, an entry reads only those that the SDK needs.
func (g *goCommand) confined(forEntry bool) tool {
	t := tool{path: g.path, read: disk.RealPaths(g.path, g.settings["GOROOT"])}
	modules := installation(g.settings["GOMODCACHE"])
	if forEntry {
		for _, name := range sdkcopy.InModuleCache() {
			t.read = append(t.read, modules.path(name))
		}
	} else {
		t.read = append(t.read, string(modules))
	}

	t.env = slices.Concat(goEnv(), goOffline())
	t.env = append(t.env, "GOENV=off", "GO_TELEMETRY_CHILD=2", fmt.Sprint("GOMAXPROCS=", min(runtime.GOMAXPROCS(0), 4)))
	for _, name := range slices.Sorted(maps.Keys(g.settings)) {
		if name != "GOCACHE" {
			t.env = append(t.env, name+"="+g.settings[name])
		}
	}
	return t
}

// compileSDK reads the settings, and compiles the SDK in a folder. Doing this apart
// from any bot means that thirty bots compile gRPC once, and that none is blamed for
// an old Go or a failed download.
func (g *goCommand) compileSDK(ctx context.Context, dir string, notice func(string)) error {
	unlock, err := g.cache.Lock(ctx, "sdk")
	if err != nil {
		return err
	}
	defer unlock()
	done := noticeIfSlow(notice, "building the Go SDK: the first time, this downloads its modules and takes about a minute")
	defer done()
	if err := g.readSettings(ctx, dir); err != nil {
		return err
	}
	// Go drops from its cache what has not been used for days, and a confined build
	// cannot record a use. So this is repeated daily.
	mark := filepath.Join(dir, "compiled-by-"+cache.Key(g.id, fmt.Sprint(g.settings)))
	info, err := os.Stat(mark)
	isRecent := err == nil && time.Since(info.ModTime()) < 24*time.Hour
	if isRecent && disk.IsDir(g.settings["GOCACHE"]) {
		return nil
	}
	output, err := g.run(ctx, dir, nil, "build", "-mod=readonly", "./sdk")
	if err != nil {
		return fmt.Errorf("the SDK needs Go %s or later, and the network at its first build (%w):\n%s", sdkcopy.GoVersion(), err, output)
	}
	return os.WriteFile(mark, []byte(g.path), 0o600)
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
	cmd.Env = slices.Concat(cmd.Environ(), goEnv(), []string{"GOTMPDIR=" + temp}, env, g.homelessEnv())
	killTreeOnCancel(cmd)
	printed, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(printed)), err
}

// homelessEnv puts Go's caches in the arena's, for a user who has no home folder.
func (g *goCommand) homelessEnv() []string {
	home, err := os.UserHomeDir()
	if err == nil && disk.IsDir(home) {
		return nil
	}
	env := []string{"GOFLAGS=-buildvcs=false -modcacherw"} // so that the cache can be deleted
	for _, variable := range []string{"GOCACHE", "GOPATH"} {
		if os.Getenv(variable) == "" {
			env = append(env, variable+"="+filepath.Join(g.cache.Dir, strings.ToLower(variable)))
		}
	}
	return env
}
