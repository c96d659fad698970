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

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A compiler is a language's compiler. A build script needs only find; the rest is for [compile].
type compiler struct {
	find func(ctx context.Context, r *Request) (tool, error)
	plan func(r *Request, found tool) (buildPlan, error)
	// makesFolder is set if the product is all of outputDir, and not an executable in it.
	makesFolder bool
	// sample is the smallest program in the language.
	sample string
	// hint, if set, gives advice on the compiler's errors, on a line of its own, or "".
	hint func(output string) string
}

// A buildPlan turns a copy of a bot's folder into the product.
type buildPlan struct {
	// renamed files are renamed before the first step.
	renamed renamed
	steps   []process.Program
}

// outputDir holds what a compiler makes. Being hidden, it is none of the bot's own.
const outputDir = ".out"

// executable is the product of a compilation to machine code.
func executable() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(outputDir, "bot.exe")
	}
	return filepath.Join(outputDir, "bot")
}

// compile builds a bot by calling its language's compiler.
func compile(ctx context.Context, r *Request) (built, error) {
	c := r.Kind.language().compiler
	found, err := c.find(ctx, r)
	if err != nil {
		return built{}, err
	}
	product := executable()
	if c.makesFolder {
		product = outputDir
	}
	dir, err := cachedBuild(ctx, r, product, []string{found.id()}, func(f buildFolder) error {
		return c.build(ctx, f, found)
	})
	// The compiler's own installation may supply the C++ library.
	return built{dir: r.Dir, product: filepath.Join(dir, product), libraries: installationOf(found.path).libraries()}, err
}

var missingPart = regexp.MustCompile(`No such file|file not found|undefined reference|cannot find symbol`)

// build compiles the bot, and says whose failure it is if that fails.
func (c compiler) build(ctx context.Context, f buildFolder, found tool) error {
	r := f.request
	plan, err := c.plan(r, found)
	if err != nil {
		return err
	}
	err = plan.run(ctx, f)
	failure, failed := errors.AsType[*runFailure](err)
	if !failed {
		return err
	}
	if err := c.trySample(ctx, r, found); err != nil {
		return err
	}

	detail := forAuthor(r, failure.output, f.dir, plan.renamed)
	if detail == "" {
		detail = "the compiler ended with " + failure.exit
	}
	if r.Lone && missingPart.MatchString(failure.output) {
		detail += loneHint
	} else {
		detail += confinementHint(r, failure.output)
	}
	if c.hint != nil {
		detail += c.hint(failure.output)
	}
	return &Failure{"build", detail}
}

// workingCompilers holds those that have compiled their sample.
var workingCompilers memo

// trySample fails if the compiler can build nothing here, as when it lacks a
// linker or the sandbox hides a part of it. A bot is blamed only if it can.
func (c compiler) trySample(ctx context.Context, r *Request, found tool) error {
	_, err := workingCompilers.get(fmt.Sprint(found, r.Kind, r.Limits), func() (string, error) {
		dir, err := r.Cache.TempDir()
		if err != nil {
			return "", err
		}
		defer os.RemoveAll(dir)
		file := snapshot.File{Name: "main" + r.Kind.language().extensions[0]}
		setContent(&file, []byte(c.sample))
		sample := *r
		sample.Snapshot = &snapshot.Snapshot{Files: []snapshot.File{file}, Cache: r.Cache}
		plan, err := c.plan(&sample, found)
		if err == nil {
			err = plan.run(ctx, buildFolder{&sample, dir})
		}
		if err != nil {
			return "", Unavailablef("cannot build %s: %s does not build even an empty program. Check its installation; "+
				"builds are confined, and --allow-read grants them a folder. It failed with: %.1000v", r.Shown, found.path, err)
		}
		return "", nil
	})
	return err
}

// run leaves only outputDir in the folder. The bot plays in its snapshot, so the
// cache needs no second copy.
func (p buildPlan) run(ctx context.Context, f buildFolder) error {
	if err := f.copyFiles(); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(f.dir, outputDir), 0o755); err != nil {
		return err
	}
	for name, original := range p.renamed {
		if err := os.Rename(filepath.Join(f.dir, original), filepath.Join(f.dir, name)); err != nil {
			return renameFailure(original, name, err)
		}
	}
	for _, step := range p.steps {
		step.Dir = f.dir
		if err := f.run(ctx, step, shortBuild); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		if entry.Name() != outputDir {
			err = errors.Join(err, os.RemoveAll(filepath.Join(f.dir, entry.Name())))
		}
	}
	return err
}

// renameFailure blames the bot for a name that no file can have.
func renameFailure(original, name string, err error) error {
	if disk.IsMachineFault(err) {
		return err
	}
	return buildFailuref("%s cannot be given the name %s, which its compiler needs: %v", original, name, errors.Unwrap(err))
}

// isCompiledSource matches the text that compilers read.
func isCompiledSource(f *snapshot.File) bool {
	return ByExtension(f).Compiled() || slices.Contains([]string{".h", ".hh", ".hpp"}, f.Ext())
}
