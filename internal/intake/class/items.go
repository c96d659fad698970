package class

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/intake/archive"
)

// maxBytes is the most that the archive of a class may unpack to.
const maxBytes = 4 << 30

// An item is a file, folder or link at the top of a class.
type item struct {
	name       string
	kind       fs.FileMode // its type bits
	repository bool
	path       string
	err        error // why it cannot be read
}

// A lister gives the items in one folder of a class, by name and less clutter.
type lister func(dir string) []item

var entryPoint = regexp.MustCompile(`(?i)^((bot|main|run|__main__|index)(\.[a-z.]+)?|src)$`)

// unwrap gives the folder that holds the students, which may lie inside others
// that hold nothing else. In a class of one, the only folder is the student's.
func unwrap(list lister, dir string) string {
	for inner := dir; ; {
		items := list(inner)
		switch {
		case len(readLabels(namesOf(items))) > 0:
			return inner
		case slices.ContainsFunc(items, func(it item) bool { return entryPoint.MatchString(it.name) && it.name != "index.html" }):
			return dir
		case len(items) > 1 || len(items) == 1 && archive.Is(items[0].name):
			return inner
		case len(items) == 0 || !items[0].kind.IsDir() || items[0].repository:
			return dir
		}
		inner = path.Join(inner, items[0].name)
	}
}

func namesOf(items []item) (names []string) {
	for _, it := range items {
		names = append(names, it.name)
	}
	return names
}

// itemsInFolder also gives the folder, within the class, that holds them.
func itemsInFolder(class string) (items []item, dir string, err error) {
	list := func(dir string) (items []item) {
		var entries []fs.DirEntry
		entries, err = os.ReadDir(filepath.Join(class, dir))
		for _, entry := range entries {
			if at := filepath.Join(class, dir, entry.Name()); !disk.IsClutter(entry.Name()) {
				items = append(items, item{name: entry.Name(), kind: entry.Type(), path: at, repository: entry.IsDir() && disk.Exists(filepath.Join(at, ".git"))})
			}
		}
		return items
	}
	dir = unwrap(list, "")
	items = list(dir)
	return items, dir, disk.Cause(err)
}

// itemsInArchive unpacks each item into a folder of its own in temp. It also gives
// the names of the members that lie outside the class.
func itemsInArchive(class, temp string) (items []item, dir string, strays []string, err error) {
	a, err := archive.Open(class, maxBytes)
	if err != nil {
		return nil, "", nil, err
	}
	list := func(dir string) []item { return listMembers(a.Members, dir) }
	if top := list(""); len(top) == 1 && top[0].kind.IsDir() && top[0].name == archive.Stem(filepath.Base(class)) {
		dir = top[0].name
	}
	dir = unwrap(list, dir)
	items = list(dir)
	if len(items) > maxItems {
		return items, dir, nil, nil
	}

	parts := make([]*archive.Part, len(items))
	numbers := map[string]int{}
	for i, it := range items {
		parts[i] = &archive.Part{Dir: filepath.Join(temp, strconv.Itoa(i))}
		numbers[it.name] = i
		// An item's own name may be too long for this file system.
		items[i].path = parts[i].Dir
		if !it.kind.IsDir() {
			items[i].path = filepath.Join(parts[i].Dir, "file")
		}
	}
	for _, m := range a.Members {
		name, rest, inside := below(m.Name, dir)
		i, listed := numbers[name]
		switch {
		case leadsOut(m.Name):
			strays = append(strays, m.Name)
		case !inside || !listed:
		case items[i].kind.IsRegular():
			parts[i].Add(m, "file")
		case items[i].kind.IsDir() && rest != "":
			parts[i].Add(m, rest)
		}
	}
	err = a.Unpack(parts...)
	for i, p := range parts {
		items[i].err = p.Err
	}
	return items, dir, strays, err
}

func leadsOut(member string) bool {
	first, _, _ := strings.Cut(member, "/")
	return first == "" || first == ".." || len(first) == 2 && first[1] == ':'
}

// below splits a member's name into that of an item in dir, and the rest.
func below(member, dir string) (name, rest string, inside bool) {
	inside = true
	if dir != "" {
		member, inside = strings.CutPrefix(member, dir+"/")
	}
	name, rest, _ = strings.Cut(member, "/")
	return name, rest, inside
}

func listMembers(members []archive.Member, dir string) []item {
	const deepest = 8 // of the folders around a class
	byName := map[string]item{}
	for _, m := range members {
		name, rest, inside := below(m.Name, dir)
		if !inside || leadsOut(m.Name) || disk.IsClutter(name) || strings.Count(dir, "/") >= deepest {
			continue
		}
		it := byName[name]
		it.name = name
		if rest != "" || m.Mode.IsDir() {
			it.kind = fs.ModeDir
		} else if !it.kind.IsDir() {
			it.kind = m.Mode.Type()
		}
		it.repository = it.repository || strings.HasPrefix(rest+"/", ".git/")
		byName[name] = it
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b item) int { return strings.Compare(a.name, b.name) })
}
