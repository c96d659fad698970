package remote

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

// A takenJob is one that this worker has from the queue.
type takenJob struct {
	tournament.Job
	cancel func() // calls off the play under way
}

// work is River's work function. A job never fails: it ends with a report, or is handed back.
func (p *participant) work(ctx context.Context, row *river.Job[jobArgs]) error {
	job := &takenJob{Job: row.Args.job(p.plan)}
	release := p.hold(job, record.JobID(row.ID))
	defer release()
	chunks, report, err := p.play(ctx, job)
	if err == nil {
		err = p.save(ctx, chunks)
	}
	if err == nil {
		return river.RecordOutput(ctx, report)
	}
	if errors.As(err, new(*refusal)) {
		p.quit(err)
	}
	p.report(ctx, err)
	pause(ctx, time.Second)
	return river.JobSnooze(0)
}

// hold has the worker's beats name a job, until it is released.
func (w *worker) hold(job *takenJob, id record.JobID) (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[job] = id
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.held, job)
	}
}

// play plays those of a job's chunks that count, and starts again whenever a
// bot among them is disqualified.
func (p *participant) play(ctx context.Context, job *takenJob) ([]record.Chunk, tournament.Report, error) {
	release, err := acquire(ctx, p.slots)
	if err != nil {
		return nil, tournament.Report{}, err
	}
	defer release()
	for {
		chunks, report, err := p.attempt(ctx, job)
		out, isOut := errors.AsType[*process.Disqualified](err)
		switch {
		case err == nil, ctx.Err() != nil:
			return chunks, report, err
		case isOut:
			// It has started here before, so something has happened to this machine.
			return nil, report, cannotRun(p.plan, p.tournament.BotOf(out.Spec), err)
		case !errors.Is(err, context.Canceled):
			return nil, report, &refusal{bot: noBot, err: err}
		}
	}
}

func (p *participant) attempt(ctx context.Context, job *takenJob) ([]record.Chunk, tournament.Report, error) {
	ctx, job.cancel = context.WithCancel(ctx)
	defer job.cancel()
	player := p.lend(job)
	if player == nil {
		return nil, tournament.Report{}, ctx.Err()
	}
	defer p.takeBack(job, player)
	return player.Play(ctx, job.Job)
}

// lend drops a job's chunks that no longer count, and gives a player for the rest, or nil if
// there is nothing to play.
func (p *participant) lend(job *takenJob) *tournament.Worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	job.Chunks = slices.DeleteFunc(job.Chunks, p.isVoid)
	if len(job.Chunks) == 0 || p.left {
		return nil
	}
	p.playing[job] = true
	p.players.Add(1)
	last := len(p.idle) - 1
	if last < 0 {
		return p.tournament.NewWorker(p.store)
	}
	player := p.idle[last]
	p.idle = p.idle[:last]
	return player
}

func (p *participant) takeBack(job *takenJob, player *tournament.Worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.playing, job)
	p.idle = append(p.idle, player)
	p.players.Done()
}

func (p *participant) save(ctx context.Context, chunks []record.Chunk) error {
	if len(chunks) == 0 {
		return nil
	}
	if err := p.store.Chunks.Save(ctx, p.plan, chunks, 0); err != nil {
		return err
	}
	for _, chunk := range chunks {
		p.played.Add(chunk.Sets * int64(p.plan.Players))
	}
	return nil
}
