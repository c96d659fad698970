package contest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Admit says whether a link may hand in now. Its refusals are [ErrNoLink] and [ErrClosed].
func (c *Contest) Admit(ctx context.Context, token string) error {
	r, err := c.read(ctx)
	if err != nil {
		return err
	}
	_, err = admit(r.Contest, token, c.now())
	return err
}

func admit(r *record.Contest, token string, now time.Time) (entrantID, error) {
	entrant, err := linked(r, token)
	if err != nil {
		return nobody, err
	}
	if r.Closed {
		return nobody, errClosed(r)
	}
	if deadline := deadlineOf(r, entrant); passed(deadline, now) {
		return nobody, refuse(ErrClosed, "the deadline has passed: it was %s", deadline.Text)
	}
	return entrant, nil
}

// An Upload is a link's leave to send one file.
type Upload struct {
	contest   *Contest
	before    *reading
	token     string
	entrant   entrantID
	allowance *allowance
	ended     sync.Once
}

// BeginUpload takes one of a link's places for an upload, until [Upload.End]. Call it before
// reading any of the request, so that one which stalls uses up only that link's share.
func (c *Contest) BeginUpload(ctx context.Context, token string) (*Upload, error) {
	r, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	entrant, err := admit(r.Contest, token, c.now())
	if err != nil {
		return nil, err
	}
	allowed := c.allowances.of(entrant)
	if !allowed.arriving.TryAcquire(1) {
		return nil, refuse(ErrTooOften, "too many uploads at once: a link takes %d; wait for the others to end", uploadsAtOnce)
	}
	return &Upload{contest: c, before: r, token: token, entrant: entrant, allowance: allowed}, nil
}

// Zone is the contest's, for the time on a receipt.
func (u *Upload) Zone() Zone { return Zone{u.before.zone} }

// End gives the link its place back. It may be called again.
func (u *Upload) End() { u.ended.Do(func() { u.allowance.arriving.Release(1) }) }

// Enter takes a file or an archive as the link's new entry, and returns once it is
// in the database. Its time is when its last byte came. A file that cannot play is
// taken too, and its version is disqualified.
func (u *Upload) Enter(ctx context.Context, filename string, content io.Reader) (Version, error) {
	var id entryID
	err := u.receive(ctx, filename, content, u.allowance.uploads, func(file received) error {
		defer file.bot.Release()
		entry, err := u.entryOf(file)
		if err != nil {
			return err
		}
		id, err = u.save(ctx, entry)
		return err
	})
	if err != nil {
		return Version{}, err
	}
	u.contest.wake()
	after, err := u.contest.read(ctx)
	if err != nil {
		return Version{}, err
	}
	d, err := after.describer()
	if err != nil {
		return Version{}, err
	}
	return d.version(id), nil
}

// A received is a file that has come whole, and has been unpacked.
type received struct {
	name  string
	time  time.Time
	kept  *spool
	files record.Files
	bot   manifest.Manifest // to be released
}

// receive takes in a file within the link's limits, and hands it on while it has its turn to unpack.
func (u *Upload) receive(ctx context.Context, filename string, content io.Reader, pace *rate.Limiter, use func(received) error) error {
	kept, err := newSpool()
	if err != nil {
		return err
	}
	defer kept.discard()
	file := received{name: cmp.Or(filename, "bot"), kept: kept}
	file.files, err = kept.add(io.LimitReader(content, MaxUpload+1))
	if file.files.Size > MaxUpload {
		return refuse(ErrTooLarge, "the file is too large: an entry takes %d MiB at most", MaxUpload>>20)
	}
	if err != nil {
		return err
	}
	file.time = u.contest.now()
	if !pace.AllowN(file.time, 1) {
		return refuse(ErrTooOften, "too many uploads: a link takes %d a minute; try again in a minute", uploadsAMinute)
	}
	done, err := u.contest.takeUnpacking(ctx, u.entrant)
	if err != nil {
		return err
	}
	defer done()
	name := u.before.Entrant(u.entrant).Name
	file.bot, err = intake.Upload(name, file.name, io.NewSectionReader(file.files.Content, 0, file.files.Size))
	if err != nil {
		return err
	}
	return use(file)
}

// takeUnpacking waits for a link's turn to hold files in memory. Its own turn comes
// first, so that its other uploads wait without a place that is everybody's.
func (c *Contest) takeUnpacking(ctx context.Context, entrant entrantID) (done func(), err error) {
	own := c.allowances.of(entrant).unpacking
	if err := own.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := c.unpacking.Acquire(ctx, 1); err != nil {
		own.Release(1)
		return nil, err
	}
	return func() {
		c.unpacking.Release(1)
		own.Release(1)
	}, nil
}

// entryOf makes an entry of a file. One that holds no bot is kept as it came.
func (u *Upload) entryOf(file received) (record.Entry, error) {
	entry, err := newEntry(file.kept, file.bot, u.before.Settings.NoSolver)
	entry.Entrant = u.entrant
	entry.Entered = file.time
	entry.File = fmt.Sprintf("%.200s", file.name)
	if file.bot.Problem() != "" {
		entry.Files = file.files
		entry.Raw = true
		entry.Version = file.files.Hash
	}
	return entry, err
}

// save stores an entry, unless it repeats the link's last. It gives the one that stands for it.
func (u *Upload) save(ctx context.Context, entry record.Entry) (id entryID, err error) {
	c := u.contest
	err = c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		if _, err := admit(r, u.token, entry.Entered); err != nil {
			return err
		}
		id = repeated(r, entry)
		if id != noEntry {
			return nil
		}
		if err := checkQuota(r, entry); err != nil {
			return err
		}
		id = c.enter(r, entry)
		return nil
	})
	return id, err
}
