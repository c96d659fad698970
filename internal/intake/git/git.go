// Package git reads a bot's files as they were at a revision.
//
// The repository may be a stranger's. So only plumbing commands are used, which
// run none of the filters, hooks or transports that its settings may name.
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A Path is a file or folder in a repository. It need not exist now.
type Path struct {
	top  string // the repository's folder
	name string // within it, with slashes
}

// Find finds the repository around an absolute path.
func Find(file string) (Path, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return Path{}, errors.New("git is not installed")
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	dir := file
	for !disk.IsDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	answer, err := Path{top: dir}.output("rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return Path{}, errors.New("it is in no git repository")
	}
	if err != nil {
		return Path{}, err
	}
	top, prefix, _ := strings.Cut(answer, "\n")
	rest, err := filepath.Rel(dir, file)
	return Path{top, path.Join(prefix, filepath.ToSlash(rest))}, err
}

func (p Path) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-C", p.top, "-c", "core.fsmonitor=false", "--literal-pathspecs"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	return cmd
}

func (p Path) output(args ...string) (string, error) {
	out, err := p.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		line, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = fmt.Errorf("git: %s", cmp.Or(strings.TrimPrefix(string(line), "fatal: "), exit.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Commit gives the full hash of a revision.
func (p Path) Commit(revision string) (string, error) {
	if !strings.HasPrefix(revision, "-") && !strings.HasPrefix(revision, "^") {
		if commit, err := p.output("rev-parse", "--verify", "--quiet", revision+"^{commit}"); err == nil {
			return commit, nil
		}
	}
	return "", errors.New("git knows no such revision")
}

// Recent gives the short hashes of the last commits that changed the path.
func (p Path) Recent() []string {
	commits, _ := p.output("rev-list", "--max-count=5", "--abbrev-commit", "HEAD", "--", p.name)
	return strings.Fields(commits)
}

// A blob is a file or a link in a commit.
type blob struct {
	mode uint32
	hash string
	size int64
	name string
}

const linkMode = 0o120000

// list gives the blobs at or under a name, but for hidden ones and clutter below it.
func (p Path) list(commit, name string) (blobs []blob, err error) {
	listing, err := p.output("ls-tree", "-r", "-z", "-l", commit, "--", name)
	for line := range strings.SplitSeq(listing, "\x00") {
		var b blob
		var facts string
		facts, b.name, _ = strings.Cut(line, "\t")
		if _, err := fmt.Sscanf(facts, "%o blob %s %d", &b.mode, &b.hash, &b.size); err != nil {
			continue // a submodule
		}
		below := strings.TrimPrefix(b.name+"/", name+"/")
		if p.name != "." {
			below = strings.TrimPrefix(b.name+"/", p.name+"/")
		}
		if !slices.ContainsFunc(strings.Split(below, "/"), disk.IsClutter) {
			blobs = append(blobs, b)
		}
	}
	return blobs, err
}

// Export writes the path as it was at a commit into an empty folder, and returns
// where it is there. Go source comes with the module around it.
func (p Path) Export(commit, dir string) (string, error) {
	blobs, err := p.list(commit, p.name)
	if err != nil {
		return "", err
	}
	if len(blobs) == 0 {
		return "", errors.New("it is not in that commit")
	}
	if module := p.moduleAround(commit, blobs); module != "" {
		blobs, err = p.list(commit, module)
		if err != nil {
			return "", err
		}
	}
	var size int64
	var names []string
	for _, b := range blobs {
		size += b.size
		names = append(names, b.name)
	}
	if _, err := snapshot.Count(names); err != nil || size > snapshot.MaxBytes {
		return "", snapshot.ErrTooLarge
	}
	return filepath.Join(dir, filepath.FromSlash(p.name)), p.write(blobs, dir)
}

// moduleAround gives the folder of the nearest go.mod for a path that holds Go, or "".
func (p Path) moduleAround(commit string, blobs []blob) string {
	if !slices.ContainsFunc(blobs, func(b blob) bool { return path.Ext(b.name) == ".go" }) {
		return ""
	}
	for dir := p.name; ; dir = path.Dir(dir) {
		if _, err := p.output("cat-file", "-e", commit+":"+path.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == "." {
			return ""
		}
	}
}

func (p Path) write(blobs []blob, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var hashes strings.Builder
	for _, b := range blobs {
		hashes.WriteString(b.hash + "\n")
	}
	cmd := p.command("cat-file", "--batch")
	cmd.Stdin = strings.NewReader(hashes.String())
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		_ = pipe.Close()
		_ = cmd.Wait()
	}()
	contents := bufio.NewReader(pipe)
	for _, b := range blobs {
		if err := b.write(root, contents); err != nil {
			return fmt.Errorf("cannot read %s from git: %w", b.name, disk.Cause(err))
		}
	}
	return nil
}

// write takes the next answer of cat-file: a header, the content and a newline.
func (b blob) write(root *os.Root, contents *bufio.Reader) error {
	header, err := contents.ReadString('\n')
	if err != nil || header != fmt.Sprintf("%s blob %d\n", b.hash, b.size) {
		return errors.New("the repository lacks it")
	}
	content := &io.LimitedReader{R: contents, N: b.size}
	if b.mode == linkMode {
		target, _ := io.ReadAll(content)
		err = root.MkdirAll(path.Dir(b.name), 0o755)
		if err == nil {
			err = root.Symlink(string(target), b.name)
		}
	} else {
		err = disk.Create(root, b.name, fs.FileMode(b.mode).Perm(), content)
	}
	if err == nil {
		_, err = contents.Discard(1)
	}
	return err
}
