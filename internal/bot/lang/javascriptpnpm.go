package lang

import (
	"cmp"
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
// the link's target, in a hidden folder that a snapshot leaves out. So they are
// added under pnpmDir, at the places where npm would have put them.
const pnpmDir = ".pnpm/"

// pnpmVersionText leaves those files out of the version. The lock file stands for them.
func pnpmVersionText(f *snapshot.File) (string, bool) { return "", strings.HasPrefix(f.Name, pnpmDir) }

func addPnpmDependencies(l *Layout, root string, files []snapshot.File, list Lister) ([]snapshot.File, error) {
	store := filepath.Join(root, "node_modules", ".pnpm")
	if l.Lone || !disk.IsDir(store) {
		return files, nil
	}
	var manifest struct{ DevDependencies map[string]string }
	_ = json.Unmarshal(disk.Head(filepath.Join(root, "package.json"), snapshot.MaxSource), &manifest) // Node reports a bad one
	placed := map[string]string{}                                                                     // the real folder of each package, by its place
	var queue []string
	for _, p := range packagesIn(filepath.Join(root, "node_modules")) {
		placed["node_modules/"+p.name] = p.dir
		if _, isDev := manifest.DevDependencies[p.name]; !isDev {
			queue = append(queue, "node_modules/"+p.name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		if !disk.Within(store, placed[user]) {
			continue
		}
		own, _ := filepath.Rel(store, placed[user])
		own, _, _ = strings.Cut(filepath.ToSlash(own), "/")
		for _, p := range packagesIn(filepath.Join(store, own, "node_modules")) {
			place := "node_modules/" + p.name
			found := ""
			for dir := user; found == "" && dir != "."; { // as Node searches
				found = placed[dir+"/node_modules/"+p.name]
				dir = path.Dir(dir)
			}
			found = cmp.Or(found, placed[place])
			if found == p.dir {
				continue
			} else if found != "" {
				place = user + "/" + place
			}
			added, err := list(root, place, p.dir)
			if err != nil {
				return nil, err
			}
			for _, f := range added {
				f.Name = pnpmDir + f.Name
				files = append(files, f)
			}
			if len(added) > 0 {
				placed[place] = p.dir
				queue = append(queue, place)
			}
		}
	}
	return files, nil
}

type nodePackage struct{ name, dir string }

// packagesIn lists a node_modules folder, with links resolved.
func packagesIn(modules string) (packages []nodePackage) {
	for _, pattern := range []string{"[^.@]*", "@*/*"} {
		names, _ := fs.Glob(os.DirFS(modules), pattern)
		for _, name := range names {
			if dir, err := filepath.EvalSymlinks(filepath.Join(modules, name)); err == nil {
				packages = append(packages, nodePackage{name, dir})
			}
		}
	}
	return packages
}

// placePnpmDependencies gives a bot with files under pnpmDir a folder in which
// they are in their places.
func (b *Bot) placePnpmDependencies(ctx context.Context) (err error) {
	if !slices.ContainsFunc(b.Files, func(f snapshot.File) bool { return strings.HasPrefix(f.Name, pnpmDir) }) {
		return nil
	}
	b.dir, err = b.cachedBuild(ctx, b.Entry, nil, func(dir string) error {
		for _, f := range b.Files {
			if err := f.Write(filepath.Join(dir, filepath.FromSlash(strings.TrimPrefix(f.Name, pnpmDir))), 0o444); err != nil && !os.IsExist(err) {
				return err
			}
		}
		return nil
	})
	return err
}
