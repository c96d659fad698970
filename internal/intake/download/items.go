package download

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
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/student"
)

// maxBytes is the most that the archive of a class may unpack to.
const maxBytes = 4 << 30

// An item is a file, folder or link at the top of a class.
type item struct {
	name       string
	kind       fs.FileMode // its type bits
	repository bool
	// dos is set if an archive had its name in a code page.
	dos  bool
	path string
	err  error // why it cannot be read
}

// person gives a part of the item's name as that of a person. The code page that zip files
// are read in has signs where Western Europe's has letters such as ø and ã.
func (it item) person(part string) string {
	if it.dos {
		part, _ = charmap.CodePage437.NewEncoder().String(part) // it was decoded from that
	}
	if it.dos || !utf8.ValidString(part) {
		part, _ = charmap.CodePage850.NewDecoder().String(part) // every byte has a meaning
	}
	return student.Tidy(part)
}

// A top is the level of a download at which the submissions lie.
type top struct {
	items []item // by name
	dir   string // the folder that holds them, within the download
	// strays are the names of an archive's members that lead out of it.
	strays   []string
	unpacked bool
}

// readTop unpacks into temp, if the download is an archive.
func readTop(source, temp string) (top, error) {
	if disk.IsDir(source) {
		return topOfFolder(source)
	}
	return topOfArchive(source, temp)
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
		case isPlatforms(items):
			return inner
		case slices.ContainsFunc(items, item.isEntryPoint):
			return dir
		case len(items) > 1 || len(items) == 1 && archive.Is(items[0].name):
			return inner
		case len(items) == 0 || !items[0].kind.IsDir() || items[0].repository:
			return dir
		}
		inner = path.Join(inner, items[0].name)
	}
}

func (it item) isEntryPoint() bool { return entryPoint.MatchString(it.name) && it.name != "index.html" }

func isPlatforms(items []item) bool {
	s, _ := sortOut(items, "")
	return s.platform != ""
}

func topOfFolder(class string) (t top, err error) {
	list := func(dir string) (items []item) {
		var entries []fs.DirEntry
		entries, err = os.ReadDir(filepath.Join(class, dir))
		for _, entry := range entries {
			it := item{name: entry.Name(), kind: entry.Type(), path: filepath.Join(class, dir, entry.Name())}
			it.repository = entry.IsDir() && disk.Exists(filepath.Join(it.path, ".git"))
			if !disk.IsClutter(it.name) {
				items = append(items, it)
			}
		}
		return items
	}
	t.dir = unwrap(list, "")
	t.items = list(t.dir)
	return t, disk.Cause(err)
}

// topOfArchive unpacks each item into a folder of its own in temp.
func topOfArchive(class, temp string) (top, error) {
	a, err := archive.Open(class, maxBytes)
	if err != nil {
		return top{}, err
	}
	list := func(dir string) []item { return listMembers(a.Members, dir) }
	dir := ""
	own := archive.Stem(filepath.Base(class))
	if outer := list(""); len(outer) == 1 && outer[0].kind.IsDir() && outer[0].name == own {
		dir = own
	}
	dir = unwrap(list, dir)
	items := list(dir)
	t := top{items: items, dir: dir, unpacked: true}
	if len(items) > maxItems {
		return t, nil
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
			t.strays = append(t.strays, m.Name)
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
	slices.Sort(t.strays)
	return t, err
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
		it.dos = m.DOS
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
