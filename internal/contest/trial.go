package contest

import (
	"context"
	"crypto/rand"
	"io"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/manifest"
)

// Try judges a file or an archive as [Upload.Enter] would have it judged, and enters and stores nothing.
// It waits for its turn with [Contest.Serve], which this process must be running, and ends with
// the context. The progress, unless it is nil, follows the judging. Its refusals are those of Enter.
func (u *Upload) Try(ctx context.Context, filename string, content io.Reader, progress *mark.Progress) (mark.Result, error) {
	if !u.allowance.trying.TryAcquire(1) {
		return mark.Result{}, refuse(ErrTooOften, "too many trials at once: a link takes %d; wait for the others to end", uploadsAtOnce)
	}
	defer u.allowance.trying.Release(1)
	var bot manifest.Manifest
	err := u.receive(ctx, filename, content, u.allowance.trials, func(file received) error {
		bot = file.bot
		return nil
	})
	if err != nil {
		return mark.Result{}, err
	}
	defer bot.Release()
	u.End() // waiting for a trial must not keep the link from handing in
	r, err := u.contest.read(ctx)
	if err != nil {
		return mark.Result{}, err
	}
	o := mark.Options{Rules: r.rules, Scale: r.scale(), NoSolver: r.Settings.NoSolver, Progress: progress}
	found, err := u.contest.try(ctx, u.entrant, bot, o)
	if err != nil {
		return mark.Result{}, err
	}
	bot.By = personOf(*r.Entrant(u.entrant))
	return found.ToStore().Result(bot, o.Scale), nil
}

// try has the scheduler judge a bot.
func (c *Contest) try(ctx context.Context, owner entrantID, bot manifest.Manifest, o mark.Options) (found mark.Judgement, err error) {
	// The judging itself is done here, so that the bot is in use no longer than its caller holds it.
	turn := make(chan grant)
	over := make(chan struct{})
	defer close(over)
	t := &task{kind: trying, key: "trial " + rand.Text(), owner: owner, gone: over}
	t.run = func(serving context.Context, s *session) error {
		select {
		case turn <- grant{s, serving}:
			<-over
		case <-over:
		}
		return nil
	}
	select {
	case c.trials <- t:
	case <-ctx.Done():
		return found, ctx.Err()
	}
	select {
	case g := <-turn:
		return g.judge(ctx, bot, o)
	case <-ctx.Done():
		return found, ctx.Err()
	}
}

// A grant is a trial's turn. It ends early with the context in which it is served.
type grant struct {
	session *session
	serving context.Context
}

func (g grant) judge(ctx context.Context, bot manifest.Manifest, o mark.Options) (mark.Judgement, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(g.serving, stop)()
	return mark.Judge(ctx, g.session.host, bot, o)
}
