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
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// A goBuild is the build of one bot's Go source.
type goBuild struct {
	buildFolder
	command *goCommand
	sdkDir  string
	module  goModule
}

const moduleMissing = "module lookup disabled by GOPROXY=off"

var (
	machineTrouble = regexp.MustCompile(`^(go: (failed to initialize build cache|creating work dir|cannot find GOROOT)|cannot execute )|` +
		`(?m:: (no space left on device|disk quota exceeded)$)`)
	// serverTrouble is an answer that says nothing of whether a module exists.
	serverTrouble = regexp.MustCompile(`: (5\d\d|429|408|407) [A-Z]|unexpected EOF|connection reset|no space left on device|permission denied`)
	unknownImport = regexp.MustCompile(`no required module provides|cannot find module providing|missing go\.sum entry|` + moduleMissing)
	goProgress    = regexp.MustCompile(`(?m)^(# .*|go: (downloading|finding) .*|package command-line-arguments)\n`)
)

// build leaves the bot's program in the folder.
func (b *goBuild) build(ctx context.Context) error {
	r := b.request
	var err error
	b.sdkDir, err = cachedCopy(ctx, r, sdkcopy.SDK())
	if err != nil {
		return err
	}
	if err := b.command.compileSDK(ctx, b.sdkDir, r.Notice); err != nil {
		return err
	}
	temp := filepath.Join(b.dir, "source")
	defer os.RemoveAll(temp)
	b.module, err = copyAsModule(r, temp)
	if err != nil {
		return err
	}
	err = b.module.attachSDK(r, b.sdkDir)
	if err == nil {
		err = b.compile(ctx)
	}

	failure, failed := errors.AsType[*runFailure](err)
	switch {
	case failed && failure.output != "" && !machineTrouble.MatchString(failure.output):
		return &Failure{"build", b.explain(failure.output)}
	case err != nil:
		return err
	case !isMachineCode(disk.Head(filepath.Join(b.dir, executable()), headerSize)):
		return buildFailuref(`%s is not a program: its source must say "package main", and its func main must call sdk.Serve`, r.Shown)
	}
	return nil
}

// compile tries first with the modules that are here. Few bots need a download,
// and asking first would slow every build.
func (b *goBuild) compile(ctx context.Context) error {
	err := b.compileOffline(ctx)
	failure, failed := errors.AsType[*runFailure](err)
	if !failed {
		return err
	}
	if !strings.Contains(failure.output, moduleMissing) && !strings.Contains(failure.output, b.command.settings["GOMODCACHE"]) {
		return failure
	}
	download := b.downloadOwnModules
	if b.request.IsEntry {
		download = b.downloadSDKModules
	}
	bounded, cancel := context.WithTimeout(ctx, longBuild)
	defer cancel()
	if err := download(bounded); err != nil {
		return err
	}
	return b.compileOffline(ctx)
}

func (b *goBuild) compileOffline(ctx context.Context) error {
	step, alsoWrite := b.offlineStep()
	return b.run(ctx, step, longBuild, alsoWrite...)
}

// offlineStep gives the confined go build, and the folders that it writes in besides its own.
func (b *goBuild) offlineStep() (p process.Program, alsoWrite []string) {
	r := b.request
	binary := filepath.Join(b.dir, executable())
	// No flag here changes how packages compile, so what is in Go's own cache serves.
	confined := b.command.confined(r.IsEntry)
	p = confined.command("build", b.module.modFlag, "-pgo=off", "-ldflags=-s -w", "-o", binary, b.module.target)
	p.Dir = b.module.dir
	p.Read = append(p.Read, b.sdkDir)
	// That cache is safe to share, since the go command runs none of a bot's code, and finds a package there only
	// from its source. But it holds the user's own packages, and assembly can name any file.
	if r.IsEntry && slices.ContainsFunc(r.Files, assemblyNamesAFile) {
		return p, nil
	}
	shared := b.command.settings["GOCACHE"]
	p.Env = append(p.Env, "GOCACHE="+shared)
	return p, []string{shared}
}

// listErrorsOnly are the arguments with which go fetches what packages import, and compiles nothing.
func listErrorsOnly(args ...string) []string {
	return append([]string{"list", "-deps", "-f", "{{/* only errors */}}"}, args...)
}

// downloadSDKModules fetches what the SDK needs. It takes no name from the bot.
func (b *goBuild) downloadSDKModules(ctx context.Context) error {
	output, err := b.command.run(ctx, b.sdkDir, nil, listErrorsOnly("./...")...)
	if err == nil && b.module.hasOthers {
		// To choose versions for a bot with modules of its own, go reads the go.mod of every module that the SDK's name.
		output, err = b.command.run(ctx, b.sdkDir, nil, "mod", "graph")
	}
	if err != nil {
		return fmt.Errorf("the SDK's modules cannot be downloaded:\n%s", output)
	}
	return nil
}

// downloadOwnModules fetches what the bot requires, and leaves what else is wrong for the build to report.
func (b *goBuild) downloadOwnModules(ctx context.Context) error {
	list := listErrorsOnly(b.module.modFlag, b.module.target)
	lacksModules := func() bool {
		output, err := b.command.run(ctx, b.module.dir, goOffline(), list...)
		return err != nil && strings.Contains(output, moduleMissing)
	}
	if !lacksModules() {
		return nil
	}
	done := noticeIfSlow(b.request.Notice, "downloading the modules of "+b.request.Shown)
	defer done()
	output, err := b.command.run(ctx, b.module.dir, nil, list...)
	if err == nil || !lacksModules() {
		return nil
	}
	// A module that does not exist fails in many of the ways that a network does,
	// so one that does exist is asked for.
	_, err = b.command.run(ctx, b.sdkDir, nil, "list", "-m", "-versions", "-retracted", goPlugin)
	if err != nil || serverTrouble.MatchString(output) {
		return fmt.Errorf("its modules cannot be downloaded; check the network and GOPROXY:\n%s", b.explain(output))
	}
	return &Failure{"build", b.explain(output)}
}

// explain gives the go command's errors as the author needs them, with any advice.
func (b *goBuild) explain(output string) string {
	r := b.request
	detail := forAuthor(r, goProgress.ReplaceAllString(output, ""), b.module.dir, b.module.renamed)
	lacksSource := strings.Contains(output, "undefined: ") || strings.Contains(output, "no matching files")
	switch {
	case slices.Contains(importsOf(r.Files), "C"):
		return detail + "\nthe arena builds without cgo; build the bot yourself, and enter the program"
	case unknownImport.MatchString(output) && r.IsEntry:
		return detail + "\nan entry is built with the standard library, the SDK and its own files alone; " +
			"for other modules run go mod vendor, and hand in the whole folder"
	case unknownImport.MatchString(output):
		return detail + "\na bot that uses other modules needs a folder with a go.mod that requires them"
	case r.Lone && lacksSource:
		return detail + loneHint
	}
	return detail + confinementHint(r, output)
}
