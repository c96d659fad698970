package host

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/usage"
)

// maxLog is the most that is saved of one bot's prints.
const maxLog = 10 << 20

// logs are the files in which bots' prints are saved.
type logs struct {
	dir    string
	notice func(string)

	mu    sync.Mutex
	taken map[string]bool // in lower case, as some file systems have it
}

// logTo saves what each bot prints as NAME.log in a folder, unless that is "". It must be called
// before the first bot is prepared.
func (h *Host) logTo(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return usage.Errorf("--log: cannot make the folder %s: %v", dir, disk.Cause(err))
	}
	h.logs = &logs{dir: dir, notice: h.Notice, taken: map[string]bool{}}
	return nil
}

// create starts a bot's log afresh.
func (l *logs) create(name string) (io.Writer, error) {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:<>"|?*`, r) {
			return '-'
		}
		return r
	}, name)
	l.mu.Lock()
	file := name + ".log"
	for n := 2; l.taken[strings.ToLower(file)]; n++ {
		file = fmt.Sprintf("%s-%d.log", name, n)
	}
	l.taken[strings.ToLower(file)] = true
	l.mu.Unlock()
	path := filepath.Join(l.dir, file)
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		return nil, fmt.Errorf("--log: cannot write %s: %w", path, disk.Cause(err))
	}
	return &log{path: path, notice: l.notice, left: maxLog}, nil
}

// A log is written by all the processes of one bot. It keeps no file open, since there may be a thousand.
type log struct {
	path   string
	notice func(string)

	mu   sync.Mutex
	left int // below 0 once the log has ended
}

// Write never fails: a log that cannot go on is no reason to stop play.
func (l *log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.left < 0 {
		return len(text), nil
	}
	kept := text
	if len(text) > l.left {
		kept = fmt.Appendf(text[:l.left:l.left], "\n[the log ends here, at %s]\n", humanize.IBytes(maxLog))
	}
	l.left -= len(text)
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		defer file.Close()
		_, err = file.Write(kept)
	}
	if err != nil {
		l.left = -1
		l.notice(fmt.Sprintf("warning: --log: %s ends early: %v", l.path, disk.Cause(err)))
	}
	return len(text), nil
}
