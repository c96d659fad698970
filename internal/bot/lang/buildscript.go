package lang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func isBuildScript(name string) bool { return name == "build" || name == "build.sh" }

// buildScript returns the name of the script that builds the bot, or "". It goes
// with an entry point named run, or is itself the entry point and makes run.
func (b *Bot) buildScript() string {
	if b.Lone || !isBuildScript(b.Entry) && b.Entry != "run" && b.Entry != "run.sh" {
		return ""
	}
	for _, name := range []string{"build" + path.Ext(b.Entry), "build"} {
		if f := snapshot.Named(b.Files, name); f != nil && systemOf(f.Head(headerSize)) == "" {
			return name
		}
	}
	return ""
}

// runBuildScript runs the bot's build script, if it has one, in a copy of its
// folder. From then on that copy is the bot's folder, and run its entry point.
func (b *Bot) runBuildScript(ctx context.Context) error {
	builder := *b
	builder.Entry = b.buildScript()
	if builder.Entry == "" {
		return nil
	}
	p, err := builder.scriptCommand(ctx)
	if err != nil {
		return err
	}
	var key []string
	for _, l := range languages() {
		if l.compiler == nil {
			continue
		}
		// Any of them may be called by make. One that is missing shows in the script's failure.
		if compiler, err := l.compiler(ctx, b); err == nil {
			compiler.grant(&p)
			key = append(key, compiler.id())
		}
	}
	if b.Entry == builder.Entry {
		b.Entry = "run"
	}
	dir, err := b.cachedBuild(ctx, b.Entry, append(key, p.Env...), func(dir string) error {
		if err := b.copyForBuild(dir); err != nil {
			return err
		}
		for _, l := range languages() {
			if l.beforeScript != nil {
				if err := l.beforeScript(dir); err != nil {
					return err
				}
			}
		}
		p.Dir = dir
		err := b.runBuild(ctx, p, longBuild, dir)
		if failure, ok := errors.AsType[*runFailure](err); ok {
			return b.scriptFailure(builder.Entry, failure, dir)
		} else if err != nil {
			return err
		}
		if !disk.Exists(filepath.Join(dir, b.Entry)) || disk.IsDir(filepath.Join(dir, b.Entry)) {
			return &Failure{"build", fmt.Sprintf("%s left no file named %s; that is the program or script that the arena starts", builder.Entry, b.Entry)}
		}
		if venv := b.VenvPath(); venv != "" {
			_ = os.Symlink(venv, filepath.Join(dir, ".venv")) // as in the snapshot
		}
		return nil
	})
	b.dir = dir
	return err
}

// notFound matches what shells and make say of a command that is not on PATH.
var notFound = regexp.MustCompile(`(?m)(?:^|: )([\w+.-]+): (?:(?:[Cc]ommand )?not found|No such file or directory\nmake.*Error 127)`)

// buildPrograms gives the Debian package of each program that builds commonly call.
var buildPrograms = map[string]string{
	"make": "make", "cmake": "cmake", "cc": "gcc", "gcc": "gcc", "c++": "g++", "g++": "g++", "clang": "clang", "clang++": "clang",
	"rustc": "rustc", "cargo": "cargo", "javac": "default-jdk", "jar": "default-jdk", "mvn": "maven", "go": "golang",
	"ghc": "ghc", "ocamlopt": "ocaml", "kotlinc": "kotlin", "gfortran": "gfortran", "python3": "python3", "node": "nodejs", "npm": "npm",
}

// scriptFailure blames the machine for a compiler that it lacks or hides, and the
// bot for all else.
func (b *Bot) scriptFailure(script string, failure *runFailure, dir string) error {
	for _, match := range notFound.FindAllStringSubmatch(failure.output, -1) {
		if found, err := lookPath(match[1]); err == nil && !slices.Contains(systemPath(), filepath.Dir(found)) {
			return Unavailablef("%s needs %s, which a confined build cannot reach; grant the folder of its installation with --allow-read", b.Shown, found)
		} else if debian := buildPrograms[match[1]]; err != nil && debian != "" {
			return Unavailablef("%s needs %s: %v; %s", b.Shown, match[1], err, installHint(debian, ""))
		}
	}
	// A script's error comes last, after the progress of the steps that worked.
	lines := strings.Split(failure.output, "\n")
	first := max(0, len(lines)-maxErrorLines)
	if i := slices.IndexFunc(lines, errorLine.MatchString); i >= 0 {
		first = min(first, i)
	}
	detail := fmt.Sprintf("%s ended with %s\n%s", script, failure.exit, b.forAuthor(strings.Join(lines[first:], "\n"), dir))
	return &Failure{"build", strings.TrimSpace(detail) + confinementHint(failure.output)}
}

var errorLine = regexp.MustCompile(`(?i)\berror[:\[]`)
