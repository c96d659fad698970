package contest

import (
	"context"
	"errors"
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

// canRun reports whether this machine has what an entry needs. The entry may still fail by its own fault.
func (s *session) canRun(ctx context.Context, r *reading, entry entryID) bool {
	probing, stop := context.WithTimeout(ctx, probeTime)
	defer stop()
	err := s.startOnce(probing, r, entry)
	tooSlow := probing.Err() != nil
	return ctx.Err() == nil && (err == nil || tooSlow || isBotFault(err))
}

func (s *session) startOnce(ctx context.Context, r *reading, entry entryID) error {
	m, err := s.restore(ctx, r, entry, nameless)
	if err != nil {
		return err
	}
	defer m.Release()
	bot, err := s.host.Prepare(ctx, m, r.rules, s.host.Limits)
	if err != nil {
		return err
	}
	defer bot.Close()
	return bot.Start(ctx)
}
