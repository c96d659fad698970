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
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func isBuildScript(name string) bool { return name == "build" || name == "build.sh" }

// buildScriptOf returns the name of the script that builds a bot, or "". It goes
// with an entry point named run, or is itself the entry point and makes run.
func buildScriptOf(l Layout, files []snapshot.File) string {
	if l.Lone || !slices.Contains([]string{"build", "build.sh", "run", "run.sh"}, l.Entry) {
		return ""
	}
	for _, name := range []string{"build" + path.Ext(l.Entry), "build"} {
		f := snapshot.Named(files, name)
		if f != nil && !isMachineCode(f.Head(headerSize)) {
			return name
		}
	}
	return ""
}

// A scriptBuild is a bot's own script, which leaves the bot's entry point in a copy of its folder.
type scriptBuild struct {
	script  string
	entry   string
	command process.Program
}

// runBuildScript runs the bot's build script, if it has one.
func runBuildScript(ctx context.Context, r *Request) (built, error) {
	s := scriptBuild{script: buildScriptOf(r.Layout, r.Files), entry: r.Entry}
	if s.script == "" {
		return standInForVenv(ctx, r)
	}
	if s.entry == s.script {
		s.entry = "run"
	}
	var err error
	s.command, err = scriptCommand(ctx, r, built{dir: r.Dir, entry: s.script})
	if err != nil {
		return built{}, err
	}
	key := grantCompilers(ctx, r, &s.command)
	key = append(key, s.command.Env...)
	dir, err := cachedBuild(ctx, r, s.entry, key, func(f buildFolder) error { return s.run(ctx, f) })
	return built{dir: dir, entry: s.entry}, err
}

// grantCompilers lets a script call any compiler, as make may, and returns their ids.
// One that is missing shows in the script's failure.
func grantCompilers(ctx context.Context, r *Request, script *process.Program) (ids []string) {
	for _, l := range languages() {
		if l.compiler.find == nil {
			continue
		}
		found, err := l.compiler.find(ctx, r)
		if err == nil {
			found.grant(script)
			ids = append(ids, found.id())
		}
	}
	return ids
}

func (s scriptBuild) run(ctx context.Context, f buildFolder) error {
	if err := f.copyFiles(); err != nil {
		return err
	}
	if err := restoreVendoredCrates(f.dir); err != nil {
		return err
	}
	// The script may run others beside it, or what it has compiled.
	script := filepath.Join(f.dir, s.script)
	if err := os.Chmod(script, 0o755); err != nil {
		return err
	}
	if err := checkRunnable(f.request, script); err != nil {
		return err
	}
	s.command.Dir = f.dir
	err := f.run(ctx, s.command, longBuild)
	failure, failed := errors.AsType[*runFailure](err)
	if failed {
		return s.blame(f, failure)
	}
	if err != nil {
		return err
	}
	entry := filepath.Join(f.dir, s.entry)
	if !disk.Exists(entry) || disk.IsDir(entry) {
		return buildFailuref("%s left no file named %s; that is the program or script that the arena starts", s.script, s.entry)
	}
	if f.request.Venv {
		_ = os.Symlink(f.request.VenvPath(), filepath.Join(f.dir, ".venv")) // as in the snapshot
	}
	return nil
}

var (
	// notFound matches what shells and make say of a command that is not on PATH.
	notFound  = regexp.MustCompile(`(?m)(?:^|: )([\w+.-]+): (?:(?:[Cc]ommand )?not found|No such file or directory\nmake.*Error 127)`)
	errorLine = regexp.MustCompile(`(?i)\berror[:\[]`)
)

// buildPrograms gives the Debian package of each program that builds commonly call.
var buildPrograms = map[string]string{
	"make": "make", "cmake": "cmake",
	"cc": "gcc", "gcc": "gcc", "c++": "g++", "g++": "g++", "clang": "clang", "clang++": "clang",
	"rustc": "rustc", "cargo": "cargo",
	"javac": "default-jdk", "jar": "default-jdk", "mvn": "maven", "kotlinc": "kotlin",
	"go": "golang", "ghc": "ghc", "ocamlopt": "ocaml", "gfortran": "gfortran",
	"python3": "python3", "node": "nodejs", "npm": "npm",
}

// blame blames the machine for a compiler that it lacks or hides, and the bot for all else.
func (s scriptBuild) blame(f buildFolder, failure *runFailure) error {
	r := f.request
	for _, match := range notFound.FindAllStringSubmatch(failure.output, -1) {
		program := match[1]
		found, err := lookPath(program)
		switch {
		case err == nil && !isSystemProgram(found):
			return Unavailablef("%s needs %s, which a confined build cannot reach; "+
				"grant the folder of its installation with --allow-read", r.Shown, found)
		case err != nil && buildPrograms[program] != "":
			return lacking(r, program, withInstallHint(err, buildPrograms[program], ""))
		}
	}
	if config := cargoConfigAbove(r); config != "" && strings.Contains(failure.output, config) {
		return Unavailablef("%s needs Cargo, which stops at %s, a file that a confined build may not read; "+
			"set DICEARENA_CACHE to a folder outside %s", r.Shown, config, filepath.Dir(filepath.Dir(config)))
	}
	output := forAuthor(r, fromFirstError(failure.output), f.dir, nil)
	detail := fmt.Sprintf("%s ended with %s\n%s", s.script, failure.exit, output)
	return &Failure{"build", strings.TrimSpace(detail) + confinementHint(r, failure.output)}
}

// fromFirstError drops the progress of the steps that worked, which a script prints before its error.
func fromFirstError(output string) string {
	lines := strings.Split(output, "\n")
	first := max(0, len(lines)-maxErrorLines)
	firstError := slices.IndexFunc(lines, errorLine.MatchString)
	if firstError >= 0 {
		first = min(first, firstError)
	}
	return strings.Join(lines[first:], "\n")
}
