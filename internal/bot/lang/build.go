package lang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

const (
	// A build that takes longer than this says what it is doing.
	quietBuild = 2 * time.Second
	// A bot can be written so that its compiler never finishes. The long limit is
	// for builds that may compile libraries too.
	shortBuild, longBuild = 2 * time.Minute, 10 * time.Minute
	buildMemory           = 2 << 30

	maxErrorLines = 30
)

// buildSlots bounds the builds of this process. A linker takes a core and some
// hundreds of megabytes.
var buildSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

// cachedBuild returns the folder that build fills, which it does only once for
// each snapshot and key. Product is a file that a whole build leaves there.
func (b *Bot) cachedBuild(ctx context.Context, product string, key []string, build func(dir string) error) (string, error) {
	hash := cache.Key(append(key, b.ID, string(b.Kind), b.Entry, b.Limits.Sandbox.String(), strings.Join(b.Limits.AllowRead, "\n"))...)
	name := "build-" + hash
	dir, _, err := b.Find(name)
	if err != nil || disk.Exists(filepath.Join(dir, product)) {
		return dir, err
	}
	select {
	case buildSlots <- struct{}{}:
		defer func() { <-buildSlots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	unlock, err := b.Cache.Lock(ctx, "build-"+hash[:2])
	if err != nil {
		return "", err
	}
	defer unlock()
	if disk.Exists(filepath.Join(dir, product)) {
		return dir, nil
	}
	if err := b.Cache.Discard(name); err != nil {
		return "", err
	}
	return dir, b.Cache.Add(name, build)
}

// runBuild runs one step of a build, which may write in dir and in the folders
// after it. The error is a [*Failure] for a step that passes a limit, and a
// [*runFailure] for one that fails by itself.
func (b *Bot) runBuild(ctx context.Context, p process.Program, limit time.Duration, dir string, alsoWrite ...string) error {
	defer noticeIfSlow(b.Notice, "building "+b.Shown)()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(b.BuildTime, limit))
	defer cancel()
	err := b.runConfined(ctx, p, buildMemory, append([]string{dir}, alsoWrite...)...)
	tidyErr := tidy(dir)
	failure, failed := errors.AsType[*runFailure](err)
	switch {
	case !failed:
		return cmp.Or(err, tidyErr)
	case ctx.Err() != nil:
		return &Failure{"build", fmt.Sprintf("the build had not finished after %v", cmp.Or(b.BuildTime, limit))}
	case failure.outOfMemory || compilerOutOfMemory.MatchString(failure.output):
		return &Failure{"build", "the build needed more than " + humanize.IBytes(buildMemory) + " of memory"}
	case strings.Contains(strings.ToLower(failure.output), "no space left on device") && isFull(dir):
		return errors.New("the disk is full")
	}
	return failure
}

var compilerOutOfMemory = regexp.MustCompile(`(?m)^\S*: out of memory|^virtual memory exhausted|^memory allocation of \d+ bytes failed|^fatal error: (runtime: )?out of memory|MemoryError\b`)

// isFull tests a disk itself, since a bot can make its build print anything.
func isFull(dir string) bool {
	room := make([]byte, 32<<20)
	temp, err := os.CreateTemp("", "dicearena-")
	if err != nil {
		return true
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(room)
	return errors.Join(err, temp.Close(), os.WriteFile(filepath.Join(dir, ".room"), room, 0o600)) != nil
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
