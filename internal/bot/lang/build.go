package lang

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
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

var compilerOutOfMemory = regexp.MustCompile(`(?m)^\S*: out of memory|^virtual memory exhausted|^memory allocation of \d+ bytes failed|^fatal error: (runtime: )?out of memory`)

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

// tidy gives a build's files the permissions that it could not set itself, and
// removes whatever is no file, folder or link.
func tidy(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.Type() == fs.ModeSymlink:
			return err
		case entry.IsDir():
			return os.Chmod(path, 0o755)
		case !entry.Type().IsRegular():
			return os.Remove(path)
		}
		if err := os.Chmod(path, 0o644); err != nil {
			return err
		}
		if head := disk.Head(path, headerSize); systemOf(head) != "" || bytes.HasPrefix(head, []byte("#!")) || filepath.Ext(path) == ".sh" {
			return os.Chmod(path, 0o755)
		}
		return nil
	})
}

// copyForBuild copies the snapshot to a folder. Source that an editor saved in
// another encoding becomes UTF-8, and the build script loses its carriage returns.
func (b *Bot) copyForBuild(dir string) error {
	for _, f := range b.Files {
		target := filepath.Join(dir, filepath.FromSlash(f.Name))
		f.Exec = f.Exec || bytes.HasPrefix(f.Head(3), []byte("#!/"))
		if err := f.Write(target, 0o644); err != nil {
			return err
		}
		if f.Name != "build" && !isCompiledSource(&f) || f.Size > snapshot.MaxSource {
			continue
		}
		saved := f.Head(f.Size)
		text := asUTF8(saved)
		if f.Name == "build" {
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		}
		if !bytes.Equal(text, saved) {
			if err := os.WriteFile(target, text, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// asUTF8 decodes text by its byte-order mark, or else as UTF-8, or else as Windows-1252.
func asUTF8(text []byte) []byte {
	var fallback encoding.Encoding = unicode.UTF8
	if !utf8.Valid(text) {
		fallback = charmap.Windows1252
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), text) // bad bytes are replaced
	return decoded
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
