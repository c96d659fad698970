package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

const (
	// DefaultSilence is how long a worker may be silent before its jobs go to others.
	DefaultSilence = 30 * time.Second
	// maxJoined is how many tournaments a worker takes part in at once. It bounds
	// the bots that it keeps running, and in its cache.
	maxJoined = 4
	// A worker tries a tournament that it has refused again, at ever longer intervals.
	firstRetry, lastRetry = 10 * time.Second, 5 * time.Minute
)

// A worker is this process, playing whatever tournaments are queued.
type worker struct {
	*queues
	host    *host.Host
	name    string
	silence time.Duration

	joined chan struct{} // a place for each tournament that it takes part in
	slots  chan struct{} // a place for each job that it plays
	ended  chan struct{} // a hint that the list of tournaments has changed

	fetching sync.Mutex // a bot is in memory while it is unpacked

	mu      sync.Mutex
	held    map[*takenJob]record.JobID
	trouble time.Time // when a failure of the database was last logged
}

// Work plays queued tournaments until the context ends, and then hands its jobs
// back. It outlasts any failure of the database. The host's notices are its log.
func Work(ctx context.Context, db *results.DB, h *host.Host, silence time.Duration) error {
	q, err := open(ctx, db)
	if err != nil {
		return err
	}
	machine, _ := os.Hostname()
	w := &worker{
		queues: q, host: h, silence: silence, held: map[*takenJob]record.JobID{},
		name:   fmt.Sprintf("%.60s-%d-%s", machine, os.Getpid(), strings.ToLower(rand.Text()[:4])),
		joined: make(chan struct{}, maxJoined), slots: make(chan struct{}, h.Limits.Workers), ended: make(chan struct{}, 1),
	}
	if err := w.beat(ctx); err != nil {
		return err
	}
	w.logf("worker %s is ready, with %d slot(s), on %s", w.name, cap(w.slots), q.db.Location())
	w.report(ctx, w.sweep(ctx))
	var group sync.WaitGroup
	group.Go(func() {
		for pause(ctx, w.beatEvery()) {
			w.report(ctx, w.beat(ctx))
		}
	})
	w.follow(ctx, &group)
	q.store.DisconnectIfSilent(2 * time.Second)
	group.Wait()

	ctx, cancel := forCleanup(ctx)
	defer cancel()
	if err := q.store.Workers.Leave(ctx, w.name); err != nil {
		w.logf("stopped; the database does not answer, so others take up any jobs after %v", silence)
	} else {
		w.logf("stopped; any jobs are handed back")
	}
	return nil
}

func (w *worker) beatEvery() time.Duration { return min(time.Second, w.silence/10) }

func (w *worker) beat(ctx context.Context) error {
	w.mu.Lock()
	jobs := slices.Collect(maps.Values(w.held))
	w.mu.Unlock()
	return w.store.Workers.Beat(ctx, w.name, cap(w.slots), jobs)
}

func (w *worker) logf(format string, args ...any) { w.host.Notice(fmt.Sprintf(format, args...)) }

// report logs a failure of the database, unless one was logged in the last minute.
func (w *worker) report(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil || errors.Is(err, results.ErrNotFound) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.trouble) > time.Minute {
		w.trouble = time.Now()
		w.logf("%v; still trying", err)
	}
}

// follow serves each remote tournament for as long as it is unfinished.
func (w *worker) follow(ctx context.Context, group *sync.WaitGroup) {
	served := map[record.TournamentID]func(){}
	for ctx.Err() == nil {
		ids, err := w.store.Tournaments.Remote(ctx)
		w.report(ctx, err)
		for id, stop := range served {
			if err == nil && !slices.Contains(ids, id) {
				stop()
				delete(served, id)
			}
		}
		for _, id := range ids {
			if served[id] == nil {
				ctx, stop := context.WithCancel(ctx)
				served[id] = stop
				group.Go(func() { w.serve(ctx, id) })
			}
		}
		select {
		case <-time.After(2 * tick):
		case <-w.ended:
		case <-ctx.Done():
		}
	}
}

// noBot stands for an entrant where no one bot is the cause.
const noBot = -1

// A refusal is the error of a tournament that this machine cannot play.
type refusal struct {
	bot  int // the entrant that is the cause, or noBot
	name string
	err  error
}

func (r *refusal) Error() string { return r.err.Error() }

// serve takes part in a tournament whenever this machine can.
func (w *worker) serve(ctx context.Context, id record.TournamentID) {
	last := &refusal{bot: noBot}
	wait := firstRetry
	for {
		err := w.takePart(ctx, id, last.bot)
		refused, ok := errors.AsType[*refusal](err)
		if !ok || ctx.Err() != nil {
			w.report(ctx, err)
			if !pause(ctx, time.Second) {
				return
			}
			continue
		}
		if last.err == nil || last.Error() != refused.Error() {
			w.logf("tournament %d is left to other workers: %v", id, refused)
		}
		last = refused
		w.report(ctx, w.store.Workers.Refuse(ctx, id, w.name, record.Refusal{Bot: refused.name, Reason: refused.Error()}))
		w.stayOut(ctx, id, refused.bot, wait)
		wait = min(2*wait, lastRetry)
	}
}

// stayOut waits for some time, or until a bot has left the tournament.
func (w *worker) stayOut(ctx context.Context, id record.TournamentID, bot int, wait time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for pause(ctx, w.beatEvery()) {
		if bot == noBot {
			continue
		}
		status, err := w.store.Tournaments.Status(ctx, id)
		if err == nil && status.Entrants[bot].Disqualified != nil {
			return
		}
	}
}

// acquire takes a place in a channel, unless the context ends first.
func acquire(ctx context.Context, places chan struct{}) (release func(), err error) {
	select {
	case places <- struct{}{}:
		return func() { <-places }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
