package lang

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

const (
	// A build that takes longer than this says what it is doing.
	quietBuild = 2 * time.Second
	// A bot can be written so that its compiler never finishes.
	shortBuild = 2 * time.Minute
	// longBuild is for builds that may compile libraries too.
	longBuild   = 10 * time.Minute
	buildMemory = 2 << 30
)

// buildSlots bounds the builds of this process. A linker takes a core and some
// hundreds of megabytes.
var buildSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

// cachedBuild returns the folder that build fills, which it does only once for
// each snapshot and key. Product is a file that a whole build leaves there.
func cachedBuild(ctx context.Context, r *Request, product string, key []string, build func(buildFolder) error) (string, error) {
	// What a build may read can change what it makes.
	confinement := append([]string{r.Limits.Sandbox.String()}, r.Limits.AllowRead...)
	if r.IsEntry {
		confinement = append(confinement, "entry")
	}
	hash := cache.Key(slices.Concat(key, []string{r.ID, string(r.Kind), r.Entry}, confinement)...)
	name := "build-" + hash
	dir, _, err := r.Find(name)
	isWhole := func() bool { return disk.Exists(filepath.Join(dir, product)) }
	if err != nil || isWhole() {
		return dir, err
	}

	select {
	case buildSlots <- struct{}{}:
		defer func() { <-buildSlots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	unlock, err := r.Cache.Lock(ctx, "build-"+hash[:2])
	if err != nil {
		return "", err
	}
	defer unlock()
	if isWhole() {
		return dir, nil
	}
	return dir, refill(r.Cache, name, func(dir string) error { return build(buildFolder{r, dir}) })
}

// refill makes an entry of the cache, in place of any that is not whole.
func refill(c *cache.Cache, name string, fill func(dir string) error) error {
	if err := c.Discard(name); err != nil {
		return err
	}
	return c.Add(name, fill)
}

// A buildFolder is where one bot is built.
type buildFolder struct {
	request *Request
	dir     string
}

var noSpace = regexp.MustCompile(`(?i)no space left on device|disk quota exceeded`)

var compilerOutOfMemory = regexp.MustCompile(`(?m)^\S*: out of memory|^virtual memory exhausted|` +
	`^memory allocation of \d+ bytes failed|^fatal error: (runtime: )?out of memory|MemoryError\b`)

// run runs one step of the build, which may write in the folder and in any others given.
// The error is a [*Failure] for a step that passes a limit, a [*runFailure] for one
// that fails by itself, and otherwise the machine's.
func (f buildFolder) run(ctx context.Context, step process.Program, limit time.Duration, alsoWrite ...string) error {
	r := f.request
	done := noticeIfSlow(r.Notice, "building "+r.Shown)
	defer done()
	limit = cmp.Or(r.BuildTime, limit)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	written := append([]string{f.dir}, alsoWrite...)
	_, err := r.runner().withMemory(buildMemory).run(ctx, step, written...)
	tidyErr := f.tidy()
	failure, failed := errors.AsType[*runFailure](err)
	switch {
	case !failed:
		return cmp.Or(err, tidyErr)
	case ctx.Err() != nil:
		return buildFailuref("the build had not finished after %v", limit)
	case failure.outOfMemory || compilerOutOfMemory.MatchString(failure.output):
		return buildFailuref("the build needed more than %s of memory", humanize.IBytes(buildMemory))
	case noSpace.MatchString(failure.output) && (!hasRoom(f.dir) || !hasRoom(os.TempDir())):
		return errors.New("the disk is full; free some space, or set TMPDIR and DICEARENA_CACHE to folders on another")
	}
	return failure
}

// hasRoom confirms what a build says of a disk, since a bot can make it print anything. The
// sandbox misses a disk that was full only until the compiler removed its unfinished files.
func hasRoom(dir string) bool {
	const ample = 32 << 20
	file, err := os.CreateTemp(dir, "dicearena-")
	if err != nil {
		return false
	}
	defer os.Remove(file.Name())
	_, err = file.Write(make([]byte, ample))
	return errors.Join(err, file.Close()) == nil
}

// checkRunnable fails if a program in the cache is marked executable, and the disk still refuses to run it.
func checkRunnable(r *Request, program string) error {
	_, err := exec.LookPath(program)
	if err == nil || !isExecutable(program) || runtime.GOOS == "windows" {
		return nil
	}
	return Unavailablef("cannot run %s: %s is on a disk that is mounted noexec; set DICEARENA_CACHE to a folder on another",
		r.Shown, r.Cache.Dir)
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
