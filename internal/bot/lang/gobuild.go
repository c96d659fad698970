package lang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

// buildGo leaves the bot's program in dir.
func (b *Bot) buildGo(ctx context.Context, command *goCommand, dir string) error {
	sdkDir, err := command.prepareSDK(ctx, b.Notice)
	if err != nil {
		return err
	}
	temp := filepath.Join(dir, "source")
	defer os.RemoveAll(temp)
	w, err := b.layOut(temp, sdkDir)
	if err != nil {
		return err
	}
	// No flag here changes how packages compile, so Go's own cache is shared. It is safe to
	// write in, since the go command runs none of a bot's code.
	binary := filepath.Join(dir, executable())
	p := command.confined().command("build", w.modFlag, "-pgo=off", "-ldflags=-s -w", "-o", binary, w.target)
	p.Dir = w.dir
	p.Read = append(p.Read, sdkDir)
	p.Env = append(p.Env, "GOCACHE="+command.settings["GOCACHE"])
	err = b.runBuild(ctx, p, longBuild, dir, command.settings["GOCACHE"])
	failure, failed := errors.AsType[*runFailure](err)
	if failed && (strings.Contains(failure.output, moduleMissing) || strings.Contains(failure.output, command.settings["GOMODCACHE"])) {
		// Few bots need a download, and asking first would slow every build.
		if err := b.downloadModules(ctx, command, w, sdkDir); err != nil {
			return err
		}
		err = b.runBuild(ctx, p, longBuild, dir, command.settings["GOCACHE"])
		failure, failed = errors.AsType[*runFailure](err)
	}
	switch {
	case failed && (failure.output == "" || machineTrouble.MatchString(failure.output)):
		return err
	case failed:
		return b.goFailure(failure.output, w)
	case err == nil && systemOf(disk.Head(binary, headerSize)) == "":
		return &Failure{"build", b.Shown + ` is not a program: its source must say "package main", and its func main must call sdk.Serve`}
	}
	return err
}

const moduleMissing = "module lookup disabled by GOPROXY=off"

var (
	machineTrouble = regexp.MustCompile(`^(go: (failed to initialize build cache|creating work dir|cannot find GOROOT)|cannot execute )`)
	// serverTrouble is an answer that says nothing of whether a module exists.
	serverTrouble = regexp.MustCompile(`: (5\d\d|429|408|407) [A-Z]|unexpected EOF|connection reset|no space left on device|permission denied`)
	goProgress    = regexp.MustCompile(`(?m)^(# .*|go: (downloading|finding) .*|package command-line-arguments)\n`)
)

// downloadModules fills Go's module cache, so that the build needs no network. It
// compiles nothing, and leaves what else is wrong for the build to report.
func (b *Bot) downloadModules(ctx context.Context, command *goCommand, w workspace, sdkDir string) error {
	ctx, cancel := context.WithTimeout(ctx, longBuild)
	defer cancel()
	list := func(env ...string) (string, error) {
		return command.run(ctx, w.dir, env, "list", w.modFlag, "-deps", "-f", "{{/* only errors */}}", w.target)
	}
	lacksModules := func() bool {
		output, err := list(goOffline()...)
		return err != nil && strings.Contains(output, moduleMissing)
	}
	if !lacksModules() {
		return nil
	}
	if b.IsEntry {
		// The SDK's modules are the organiser's to fetch.
		if output, err := command.run(ctx, sdkDir, nil, "list", "-deps", "-f", "{{/* only errors */}}", "./..."); err != nil {
			return fmt.Errorf("the SDK's modules cannot be downloaded:\n%s", output)
		}
		if lacksModules() {
			return &Failure{"build", "it needs a module that is not on this machine, and a contest's builds download nothing; run go mod vendor, and hand in the whole folder"}
		}
		return nil
	}
	defer noticeIfSlow(b.Notice, "downloading the modules of "+b.Shown)()
	output, err := list()
	if err == nil || !lacksModules() {
		return nil
	}
	// A module that does not exist fails in many of the ways that a network does,
	// so one that does exist is asked for.
	_, err = command.run(ctx, sdkDir, nil, "list", "-m", "-versions", "-retracted", "github.com/hashicorp/go-plugin")
	if err != nil || serverTrouble.MatchString(output) {
		return fmt.Errorf("its modules cannot be downloaded; check the network and GOPROXY:\n%s", b.goFailure(output, w).Detail)
	}
	return b.goFailure(output, w)
}

func (b *Bot) goFailure(output string, w workspace) *Failure {
	return &Failure{"build", b.forAuthor(goProgress.ReplaceAllString(output, ""), w.dir) + b.goHint(output)}
}

func (b *Bot) goHint(output string) string {
	switch {
	case slices.Contains(importsOf(b.Files), "C"):
		return "\nthe arena builds without cgo; build the bot yourself, and enter the program"
	case strings.Contains(output, "no required module provides"), strings.Contains(output, "cannot find module providing"):
		return "\na bot that uses other modules needs a folder with a go.mod that requires them"
	case b.Lone && (strings.Contains(output, "undefined: ") || strings.Contains(output, "no matching files")):
		return loneHint
	}
	return confinementHint(output)
}
