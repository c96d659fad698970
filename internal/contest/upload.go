package contest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/semaphore"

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

// End gives the link its place back.
func (u *Upload) End() { u.allowance.arriving.Release(1) }

// Enter takes a file or an archive as the link's new entry, and returns once it is
// in the database. Its time is when its last byte came. A file that cannot play is
// taken too, and its version is disqualified.
func (u *Upload) Enter(ctx context.Context, filename string, content io.Reader) (Version, error) {
	c := u.contest
	kept, err := newSpool()
	if err != nil {
		return Version{}, err
	}
	defer kept.discard()
	file, err := kept.add(io.LimitReader(content, MaxUpload+1))
	if file.Size > MaxUpload {
		return Version{}, refuse(ErrTooLarge, "the file is too large: an entry takes %d MiB at most", MaxUpload>>20)
	}
	if err != nil {
		return Version{}, err
	}
	received := c.now()
	if !u.allowance.pace.AllowN(received, 1) {
		return Version{}, refuse(ErrTooOften, "too many uploads: a link takes %d a minute; try again in a minute", uploadsAMinute)
	}

	// The link's own turn comes first, so that its other uploads wait without a place that is everybody's.
	for _, turn := range []*semaphore.Weighted{u.allowance.unpacking, c.unpacking} {
		if err := turn.Acquire(ctx, 1); err != nil {
			return Version{}, err
		}
		defer turn.Release(1)
	}
	entry, err := u.unpack(kept, cmp.Or(filename, "bot"), file)
	if err != nil {
		return Version{}, err
	}
	entry.Entered = received
	id, err := u.save(ctx, entry)
	if err != nil {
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
	return describer{after}.version(id), nil
}

// unpack makes an entry of a file. One that holds no bot is kept as it came.
func (u *Upload) unpack(kept *spool, filename string, file record.Files) (record.Entry, error) {
	name := u.before.Entrant(u.entrant).Name
	bot, err := intake.Upload(name, filename, io.NewSectionReader(file.Content, 0, file.Size))
	if err != nil {
		return record.Entry{}, err
	}
	defer bot.Release()
	entry, err := newEntry(kept, bot, u.before.Settings.NoSolver)
	entry.Entrant = u.entrant
	entry.File = fmt.Sprintf("%.200s", filename)
	if bot.Problem() != "" {
		entry.Files = file
		entry.Raw = true
		entry.Version = file.Hash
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
		id = repeated(r, u.before.ladder, entry)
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
