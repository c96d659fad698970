package lang

import (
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

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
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

func (b *Bot) cachedBuild(ctx context.Context) (string, error) {
	tool, err := findGo(b.Cache)
	if err != nil {
		return "", err
	}
	key := cache.Key(b.ID, b.Entry, b.Package, b.folderName(), sdkcopy.Hash(), tool.id)
	name, program := "build-"+key, "bot"
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	dir, _, err := b.Find(name)
	binary := filepath.Join(dir, program)
	if err != nil || disk.Exists(binary) {
		return binary, err
	}

	sdkDir, err := tool.prepareSDK(ctx, b.Notice)
	if err != nil {
		return "", err
	}
	select {
	case buildSlots <- struct{}{}:
		defer func() { <-buildSlots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	defer noticeIfSlow(b.Notice, "building "+b.Shown)()
	unlock, err := b.Cache.Lock(ctx, "build-"+key[:2])
	if err != nil {
		return "", err
	}
	defer unlock()
	if disk.Exists(binary) {
		return binary, nil
	}
	if err := b.Cache.Discard(name); err != nil {
		return "", err
	}
	return binary, b.Cache.Add(name, func(dir string) error {
		return b.build(ctx, tool, sdkDir, filepath.Join(dir, program))
	})
}

func (b *Bot) build(ctx context.Context, tool *toolchain, sdkDir, binary string) error {
	if name := includesOutside(b.Files); name != "" {
		return &Failure{"build", name + " includes a file from another folder, which assembly built by the arena may not"}
	}
	temp, err := b.Cache.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	w, err := b.layOut(temp, sdkDir)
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
		return &Failure{"build", b.userPaths(output, w) + b.buildHint(output)}
	case systemOf(disk.Head(binary, headerSize)) == "":
		return &Failure{"build", b.Shown + ` is not a program: its source must say "package main", and its func main must call sdk.Serve`}
	}
	return nil
}

var (
	machineTrouble = regexp.MustCompile(`(?m)no space left on device$|^go: (failed to initialize build cache|creating work dir)`)
	// A position is a relative file name and a line, at the start of a line.
	position = regexp.MustCompile(`^(\s*)([^:\s][^:]*\.(?:go|s|mod))(:\d+.*)$`)
)

// userPaths rewrites the go command's output to name files as the user would.
func (b *Bot) userPaths(output string, w workspace) string {
	const maxLines = 30
	userDir := b.Shown
	if b.Lone {
		userDir = filepath.Dir(b.Shown)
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
			if b.Entry != "" && name == b.entryInBuild() {
				name = b.Entry
			}
			line = m[1] + filepath.Join(userDir, name) + m[3]
		}
		lines = append(lines, fmt.Sprintf("%.500s", line))
	}
	return strings.Join(lines[:min(len(lines), maxLines)], "\n")
}

func (b *Bot) buildHint(output string) string {
	switch {
	case slices.Contains(importsOf(b.Files), "C"):
		return "\nthe arena builds without cgo; build the bot yourself, and enter the program"
	case strings.Contains(output, "no required module provides"), strings.Contains(output, "cannot find module providing"):
		return "\na bot that uses other modules needs a folder with a go.mod that requires them"
	case b.Lone && (strings.Contains(output, "undefined: ") || strings.Contains(output, "no matching files")):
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
