package tournament

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

const (
	// Chunks are saved this often, or sooner once this many wait.
	saveEvery  = 250 * time.Millisecond
	saveChunks = 512
	// saveGrace is how long an interrupted tournament waits for its last save.
	saveGrace = 600 * time.Millisecond
)

// A saver stores chunks in batches, beside the play. A slow database holds the
// play up, so that memory stays bounded.
type saver struct {
	st      *store.Store
	plan    *record.Plan
	chunks  chan []record.Chunk
	flushes chan chan struct{}
	stopped chan struct{}
}

func newSaver(st *store.Store, plan *record.Plan) *saver {
	return &saver{st, plan, make(chan []record.Chunk, 32), make(chan chan struct{}), make(chan struct{})}
}

func (s *saver) add(chunks []record.Chunk) {
	select {
	case s.chunks <- chunks:
	case <-s.stopped:
	}
}

// flush waits until what has been added is stored, or the saver has failed.
func (s *saver) flush() {
	saved := make(chan struct{})
	select {
	case s.flushes <- saved:
	case <-s.stopped:
	}
	select {
	case <-saved:
	case <-s.stopped:
	}
}

func (s *saver) close() { close(s.chunks) }

// run saves until the saver is closed.
func (s *saver) run(ctx context.Context) error {
	defer close(s.stopped)
	saving, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(saveGrace, giveUp) })()

	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	var waiting []record.Chunk
	last := time.Now()
	for open := true; open; {
		saved := make(chan struct{})
		select {
		case <-ticker.C:
		case saved = <-s.flushes:
			for len(s.chunks) > 0 {
				waiting = append(waiting, <-s.chunks...)
			}
		case chunks, more := <-s.chunks:
			waiting = append(waiting, chunks...)
			open = more
			if open && len(waiting) < saveChunks {
				continue
			}
		}
		if len(waiting) > 0 {
			now := time.Now()
			if err := s.st.Chunks.Save(saving, s.plan, waiting, now.Sub(last)); err != nil {
				return err
			}
			waiting = nil
			last = now
		}
		close(saved)
	}
	return nil
}
