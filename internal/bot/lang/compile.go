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
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A compilation is the build of a language whose compiler is called directly.
type compilation struct {
	compiler tool
	// steps returns the commands that turn source in dir into product, at a path
	// within dir. It may rename the source.
	steps   func(b *Bot, dir string) ([]process.Program, error)
	product string
	// sample is the smallest program in the language.
	sampleName, sample string
}

// outputDir holds what a compilation makes. Being hidden, it is none of the bot's own.
const outputDir = ".out"

// executable is the product of a compilation to machine code.
func executable() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(outputDir, "bot.exe")
	}
	return filepath.Join(outputDir, "bot")
}

// compile returns the path of the product.
func (b *Bot) compile(ctx context.Context, c compilation) (string, error) {
	dir, err := b.cachedBuild(ctx, c.product, []string{c.compiler.id()}, func(dir string) error {
		err := b.compileIn(ctx, c, dir)
		failure, ok := errors.AsType[*runFailure](err)
		if !ok {
			return err
		}
		if err := b.compileSample(ctx, c); err != nil {
			return err
		}
		return &Failure{"build", cmp.Or(b.forAuthor(failure.output, dir), "the compiler ended with "+failure.exit) + b.compileHint(failure.output)}
	})
	return filepath.Join(dir, c.product), err
}

func (b *Bot) compileIn(ctx context.Context, c compilation, dir string) error {
	if err := errors.Join(b.copyForBuild(dir), os.Mkdir(filepath.Join(dir, outputDir), 0o755)); err != nil {
		return err
	}
	steps, err := c.steps(b, dir)
	if err != nil {
		return err
	}
	for _, step := range steps {
		step.Dir = dir
		if err := b.runBuild(ctx, step, shortBuild, dir); err != nil {
			return err
		}
	}
	// The bot runs in its snapshot, so the cache needs no second copy.
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != outputDir {
			err = cmp.Or(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// workingCompilers holds those that have compiled their sample.
var workingCompilers memo[struct{}]

// compileSample fails if the compiler can build nothing here, as when it lacks a
// linker or the sandbox hides a part of it. A bot is blamed only if it can.
func (b *Bot) compileSample(ctx context.Context, c compilation) error {
	_, err := workingCompilers.get(fmt.Sprint(c.compiler, c.sampleName, b.Limits), func() (struct{}, error) {
		dir, err := b.Cache.TempDir()
		if err != nil {
			return struct{}{}, err
		}
		defer os.RemoveAll(dir)
		files := []snapshot.File{{Name: c.sampleName, Size: int64(len(c.sample)), Data: []byte(c.sample)}}
		if err := snapshot.Hash(files); err != nil {
			return struct{}{}, err
		}
		sample := Bot{Layout: Layout{Kind: b.Kind}, Snapshot: &snapshot.Snapshot{Files: files}, Options: b.Options, Shown: b.Shown}
		if err := sample.compileIn(ctx, c, dir); err != nil {
			return struct{}{}, Unavailablef("cannot build %s: %s does not build even an empty program. Check its installation; "+
				"builds are confined, and --allow-read grants them a folder. It failed with: %.1000v", b.Shown, c.compiler.path, err)
		}
		return struct{}{}, nil
	})
	return err
}

var missingPart = regexp.MustCompile(`No such file|file not found|undefined reference|cannot find symbol`)

func (b *Bot) compileHint(output string) string {
	if b.Lone && missingPart.MatchString(output) {
		return loneHint
	}
	return confinementHint(output)
}

const loneHint = "\na lone file is built by itself; if the bot has more files, name its folder"

// isCompiledSource matches the text that compilers read.
func isCompiledSource(f *snapshot.File) bool {
	return ByExtension(f).Compiled() || slices.Contains([]string{".h", ".hh", ".hpp"}, f.Ext())
}

// dropping returns a [language.complete] that leaves out what a build by hand
// leaves behind, so that such a build makes no new version.
func dropping(output string) func(*Layout, string, []snapshot.File, Lister) ([]snapshot.File, error) {
	return func(_ *Layout, _ string, files []snapshot.File, _ Lister) ([]snapshot.File, error) {
		pattern := regexp.MustCompile(output)
		return slices.DeleteFunc(files, func(f snapshot.File) bool { return pattern.MatchString(f.Name) }), nil
	}
}
