package lang

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// A tool is an installed interpreter or compiler, and what it needs when confined.
type tool struct {
	path string
	read []string
	env  []string
}

// id changes when the tool is upgraded.
func (t tool) id() string {
	target, _ := filepath.EvalSymlinks(t.path)
	info, err := os.Stat(target)
	if err != nil {
		return t.path
	}
	return cache.Key(fmt.Sprint(target, info.Size(), info.ModTime().UnixNano(), runtime.GOOS, runtime.GOARCH))
}

// command returns a program that runs the tool.
func (t tool) command(args ...string) process.Program {
	p := process.Program{Path: t.path, Args: append([]string{t.path}, args...)}
	t.grant(&p)
	return p
}

// grant lets a program run the tool, and find it on PATH ahead of the system's.
func (t tool) grant(p *process.Program) {
	p.Read = slices.Compact(slices.Sorted(slices.Values(append(p.Read, t.read...))))
	p.Env = append(p.Env, t.env...)
	addToPath(p, filepath.Dir(t.path))
}

// addToPath puts a folder on a program's PATH, just ahead of the system's.
func addToPath(p *process.Program, dir string) {
	searched := systemPath()
	if i := slices.IndexFunc(p.Env, func(v string) bool { return strings.HasPrefix(v, "PATH=") }); i >= 0 {
		searched = filepath.SplitList(strings.TrimPrefix(p.Env[i], "PATH="))
		p.Env = slices.Delete(p.Env, i, i+1)
	}
	if !slices.Contains(searched, dir) {
		searched = slices.Insert(searched, len(searched)-len(systemPath()), dir)
	}
	p.Env = append(p.Env, "PATH="+strings.Join(searched, string(os.PathListSeparator)))
}

func systemPath() []string {
	return []string{"/usr/local/bin", "/usr/bin", "/bin", "/opt/homebrew/bin"}
}

// prefixOf returns the installation that holds a program in its bin folder.
func prefixOf(program string) string {
	target, _ := filepath.EvalSymlinks(program)
	return filepath.Dir(filepath.Dir(target))
}

// libraries returns the parts of an installation that its programs load.
func libraries(prefix string) []string {
	return partsOf(prefix, "lib", "lib64", "pyvenv.cfg", "ssl/openssl.cnf")
}

// compilerParts returns the parts of an installation that a compiler in it reads.
func compilerParts(prefix string) []string {
	return append(libraries(prefix), partsOf(prefix, "bin", "libexec", "include", "*-linux-*")...)
}

// partsOf returns what patterns match in an installation. It never gives the prefix
// itself, which may be a home folder, nor where a link in it leads.
func partsOf(prefix string, patterns ...string) (paths []string) {
	prefix, err := filepath.EvalSymlinks(prefix)
	if err != nil || !filepath.IsAbs(prefix) {
		return nil
	}
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(prefix), pattern)
		for _, match := range matches {
			path := filepath.Join(prefix, filepath.FromSlash(match))
			if target, _ := filepath.EvalSymlinks(path); target == path {
				paths = append(paths, path)
			}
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

// A memo remembers results for the life of the process. Errors are not remembered.
type memo[T any] struct {
	mu      sync.Mutex
	results map[string]T
}

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if result, ok := m.results[key]; ok {
		return result, nil
	}
	result, err := compute()
	if err == nil {
		if m.results == nil {
			m.results = map[string]T{}
		}
		m.results[key] = result
	}
	return result, err
}

// probes holds what each tool said of itself, since a shim takes longer to start
// than a bot does.
var probes memo[string]

// probe runs one of the user's tools, unconfined, and returns its standard output
// followed by its standard error. No bot may choose the program. It runs in a
// folder where no bot can have put a module or a version file.
func (b *Bot) probe(ctx context.Context, program string, args ...string) (string, error) {
	return probes.get(program+"\x00"+strings.Join(args, "\x00"), func() (string, error) {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		var stderr strings.Builder
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = b.Cache.Dir
		cmd.Stderr = &stderr
		cmd.WaitDelay = time.Second
		out, err := cmd.Output()
		if err != nil {
			return "", fmt.Errorf("%s does not work (%w): %s", program, err, strings.TrimSpace(stderr.String()))
		}
		return string(out) + stderr.String(), nil
	})
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}
