package process

import (
	"context"

	"github.com/dicearena/dicearena/internal/wire"
)

// packed carries the batches of package wire, to an SDK bot or to a script that has asked for them.
type packed struct {
	child *child
	// opening is sent before the first batch.
	opening []byte
	partial []byte // an answer that has not ended
}

func (p *packed) begin(ctx context.Context, views *Batch) error {
	_, err := p.exchange(ctx, views, 0, 1)
	return err
}

func (p *packed) exchange(ctx context.Context, batch *Batch, first, end int) (int, error) {
	message := batch.message(first, end)
	if p.opening != nil {
		message = append(p.opening, message...)
		p.opening = nil
	}
	answers := wire.Answers{Holds: batch.Holds[first:end], Fault: func(view int, mark byte, text []byte) {
		fault := ViewFault{View: first + view, Reason: Panic, What: string(text)}
		if mark == wire.Illegal {
			fault.Reason = Illegal
		}
		batch.fail(fault)
	}}
	err := p.child.talk(ctx, message, func(data []byte) (bool, error) {
		if len(p.partial) > 0 {
			data = append(p.partial, data...)
		}
		before := answers.Count
		rest, err := answers.Decode(data)
		if err != nil {
			return false, &incident{reason: Illegal, what: "it sent " + err.Error()}
		}
		p.partial = append(p.partial[:0], rest...)
		if answers.Count > before && !answers.Ended {
			p.child.clock.restart()
		}
		return answers.Ended, nil
	})
	return first + answers.Count, err
}
