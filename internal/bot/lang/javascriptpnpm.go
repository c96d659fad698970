package lang

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// pnpm puts only links in node_modules. A package's own dependencies lie beside
// the link's target, in a hidden store that a snapshot leaves out. So they are
// added under pnpmDir, at the places where npm would have put them.
const pnpmDir = ".pnpm/"

func isFromPnpm(f snapshot.File) bool { return strings.HasPrefix(f.Name, pnpmDir) }

// pnpmVersionText leaves those files out of the version. The lock file stands for them.
func pnpmVersionText(f *snapshot.File) (string, bool) { return "", isFromPnpm(*f) }

// A nodePackage is a package's name and its real folder.
type nodePackage struct{ name, dir string }

// nodeModules gives the real folder of the package at each place, such as "node_modules/a".
type nodeModules map[string]string

// placeFor says where a dependency must lie for the package at a place to find it,
// or "" if it finds it already.
func (m nodeModules) placeFor(user string, dependency nodePackage) string {
	top := "node_modules/" + dependency.name
	for dir := user; ; dir = path.Dir(dir) { // as Node searches
		found := m[path.Join(dir, top)]
		switch {
		case found == dependency.dir:
			return ""
		case found != "": // another version
			return path.Join(user, top)
		case dir == ".":
			return top
		}
	}
}

func addPnpmDependencies(l *Layout, found Found) ([]snapshot.File, error) {
	files := found.Files
	store := filepath.Join(found.Root, "node_modules", ".pnpm")
	if l.Lone || !disk.IsDir(store) {
		return files, nil
	}
	placed := nodeModules{}
	var queue []string // the places whose dependencies are still to add
	forDevelopment := devDependencies(found.Root)
	for _, p := range packagesIn(filepath.Join(found.Root, "node_modules")) {
		place := "node_modules/" + p.name
		placed[place] = p.dir
		if _, isDev := forDevelopment[p.name]; !isDev {
			queue = append(queue, place)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		for _, dependency := range dependenciesIn(store, placed[user]) {
			place := placed.placeFor(user, dependency)
			if place == "" {
				continue
			}
			added, err := found.List(found.Root, place, dependency.dir)
			if err != nil {
				return nil, err
			}
			for _, f := range added {
				f.Name = pnpmDir + f.Name
				files = append(files, f)
			}
			if len(added) > 0 {
				placed[place] = dependency.dir
				queue = append(queue, place)
			}
		}
	}
	return files, nil
}

func devDependencies(root string) map[string]string {
	var manifest struct{ DevDependencies map[string]string }
	text := disk.Head(filepath.Join(root, "package.json"), snapshot.MaxSource)
	_ = json.Unmarshal(text, &manifest) // Node reports a bad one
	return manifest.DevDependencies
}

// dependenciesIn lists what lies beside a package's folder in pnpm's store.
func dependenciesIn(store, dir string) []nodePackage {
	if !disk.Within(store, dir) {
		return nil
	}
	inStore, _ := filepath.Rel(store, dir)
	release, _, _ := strings.Cut(filepath.ToSlash(inStore), "/")
	return packagesIn(filepath.Join(store, release, "node_modules"))
}

// packagesIn lists a node_modules folder, with links resolved.
func packagesIn(modules string) (packages []nodePackage) {
	for _, pattern := range []string{"[^.@]*", "@*/*"} {
		names, _ := fs.Glob(os.DirFS(modules), pattern)
		for _, name := range names {
			dir, err := filepath.EvalSymlinks(filepath.Join(modules, name))
			if err == nil {
				packages = append(packages, nodePackage{name, dir})
			}
		}
	}
	return packages
}

// placePnpmDependencies gives a bot with files under pnpmDir a folder in which
// they are in their places.
func placePnpmDependencies(ctx context.Context, r *Request) (built, error) {
	if !slices.ContainsFunc(r.Files, isFromPnpm) {
		return unbuilt(r), nil
	}
	dir, err := cachedBuild(ctx, r, r.Entry, nil, func(folder buildFolder) error {
		for _, f := range r.Files {
			name := strings.TrimPrefix(f.Name, pnpmDir)
			err := f.Write(filepath.Join(folder.dir, filepath.FromSlash(name)), 0o444)
			if err != nil && !os.IsExist(err) {
				return err
			}
		}
		return nil
	})
	return built{dir: dir, entry: r.Entry}, err
}
