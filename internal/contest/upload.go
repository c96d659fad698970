package contest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
)

// The limits of one link. There is no queue to fill: only an entrant's newest entry waits to play.
const (
	MaxUpload = 32 << 20 // bytes

	maxStored     = 512 << 20 // bytes, of all its entries
	uploadsAtOnce = 8
	uploadsAMin   = 20
	entriesADay   = 200
)

// The kinds of refusal, in the order in which they apply. An error that is one of them has a text for the entrant.
var (
	ErrNoLink   = errors.New("no such link")
	ErrClosed   = errors.New("closed or late")
	ErrTooLarge = errors.New("too large")
	ErrTooOften = errors.New("too often")
)

type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

// Admit says whether a link may hand in now. Its refusals are [ErrNoLink] and [ErrClosed].
func (c *Contest) Admit(ctx context.Context, token string) error {
	r, err := c.read(ctx)
	if err == nil {
		_, err = admit(r.Contest, token, c.now())
	}
	return err
}

func admit(r *record.Contest, token string, now time.Time) (entrant int, err error) {
	entrant, err = linked(r, token)
	if err != nil {
		return 0, err
	} else if r.Closed {
		return 0, errClosed(r)
	} else if d := deadlineOf(r, entrant); passed(d, now) {
		return 0, refusal{ErrClosed, "the deadline has passed: it was " + d.Text}
	}
	return entrant, nil
}

// Upload takes a file or an archive as the new entry of a link, and returns once
// it is in the database. Its time is when its last byte came. A file that cannot
// play is taken too, and its version is disqualified.
func (c *Contest) Upload(ctx context.Context, token, filename string, content io.Reader) (Version, error) {
	before, err := c.read(ctx)
	if err != nil {
		return Version{}, err
	}
	entrant, err := admit(before.Contest, token, c.now())
	if err != nil {
		return Version{}, err
	}
	if err := c.uploads.begin(entrant); err != nil {
		return Version{}, err
	}
	defer c.uploads.end(entrant)
	file, err := receive(content)
	if err != nil {
		return Version{}, err
	}
	defer discard(file)
	received := c.now()
	if err := c.uploads.count(entrant, received); err != nil {
		return Version{}, err
	}

	// Uploads wait on disk, so that only a few are in memory at once.
	c.uploads.reading <- struct{}{}
	defer func() { <-c.uploads.reading }()
	entry, err := readUpload(before.Entrants[entrant-1].Name, cmp.Or(filename, "bot"), file, before.Settings.NoSolver)
	if err != nil {
		return Version{}, err
	}
	entry.Entered = received
	var number int
	if err := c.store.ChangeContest(ctx, c.id, func(r *record.Contest) error {
		if _, err := admit(r, token, received); err != nil {
			return err
		}
		number = before.repeats(r, entrant, entry)
		if number != none {
			return nil
		}
		if err := checkQuota(r, entrant, entry); err != nil {
			return err
		}
		c.append(r, entrant, entry)
		number = len(r.Entries)
		return nil
	}); err != nil {
		return Version{}, err
	}
	select {
	case c.entered <- struct{}{}:
	default:
	}
	after, err := c.read(ctx)
	if err != nil {
		return Version{}, err
	}
	return after.version(number), nil
}

// receive copies an upload to a file, which must be discarded.
func receive(content io.Reader) (*os.File, error) {
	file, err := os.CreateTemp("", "dicearena-upload")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where an open file can be, a killed server then leaves none behind
	size, err := io.Copy(file, io.LimitReader(content, MaxUpload+1))
	if size > MaxUpload {
		err = refusal{ErrTooLarge, fmt.Sprintf("the file is too large: an entry takes %d MiB at most", MaxUpload>>20)}
	}
	if err != nil {
		discard(file)
		return nil, err
	}
	return file, nil
}

func discard(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
}

// readUpload makes an entry of a file. One that holds no bot is kept as it came.
func readUpload(name, filename string, file *os.File, noSolver bool) (record.Entry, error) {
	content, err := io.ReadAll(io.NewSectionReader(file, 0, MaxUpload))
	if err != nil {
		return record.Entry{}, err
	}
	bot, err := intake.Upload(name, filename, bytes.NewReader(content))
	if err != nil {
		return record.Entry{}, err
	}
	defer bot.Release()
	entry, err := newEntry(bot, noSolver)
	entry.File = fmt.Sprintf("%.200s", filename)
	if bot.Problem() != "" {
		entry = withFiles(entry, content)
		entry.Raw = true
		entry.Version = entry.Hash
	}
	return entry, err
}

func checkQuota(r *record.Contest, entrant int, entry record.Entry) error {
	stored := map[string]int64{entry.Hash: entry.Size}
	today := 0
	for _, e := range r.Entries {
		if e.Entrant == entrant {
			stored[e.Hash] = e.Size
			if entry.Entered.Sub(e.Entered) < 24*time.Hour {
				today++
			}
		}
	}
	var size int64
	for _, each := range stored {
		size += each
	}
	if size > maxStored {
		return refusal{ErrTooLarge, fmt.Sprintf("your entries would be too large: together they take %d MiB at most; hand in a smaller file, or ask the organiser to enter it", maxStored>>20)}
	} else if today >= entriesADay {
		return refusal{ErrTooOften, fmt.Sprintf("too many entries: a link takes %d in 24 hours; try again later", entriesADay)}
	}
	return nil
}

// uploads counts those of each entrant in this process.
type uploads struct {
	mu      sync.Mutex
	open    map[int]int
	recent  map[int][]time.Time
	reading chan struct{}
}

func newUploads() *uploads {
	return &uploads{open: map[int]int{}, recent: map[int][]time.Time{}, reading: make(chan struct{}, 4)}
}

func (u *uploads) begin(entrant int) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.open[entrant] >= uploadsAtOnce {
		return refusal{ErrTooOften, fmt.Sprintf("too many uploads at once: a link takes %d; wait for the others to end", uploadsAtOnce)}
	}
	u.open[entrant]++
	return nil
}

func (u *uploads) end(entrant int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.open[entrant]--
}

func (u *uploads) count(entrant int, now time.Time) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.recent[entrant] = slices.DeleteFunc(u.recent[entrant], func(t time.Time) bool { return now.Sub(t) >= time.Minute })
	if len(u.recent[entrant]) >= uploadsAMin {
		return refusal{ErrTooOften, fmt.Sprintf("too many uploads: a link takes %d a minute; try again in a minute", uploadsAMin)}
	}
	u.recent[entrant] = append(u.recent[entrant], now)
	return nil
}
