package lang

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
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
	p.Read = append(p.Read, t.read...)
	slices.Sort(p.Read)
	p.Read = slices.Compact(p.Read)
	p.Env = append(p.Env, t.env...)
	addToPath(p, filepath.Dir(t.path))
}

// addToPath puts a folder on a program's PATH, just ahead of the system's.
func addToPath(p *process.Program, dir string) {
	system := sandbox.SystemPath()
	searched := system
	at := slices.IndexFunc(p.Env, func(variable string) bool { return strings.HasPrefix(variable, "PATH=") })
	if at >= 0 {
		searched = filepath.SplitList(strings.TrimPrefix(p.Env[at], "PATH="))
		p.Env = slices.Delete(p.Env, at, at+1)
	}
	added := searched[:len(searched)-len(system)]
	if !slices.Contains(added, dir) && !slices.Contains(systemFolders(), dir) {
		searched = slices.Concat(added, []string{dir}, system)
	}
	p.Env = append(p.Env, "PATH="+joinList(searched))
}

// joinList joins paths as PATH and Java's class path do.
func joinList(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }

// systemFolders are where Linux and macOS keep their programs. A #! line names them on any system.
func systemFolders() []string {
	return []string{"/usr/local/bin", "/usr/bin", "/bin", "/opt/homebrew/bin"}
}

// isSystemProgram reports whether a path lies in one of the system's folders of programs.
func isSystemProgram(program string) bool {
	return slices.Contains(systemFolders(), filepath.ToSlash(filepath.Dir(program)))
}

// isOnPath reports whether a program lies in a folder of the user's PATH or the system's.
func isOnPath(program string) bool {
	dir, _ := filepath.Split(program) // as it is written: Dir would resolve ".."
	for _, searched := range append(filepath.SplitList(os.Getenv("PATH")), systemFolders()...) {
		if filepath.Clean(searched)+string(filepath.Separator) == dir {
			return true
		}
	}
	return false
}

// lookPath returns the first of these programs that is installed.
func lookPath(names ...string) (string, error) {
	for _, name := range names {
		found, err := exec.LookPath(name)
		if err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s is not installed, or not on PATH", names[0])
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	return info.Mode()&0o111 != 0 || runtime.GOOS == "windows"
}
