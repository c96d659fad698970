package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

const (
	// A build that takes longer than this says what it is doing.
	quietBuild = 2 * time.Second
	// A bot can be written so that the compiler never finishes.
	buildLimit = 10 * time.Minute
)

// buildSlots bounds the builds of this process. A linker takes a core and some
// hundreds of megabytes.
var buildSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

func (e Entrant) prepareGo(ctx context.Context, notice func(string)) (process.Program, error) {
	binary, err := e.cachedBuild(ctx, notice)
	_, failed := errors.AsType[*Failure](err)
	switch {
	case ctx.Err() != nil:
		return process.Program{}, ctx.Err()
	case failed:
		return process.Program{}, err
	case err != nil:
		return process.Program{}, unavailablef("cannot build %s: %v", e.shown, err)
	}
	p := e.program(e.goSpeaksLines(), binary)
	p.Read = append(p.Read, binary)
	return p, nil
}

// goSpeaksLines tells Go source that reads standard input for itself from an SDK
// bot, which includes one that forgot to call Serve.
func (e Entrant) goSpeaksLines() bool {
	mentions := func(text string) bool {
		return slices.ContainsFunc(e.snap.files, func(f file) bool {
			return f.ext() == ".go" && bytes.Contains(f.head(1<<20), []byte(text))
		})
	}
	return mentions("os.Stdin") && !mentions("Serve")
}

func (e Entrant) cachedBuild(ctx context.Context, notice func(string)) (string, error) {
	tool, err := findGo(e.snap.cache)
	if err != nil {
		return "", err
	}
	key := digest(fmt.Appendf(nil, "%q", []string{e.snap.id, e.origin.Entry, e.origin.Package, e.folderName(), sdkcopy.Hash(), tool.id}))
	name, program := "build-"+key, "bot"
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	dir, _, err := e.snap.find(name)
	binary := filepath.Join(dir, program)
	if err != nil || exists(binary) {
		return binary, err
	}

	sdkDir, err := tool.prepareSDK(ctx, notice)
	if err != nil {
		return "", err
	}
	select {
	case buildSlots <- struct{}{}:
		defer func() { <-buildSlots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	defer noticeIfSlow(notice, "building "+e.shown)()
	unlock, err := e.snap.cache.Lock(ctx, "build-"+key[:2])
	if err != nil {
		return "", err
	}
	defer unlock()
	if exists(binary) {
		return binary, nil
	}
	if err := e.snap.cache.Discard(name); err != nil {
		return "", err
	}
	return binary, e.snap.cache.Add(name, func(dir string) error {
		return e.build(ctx, tool, sdkDir, filepath.Join(dir, program))
	})
}

func (e Entrant) build(ctx context.Context, tool *toolchain, sdkDir, binary string) error {
	if name := includesOutside(e.snap.files); name != "" {
		return &Failure{"build", name + " includes a file from another folder, which assembly built by the arena may not"}
	}
	temp, err := e.snap.cache.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	w, err := e.layOut(temp, sdkDir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, buildLimit)
	defer cancel()
	// No flag here changes how packages compile, so Go's own cache is shared.
	output, err := tool.run(ctx, w.dir, "build", w.modFlag, "-pgo=off", "-ldflags=-s -w", "-o", binary, w.target)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &Failure{"build", fmt.Sprintf("the compiler had not finished after %v", buildLimit)}
	case err != nil && (output == "" || machineTrouble.MatchString(output)):
		return fmt.Errorf("%w: %s", err, output)
	case err != nil:
		return &Failure{"build", e.userPaths(output, w) + e.buildHint(output)}
	case systemOf(readRegular(binary, headerSize)) == "":
		return &Failure{"build", e.shown + ` is not a program: its source must say "package main", and its func main must call sdk.Serve`}
	}
	return nil
}

var (
	machineTrouble = regexp.MustCompile(`(?m)no space left on device$|^go: (failed to initialize build cache|creating work dir)`)
	// A position is a relative file name and a line, at the start of a line.
	position = regexp.MustCompile(`^(\s*)([^:\s][^:]*\.(?:go|s|mod))(:\d+.*)$`)
)

// userPaths rewrites the go command's output to name files as the user would.
func (e Entrant) userPaths(output string, w workspace) string {
	const maxLines = 30
	userDir := e.shown
	if e.origin.Lone {
		userDir = filepath.Dir(e.shown)
	}
	var lines []string
	for line := range strings.SplitSeq(output, "\n") {
		if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "go: downloading ") || line == "package command-line-arguments" {
			continue
		}
		line = strings.ReplaceAll(line, w.dir+string(filepath.Separator), "")
		line = strings.ReplaceAll(line, w.dir, userDir)
		if m := position.FindStringSubmatch(line); m != nil && !filepath.IsAbs(m[2]) {
			name := filepath.Clean(m[2])
			if e.origin.Entry != "" && name == e.entryInBuild() {
				name = e.origin.Entry
			}
			line = m[1] + filepath.Join(userDir, name) + m[3]
		}
		lines = append(lines, fmt.Sprintf("%.500s", line))
	}
	return strings.Join(lines[:min(len(lines), maxLines)], "\n")
}

func (e Entrant) buildHint(output string) string {
	switch {
	case slices.Contains(importsOf(e.snap.files), "C"):
		return "\nthe arena builds without cgo; build the bot yourself, and enter the program"
	case strings.Contains(output, "no required module provides"), strings.Contains(output, "cannot find module providing"):
		return "\na bot that uses other modules needs a folder with a go.mod that requires them"
	case e.origin.Lone && (strings.Contains(output, "undefined: ") || strings.Contains(output, "no matching files")):
		return "\na lone file is built by itself; if the bot has more files, name its folder"
	}
	return ""
}

// noticeIfSlow gives a notice unless the result is called soon.
func noticeIfSlow(notice func(string), text string) (done func()) {
	given := make(chan struct{})
	timer := time.AfterFunc(quietBuild, func() {
		defer close(given)
		notice(text)
	})
	return func() {
		if !timer.Stop() {
			<-given
		}
	}
}
