package lang

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// An interpreter is a program that runs scripts, and what it needs to.
type interpreter struct {
	path string
	read []string
	env  []string
}

// interpreted runs the bot's entry file with an interpreter and its flags.
func (b *Bot) interpreted(ctx context.Context, name string, flags ...string) (process.Program, error) {
	find := find(func(l language) bool { return l.command != "" && strings.HasPrefix(path.Base(name), l.command) }).interpreter
	if find == nil {
		find = func(context.Context, *Bot, string) (interpreter, error) { return namedInterpreter(name) }
	}
	in, err := find(ctx, b, name)
	if err != nil {
		return process.Program{}, Unavailablef("%s needs %s: %v", b.Shown, name, err)
	}
	p := b.program(true, slices.Concat([]string{in.path}, flags, []string{"./" + b.Entry})...)
	in.grant(&p)
	return p, nil
}

// grant lets a program run the interpreter, and find it on PATH ahead of the system's.
func (in interpreter) grant(p *process.Program) {
	p.Read = slices.Compact(slices.Sorted(slices.Values(append(p.Read, in.read...))))
	p.Env = append(p.Env, in.env...)
	searched := systemPath()
	if i := slices.IndexFunc(p.Env, func(v string) bool { return strings.HasPrefix(v, "PATH=") }); i >= 0 {
		searched = filepath.SplitList(strings.TrimPrefix(p.Env[i], "PATH="))
		p.Env = slices.Delete(p.Env, i, i+1)
	}
	if dir := filepath.Dir(in.path); !slices.Contains(searched, dir) {
		searched = slices.Insert(searched, len(searched)-len(systemPath()), dir)
	}
	p.Env = append(p.Env, "PATH="+strings.Join(searched, string(os.PathListSeparator)))
}

func systemPath() []string {
	return []string{"/usr/local/bin", "/usr/bin", "/bin", "/opt/homebrew/bin"}
}

// isInstalledProgram reports whether a name is the path of machine code. An
// interpreter that is itself a script is a shim, which cannot run confined.
func isInstalledProgram(name string) bool {
	return filepath.IsAbs(name) && isExecutable(name) && systemOf(disk.Head(name, headerSize)) != ""
}

// namedInterpreter finds a program at its path, or else on PATH. The name may
// come from a bot, so the program is not run to learn more.
func namedInterpreter(name string) (interpreter, error) {
	if isInstalledProgram(name) {
		return installedAt(name), nil
	}
	found, err := lookPath(path.Base(name))
	return installedAt(found), err
}

// installedAt describes an interpreter that a bot named by its path. The bot may
// read it only if the user has it on PATH or it is a Python.
func installedAt(exe string) interpreter {
	in := interpreter{path: exe, env: pythonEnv()}
	target, err := filepath.EvalSymlinks(exe)
	if err == nil && (isPython(target) || slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(exe))) {
		in.read = append(libraries(filepath.Dir(filepath.Dir(target))), target)
	}
	return in
}

// libraries returns the parts of an installation that its programs load: never
// the prefix itself, which may be a home folder, nor where a link in it leads.
func libraries(prefix string) (paths []string) {
	prefix, err := filepath.EvalSymlinks(prefix)
	if err != nil {
		return nil
	}
	for _, name := range []string{"lib", "lib64", "pyvenv.cfg"} {
		if info, err := os.Lstat(filepath.Join(prefix, name)); err == nil && info.Mode()&os.ModeSymlink == 0 {
			paths = append(paths, filepath.Join(prefix, name))
		}
	}
	return paths
}

// realPaths returns those of the paths that exist, with links resolved.
func realPaths(paths ...string) (resolved []string) {
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			resolved = append(resolved, target)
		}
	}
	return resolved
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}

func lookPath(names ...string) (string, error) {
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s is not installed, or not on PATH", names[0])
}

// probes remembers what each interpreter said of itself, since a shim takes
// longer to start than a bot does.
var probes = struct {
	sync.Mutex
	answers map[string][]string
}{answers: map[string][]string{}}

// probe runs one of the user's interpreters and returns the lines it prints. It
// runs in a folder where no bot can have put a module or a version file.
func probe(ctx context.Context, dir, program string, args ...string) ([]string, error) {
	probes.Lock()
	defer probes.Unlock()
	if lines, ok := probes.answers[program]; ok {
		return lines, nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s does not work (%w): %s", program, err, strings.TrimSpace(stderr.String()))
	}
	lines := strings.Split(strings.TrimRight(string(out), "\r\n"), "\n")
	probes.answers[program] = lines
	return lines, nil
}
