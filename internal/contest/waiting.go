package contest

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
)

// probeTime bounds the wait for an entry to build and start. What the machine lacks shows sooner.
const probeTime = 10 * time.Second

// isBotFault reports whether an error is a bot's own. Any other may pass, so it is never stored.
func isBotFault(err error) bool {
	_, _, blamed := host.Blame(err)
	return blamed && !errors.As(err, new(*lang.Unavailable))
}

// canJudge reports whether this machine has what an entry needs. The entry may still fail by its own fault.
func (s *session) canJudge(ctx context.Context, r *reading, entry entryID) bool {
	probing, stop := context.WithTimeout(ctx, probeTime)
	defer stop()
	err := s.withBot(probing, r, entry, func(bot *host.Bot) error { return bot.Start(probing) })
	slow := probing.Err() != nil
	return ctx.Err() == nil && (err == nil || slow || isBotFault(err))
}

// anyRecovered reports whether an entry that waits because of the machine can be judged now. It stores nothing.
func (s *session) anyRecovered(ctx context.Context, r *reading) bool {
	return slices.ContainsFunc(r.lineup.stalled(), func(entry entryID) bool { return s.canJudge(ctx, r, entry) })
}

// catchUp plays the entries that waited because of the machine, if the cause is
// gone: their tables on the ladder, or after the close the final once more.
func (s *session) catchUp(ctx context.Context) error {
	r, err := s.read(ctx)
	if err != nil {
		return err
	}
	if !s.anyRecovered(ctx, r) {
		return ctx.Err()
	}
	if r.Closed {
		return s.inSteps(ctx, s.playFinal, s.playExhibition)
	}
	return s.playLadder(ctx, s.after(1), func(r *reading, entry entryID) bool { return r.ladder.stalled(entry) })
}
