package sandbox

import (
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// leastRoom is the free space below which a disk counts as full. It is more than none, since a
// program that fails may remove a file as it goes.
const leastRoom = 4 << 20

// lacksRoom leaves out the space that is kept for root, as no bot runs as root.
func lacksRoom(path string) bool {
	var disk unix.Statfs_t
	if unix.Statfs(path, &disk) != nil || disk.Blocks == 0 { // some file systems have no size
		return false
	}
	return disk.Bavail*uint64(disk.Bsize) < leastRoom
}

func noExec(path string) bool {
	var disk unix.Statfs_t
	return unix.Statfs(path, &disk) == nil && disk.Flags&unix.ST_NOEXEC != 0
}

// holdsMachineCode reports whether a folder has a compiled program or library. It follows no link.
func holdsMachineCode(dir string) bool {
	found := false
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // the walk goes on past errors
		if err == nil && entry.Type().IsRegular() && startsWith(path, elfMagic) {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// passedLimit reports whether the group was killed for an excess, or has one in its folders now.
func (p *Process) passedLimit() bool {
	p.mu.Lock()
	killed := p.excess != ""
	p.mu.Unlock()
	return killed || p.inspectFolders(processGroups()[p.pid]) != ""
}
