package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
)

// maxScratchSize is what a bot may write in its scratch folder.
const maxScratchSize = 256 << 20

// inspectDisks gives the error of a disk that has been full since the program started, or that
// refuses to execute the program's machine code.
func (p *Process) inspectDisks() error {
	err := p.diskTrouble()
	if err == nil || p.passedLimit() {
		return nil
	}
	return err
}

func (p *Process) diskTrouble() error {
	if lacksRoom(p.scratch) || refusesWrites(p.scratch) {
		noteFullScratch()
	}
	parent := filepath.Dir(p.scratch)
	if full := lastFullScratch.Load(); full != nil && full.After(p.started) {
		return fmt.Errorf("the disk of %s, where bots write, is full; each process may need %s there: free some space, or set TMPDIR",
			parent, humanize.IBytes(maxScratchSize))
	}
	if p.limits.buildDir != "" && lacksRoom(p.limits.buildDir) {
		return fmt.Errorf("the disk of %s is full; free some space, or set DICEARENA_CACHE", p.limits.buildDir)
	}
	if noExec(p.scratch) && holdsMachineCode(p.scratch) {
		return noExecError(parent, "TMPDIR")
	}
	if noExec(p.source) && holdsMachineCode(p.source) {
		return noExecError(p.source, "DICEARENA_CACHE")
	}
	return nil
}

func noExecError(path, variable string) error {
	return fmt.Errorf("%s is on a disk that is mounted noexec, where no program can run; set %s to a folder on another", path, variable)
}

// lastFullScratch is when the scratch folders' disk was last seen full. All processes share it,
// since the first to fail frees its folder, and the next would find room.
var lastFullScratch atomic.Pointer[time.Time]

func noteFullScratch() { lastFullScratch.Store(new(time.Now())) }

// refusesWrites finds what the free space does not show, such as a quota or a lack of inodes.
func refusesWrites(dir string) bool {
	file, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return isFull(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	_, err = file.Write(make([]byte, 4096))
	return isFull(err)
}

func isFull(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsDiskFull)
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
