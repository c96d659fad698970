package duel

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// StrictStrikes bounds the wait for a [Strict] bot that hangs on many views of one batch.
const StrictStrikes = 3

// Strict is a bot's process whose first fault is an error.
type Strict struct{ *host.Copy }

// Ask is [host.Copy.Ask], but for a fault it gives a *process.Disqualified.
func (s Strict) Ask(ctx context.Context, batch *process.Batch) error {
	err := s.Copy.Ask(ctx, batch)
	return s.firstFaultOr(ctx, batch, err)
}

// AskTimed is the same for [host.Copy.AskTimed].
func (s Strict) AskTimed(ctx context.Context, batch *process.Batch) (time.Duration, error) {
	took, err := s.Copy.AskTimed(ctx, batch)
	return took, s.firstFaultOr(ctx, batch, err)
}

// firstFaultOr prefers a batch's first fault, which says more than the strikes that followed it.
func (s Strict) firstFaultOr(ctx context.Context, batch *process.Batch, err error) error {
	if len(batch.Faults) > 0 && ctx.Err() == nil {
		fault := batch.Faults[0]
		return &process.Disqualified{Spec: s.Spec, Reason: fault.Reason, Detail: batch.Detail(fault), View: batch.Line(fault.View)}
	}
	return err
}
