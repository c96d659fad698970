package contest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/usage"
)

// The limits of one link. There is no queue to fill: only an entrant's newest entry waits to play.
const (
	MaxUpload = 32 << 20 // bytes

	maxStored      = 512 << 20 // bytes, of all its entries
	uploadsAtOnce  = 8
	uploadsAMinute = 20
	entriesADay    = 200
)

// unpackingAtOnce bounds the uploads in memory, over all links. A link has one of them at most.
const unpackingAtOnce = 4

// The kinds of refusal, in the order in which they apply. An error that is one of them has a text for the entrant.
var (
	ErrNoLink   = errors.New("no such link")
	ErrClosed   = errors.New("closed or late")
	ErrTooLarge = errors.New("too large")
	ErrTooOften = errors.New("too often")
	// ErrCannot is for an alias or a version that cannot be chosen.
	ErrCannot = errors.New("cannot be chosen")
)

type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

// asUsage makes an entrant's refusal of a choice one of the organiser's command.
func asUsage(err error) error {
	if errors.Is(err, ErrCannot) {
		return usage.Errorf("%v", err)
	}
	return err
}

// An allowance is what one link may use of this process.
type allowance struct {
	arriving  *semaphore.Weighted
	unpacking *semaphore.Weighted
	trying    *semaphore.Weighted
	// Each has its own pace, so that nothing else that a link does keeps it from handing in.
	uploads, trials, choices *rate.Limiter
}

// allowances has one for each link that has been used.
type allowances struct {
	mu        sync.Mutex
	byEntrant map[entrantID]*allowance
}

func (a *allowances) of(entrant entrantID) *allowance {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byEntrant[entrant] == nil {
		a.byEntrant[entrant] = &allowance{
			arriving:  semaphore.NewWeighted(uploadsAtOnce),
			unpacking: semaphore.NewWeighted(1),
			trying:    semaphore.NewWeighted(uploadsAtOnce),
			uploads:   newPace(),
			trials:    newPace(),
			choices:   newPace(),
		}
	}
	return a.byEntrant[entrant]
}

func newPace() *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/uploadsAMinute), uploadsAMinute)
}

// paced gives the entrant of a link that is about to change a choice, unless it does so too often.
func (c *Contest) paced(ctx context.Context, token string) (entrantID, error) {
	r, err := c.read(ctx)
	if err != nil {
		return nobody, err
	}
	entrant, err := linked(r.Contest, token)
	if err != nil {
		return nobody, err
	}
	if !c.allowances.of(entrant).choices.AllowN(c.now(), 1) {
		return nobody, refuse(ErrTooOften, "too many changes: a link takes %d a minute; try again in a minute", uploadsAMinute)
	}
	return entrant, nil
}

// checkQuota refuses a new entry that would take its link past what it may store.
func checkQuota(r *record.Contest, entry record.Entry) error {
	stored := map[string]int64{entry.Hash: entry.Size}
	today := 0
	for _, e := range r.Entries {
		if e.Entrant != entry.Entrant {
			continue
		}
		stored[e.Hash] = e.Size
		if entry.Entered.Sub(e.Entered) < 24*time.Hour {
			today++
		}
	}
	var size int64
	for _, each := range stored {
		size += each
	}
	if size > maxStored {
		return refuse(ErrTooLarge, "your entries would be too large: together they take %d MiB at most; "+
			"hand in a smaller file, or ask the organiser to enter it", maxStored>>20)
	}
	if today >= entriesADay {
		return refuse(ErrTooOften, "too many entries: a link takes %d in 24 hours; try again later", entriesADay)
	}
	return nil
}
