package sandbox

import (
	"debug/buildinfo"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/live"
)

// Some files stay hidden even in a folder that bots may read: every installed dicearena, which would
// tell a bot the best hold, and the arena's own files, which hold the dice and the other bots.

// anyEnding, at the end of a hidden path, stands for the rest of any name.
const anyEnding = "*"

// secrets gives the cache, the databases that are open or in the default place, and the scratch folders.
func secrets(scratch string) []string {
	cacheDir, _ := cache.Locate() // without a cache there is none to hide
	hidden := disk.RealPaths(cacheDir)
	databases := append(live.Paths(), os.Getenv("DICEARENA_DB"), "dicearena.db")
	for _, database := range disk.RealPaths(databases...) {
		hidden = append(hidden, database+anyEnding)
	}
	for _, parent := range disk.RealPaths(filepath.Dir(scratch)) {
		hidden = append(hidden, filepath.Join(parent, scratchPrefix+anyEnding))
	}
	return hidden
}

func hides(hidden, path string) bool {
	start, open := strings.CutSuffix(hidden, anyEnding)
	return path == start || open && strings.HasPrefix(path, start)
}

const (
	arenaName    = "dicearena"
	arenaPackage = "github.com/dicearena/dicearena/cmd/dicearena"
	// leastArenaSize spares the search from opening small programs.
	leastArenaSize = 8 << 20
	// searchAgain is how long a server may overlook a copy that is installed while it runs.
	searchAgain = time.Minute
)

var (
	// programFolder matches the folders in which a copy is looked for under any name.
	programFolder = regexp.MustCompile(`^(s?bin|libexec)$`)
	// installFolder matches those that the search enters at any depth. It takes milliseconds, where
	// a walk through all of /usr would take longer than many a tournament.
	installFolder = regexp.MustCompile(`^(s?bin|libexec|lib|python[\d.t]*|(site|dist)-packages|venvs?|.*dicearena.*)$`)
)

// arenas remembers the copies that each folder leads to.
var arenas struct {
	sync.Mutex
	since    time.Time
	commands []string // the running program, and those on PATH
	byFolder map[string][]string
}

// installedArenas gives the real paths of the running program, of each dicearena on PATH, and of the
// copies in some folders.
func installedArenas(folders []string) []string {
	arenas.Lock()
	defer arenas.Unlock()
	if time.Since(arenas.since) > searchAgain {
		self, _ := os.Executable() // one that has been removed needs no hiding
		arenas.since = time.Now()
		arenas.commands = append(disk.RealPaths(self), arenasOnPath()...)
		arenas.byFolder = map[string][]string{}
	}
	found := slices.Clone(arenas.commands)
	for _, folder := range folders {
		copies, searched := arenas.byFolder[folder]
		if !searched {
			copies = searchArenas(folder, true)
			arenas.byFolder[folder] = copies
		}
		found = append(found, copies...)
	}
	return found
}

// arenasOnPath also gives those that an earlier one shadows.
func arenasOnPath() (found []string) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path := filepath.Join(dir, arenaName); isArena(path) {
			found = append(found, disk.RealPaths(path)...)
		}
	}
	return found
}

// searchArenas looks in a folder and the install folders below it. At the top it enters every folder.
func searchArenas(dir string, top bool) (found []string) {
	entries, _ := os.ReadDir(dir) // what the arena cannot list, a bot cannot either
	anyName := programFolder.MatchString(filepath.Base(dir))
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir():
			if top || installFolder.MatchString(name) {
				found = append(found, searchArenas(filepath.Join(dir, name), false)...)
			}
		case anyName || strings.Contains(name, arenaName):
			if path := filepath.Join(dir, name); isArena(path) {
				found = append(found, disk.RealPaths(path)...)
			}
		}
	}
	return found
}

// isArena knows the program by its name, or else by what Go recorded when it was built.
func isArena(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if filepath.Base(path) == arenaName {
		return true
	}
	if info.Size() < leastArenaSize {
		return false
	}
	file, err := live.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// Without this section, buildinfo would search all the program's data.
	program, err := elf.NewFile(file)
	if err != nil || program.Section(".go.buildinfo") == nil {
		return false
	}
	built, err := buildinfo.Read(file)
	return err == nil && built.Path == arenaPackage
}

// readRulesWithout grants a real path, except for some files. Landlock cannot take a file out of a
// granted folder, so a folder that holds one may only be listed, and its entries are granted singly.
func readRulesWithout(path string, hidden []string) []landlock.Rule {
	var inside []string
	for _, file := range hidden {
		if disk.Within(path, file) {
			inside = append(inside, file)
		}
	}
	if len(inside) == 0 {
		return readRules(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil || slices.Contains(inside, path) {
		return nil
	}
	rules := []landlock.Rule{landlock.PathAccess(ll.AccessFSReadDir, path).IgnoreIfMissing()}
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		isHidden := slices.ContainsFunc(inside, func(hidden string) bool { return hides(hidden, inner) })
		// A rule for a link would grant its target, wherever that lies.
		if !isHidden && entry.Type()&os.ModeSymlink == 0 {
			rules = append(rules, readRulesWithout(inner, inside)...)
		}
	}
	return rules
}
