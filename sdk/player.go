package sdk

import (
	"fmt"
	"io"
	"path"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/wire"
)

// flushEvery bounds how long answers wait in the middle of a batch, so that the
// arena can tell a long batch from a hang. A timer keeps that time because
// reading the clock costs more than a simple decision.
const flushEvery = 5 * time.Millisecond

// A player answers batches with a bot function.
type player struct {
	bot    Bot
	stream io.ReadWriter
	// views are unpacked some at a time, ahead of their calls: copying one that
	// has only just been written stalls the processor.
	views [16]View

	answers []byte
	timer   *time.Timer
	due     atomic.Bool
}

func newPlayer(bot Bot, rules Rules, stream io.ReadWriter) *player {
	p := &player{bot: bot, stream: stream}
	for i := range p.views {
		p.views[i] = View{Rules: rules, Rivals: make([]Rival, rules.Players()-1)}
	}
	p.timer = time.AfterFunc(flushEvery, func() { p.due.Store(true) })
	return p
}

// play answers until the stream ends.
func (p *player) play() error {
	defer p.timer.Stop()
	var batch []byte
	for {
		var size int
		var err error
		if batch, size, err = wire.ReadBatch(p.stream, batch, wire.ViewSize(p.views[0].Rules.Players())); err != nil {
			return err
		}
		views := batch[wire.HeaderSize:]
		for done := false; !done; {
			if p.due.Swap(false) {
				p.timer.Reset(flushEvery)
			}
			views = p.decide(views, size)
			if done = len(views) == 0; done {
				p.answers = append(p.answers, wire.End)
			} else if !p.due.Load() {
				continue
			}
			if _, err := p.stream.Write(p.answers); err != nil {
				return err
			}
			p.answers = p.answers[:0]
		}
	}
}

// decide answers views until one panics or a flush is due, and returns the rest.
func (p *player) decide(views []byte, size int) (rest []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			p.answers = wire.AppendPanic(p.answers, fmt.Sprint(cause)+panicSite())
		}
	}()
	for rest = views; len(rest) > 0; {
		ready := p.views[:min(len(p.views), len(rest)/size)]
		for i := range ready {
			ready[i].unpack(rest[i*size:][:size])
		}
		for i := range ready {
			rest = rest[size:]
			hold := p.bot(ready[i])
			p.answers = append(p.answers, hand.Mask((*[5]bool)(&hold)))
			if p.due.Load() {
				return rest
			}
		}
	}
	return rest
}

func (v *View) unpack(packed wire.Packed) {
	seed, round, mover, rollsLeft := packed.Head()
	own, rivals := packed.Seat(mover), v.Rivals
	v.Seed, v.Round, v.Seat, v.RollsLeft, v.RollsUsed, v.Score = seed, round, mover, rollsLeft, int(own.Rolls), int(own.Score)
	v.Dice = hand.Faces[own.Hand]
	unpackRivals(rivals[:mover], packed, 0)
	unpackRivals(rivals[mover:], packed, mover+1)
}

// unpackRivals fills in neighbours, of whom the first has the given seat.
func unpackRivals(rivals []Rival, packed wire.Packed, seat int) {
	for i := range rivals {
		rival, state := &rivals[i], packed.Seat(seat+i)
		rival.Seat, rival.Score, rival.RollsUsed = seat+i, int(state.Score), int(state.Rolls)
		if state.Rolls == 0 {
			rival.Dice = Dice{}
		} else {
			rival.Dice = hand.Faces[state.Hand]
		}
	}
}

// panicSite names the innermost line of the author's own code that is panicking.
func panicSite() string {
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "main.") && frame.File != "" {
			return fmt.Sprintf(" (%s/%s:%d)", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
