package lang

import (
	"io/fs"
	"os"
	"path/filepath"
)

// An installation is the folder above a tool's bin folder. It may be a home folder,
// so a confined program is granted only parts of it.
type installation string

// installationOf follows any link to a program.
func installationOf(program string) installation {
	target, _ := filepath.EvalSymlinks(program)
	return installation(filepath.Dir(filepath.Dir(target)))
}

func (i installation) path(name string) string {
	return filepath.Join(string(i), filepath.FromSlash(name))
}

// libraries returns the parts that its programs load.
func (i installation) libraries() []string {
	return i.parts("lib", "lib64", "pyvenv.cfg", "ssl/openssl.cnf")
}

// compilerParts returns the parts that a compiler in it reads.
func (i installation) compilerParts() []string {
	return append(i.libraries(), i.parts("bin", "libexec", "include", "*-linux-*")...)
}

// parts returns the real paths that patterns match, but never where a link in it leads.
func (i installation) parts(patterns ...string) (paths []string) {
	root, err := filepath.EvalSymlinks(string(i))
	if err != nil || !filepath.IsAbs(root) {
		return nil
	}
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are well formed
		for _, match := range matches {
			path := installation(root).path(match)
			target, _ := filepath.EvalSymlinks(path)
			if target == path {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
