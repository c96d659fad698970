package sdk

import (
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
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

// groupSize is how many views are unpacked ahead of their calls, and how many holds are packed
// after them. Reading what has only just been written, in pieces of another size, stalls the processor.
const groupSize = 32

// A player answers batches with a bot function.
type player struct {
	bot     Bot
	stream  io.Writer
	batches wire.Batches

	views   [groupSize]View
	holds   [groupSize]Hold
	decided int // of the group

	answers []byte
	timer   *time.Timer
	due     atomic.Bool
}

func newPlayer(bot Bot, rules Rules, stream io.ReadWriter) *player {
	rivals := rules.Players() - 1
	p := &player{bot: bot, stream: stream, batches: wire.Batches{Stream: stream, MinViewSize: wire.ViewSize(rules.Players())}}
	all := make([]Rival, groupSize*rivals)
	for i := range p.views {
		p.views[i] = View{Rules: rules, Rivals: all[i*rivals:][:rivals:rivals]}
	}
	p.timer = time.AfterFunc(flushEvery, func() { p.due.Store(true) })
	return p
}

// play answers until the stream ends.
func (p *player) play() error {
	defer p.timer.Stop()
	for {
		views, size, err := p.batches.Next()
		if err != nil {
			return err
		}
		for done := false; !done; {
			if p.due.Swap(false) {
				p.timer.Reset(flushEvery)
			}
			views = p.decide(views, size)
			done = len(views) == 0
			if done {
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
			p.packHolds()
			p.answers = wire.AppendPanic(p.answers, fmt.Sprint(cause)+panicSite())
			rest = rest[(p.decided+1)*size:]
		}
	}()
	for rest = views; len(rest) > 0; {
		group := p.views[:min(groupSize, len(rest)/size)]
		unpack(group, rest, size)
		p.call(len(group))
		p.packHolds()
		rest = rest[p.decided*size:]
		if p.due.Load() {
			break
		}
	}
	return rest
}

// call asks the bot about so many views of the group, or at least one if a flush falls due.
func (p *player) call(count int) {
	for i := range min(count, groupSize) {
		p.decided = i
		p.holds[i] = p.bot(p.views[i])
		if p.due.Load() {
			count = i + 1
			break
		}
	}
	p.decided = count
}

func (p *player) packHolds() {
	n := len(p.answers)
	p.answers = slices.Grow(p.answers, p.decided)[:n+p.decided]
	answers := p.answers[n:]
	for i := range answers {
		answers[i] = hand.Mask((*[5]bool)(&p.holds[i%groupSize]))
	}
}

// unpack fills in views, whose Rules and Rivals are there already, from packed ones of some size.
func unpack(views []View, packed []byte, size int) {
	if len(views[0].Rivals) == 1 {
		unpackForTwo(views, packed, size)
		return
	}
	for i := range views {
		v := &views[i]
		p := wire.Packed(packed[i*size:])
		seed, round, mover, rollsLeft := p.Head()
		v.Seed = seed
		v.Round = round
		v.Seat = mover
		v.RollsLeft = rollsLeft
		own := p.SeatWord(mover)
		v.Score = own.Score()
		v.RollsUsed = own.Rolls()
		v.Dice = hand.Faces[own.Hand()]
		for j := range v.Rivals {
			rival := &v.Rivals[j]
			seat := j
			if j >= mover {
				seat++
			}
			word := p.SeatWord(seat)
			rival.Seat = seat
			rival.Score = word.Score()
			rival.RollsUsed = word.Rolls()
			rival.Dice = hand.Faces[word.Shown()]
		}
	}
}

// unpackForTwo is the usual case of unpack, with no loop over seats and one check of bounds.
func unpackForTwo(views []View, packed []byte, size int) {
	for i := range views {
		v := &views[i]
		p := wire.Packed(packed[i*size : i*size+20 : i*size+20])
		seed, round, mover, rollsLeft := p.Head()
		own := p.SeatWord(0)
		other := p.SeatWord(1)
		if mover != 0 {
			own, other = other, own
		}
		v.Seed = seed
		v.Round = round
		v.Seat = mover
		v.RollsLeft = rollsLeft
		v.Score = own.Score()
		v.RollsUsed = own.Rolls()
		v.Dice = hand.Faces[own.Hand()]
		rival := &v.Rivals[0]
		rival.Seat = 1 - mover
		rival.Score = other.Score()
		rival.RollsUsed = other.Rolls()
		rival.Dice = hand.Faces[other.Shown()]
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
