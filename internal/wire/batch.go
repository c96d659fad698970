// Package wire is the protocol between the arena and an SDK bot, for both ends.
//
// After go-plugin's handshake the arena makes one call, Open, which names the
// rules and a stream. On that stream it writes batches: a header, then packed
// views. The bot reads a whole batch, then writes an answer for each view in
// order, and then End.
//
// Compiled bots speak this for ever. A view may grow at its end, since the
// header gives its size; anything else needs a new Version.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// HeaderSize is the length of a batch's header: the number of views and the
// size of each, as little-endian uint32.
const HeaderSize = 8

// An answer is a hold, 0 to 31, or starts with one of these.
const (
	// Panicked is followed by a little-endian uint16 and that many bytes of text.
	Panicked = 0x80
	// Illegal is like Panicked, for a script whose function returned no hold.
	Illegal = 0x81
	// End follows the last answer of a batch.
	End = 0xff
)

const (
	maxPanicText = 2048
	maxBatchSize = 64 << 20
)

// PutHeader starts a batch of views of one size, which follow in the buffer.
func PutHeader(batch []byte, viewSize int) {
	binary.LittleEndian.PutUint32(batch, uint32((len(batch)-HeaderSize)/viewSize))
	binary.LittleEndian.PutUint32(batch[4:], uint32(viewSize))
}

// Batches are what a bot reads.
type Batches struct {
	Stream      io.Reader
	MinViewSize int

	buffer []byte
}

// Next gives the views of the next batch, which are valid until it is answered.
func (b *Batches) Next() (views []byte, viewSize int, err error) {
	// One read usually brings the whole batch. It cannot bring part of the
	// next, which is not sent before this one is answered.
	buffer := slices.Grow(b.buffer[:0], HeaderSize)
	got, err := io.ReadAtLeast(b.Stream, buffer[:cap(buffer)], HeaderSize)
	if err != nil {
		return nil, 0, err
	}
	b.buffer = buffer[:got]
	count := uint64(binary.LittleEndian.Uint32(b.buffer))
	size := uint64(binary.LittleEndian.Uint32(b.buffer[4:]))
	length := count * size
	if size < uint64(b.MinViewSize) || length > maxBatchSize || uint64(got) > HeaderSize+length {
		return nil, 0, fmt.Errorf("malformed batch of %d views of %d bytes", count, size)
	}
	total := HeaderSize + int(length)
	b.buffer = slices.Grow(b.buffer, total-got)[:total]
	_, err = io.ReadFull(b.Stream, b.buffer[got:])
	return b.buffer[HeaderSize:], int(size), err
}

// AppendPanic appends the answer of a bot function that panicked.
func AppendPanic(answers []byte, text string) []byte {
	text = text[:min(len(text), maxPanicText)]
	answers = binary.LittleEndian.AppendUint16(append(answers, Panicked), uint16(len(text)))
	return append(answers, text...)
}

// Answers decodes the answers to one batch as they arrive. It trusts nothing.
type Answers struct {
	// Holds receives one hold for each view, and 0 for a view that has none.
	Holds []byte
	// Fault is then told of each of those, with Panicked or Illegal.
	Fault func(view int, mark byte, text []byte)

	Count int  // answers so far
	Ended bool // End has followed the last
}

// Decode takes the whole answers at the start of data, and returns the rest.
func (a *Answers) Decode(data []byte) (rest []byte, err error) {
	for len(data) > 0 {
		n := leadingHolds(data)
		if a.Ended || a.Count+n > len(a.Holds) {
			return nil, fmt.Errorf("more answers than the %d asked for", len(a.Holds))
		}
		a.Count += copy(a.Holds[a.Count:], data[:n])
		data = data[n:]
		switch {
		case len(data) == 0:
		case data[0] == End && a.Count < len(a.Holds):
			return nil, fmt.Errorf("%d answers to %d views", a.Count, len(a.Holds))
		case data[0] == End:
			a.Ended = true
			data = data[1:]
		case data[0] != Panicked && data[0] != Illegal || a.Count == len(a.Holds):
			return nil, fmt.Errorf("the byte %#02x, which is not a hold", data[0])
		case len(data) < 3:
			return data, nil
		default:
			size := int(binary.LittleEndian.Uint16(data[1:]))
			if size > maxPanicText {
				return nil, errors.New("an over-long panic message")
			}
			if len(data) < 3+size {
				return data, nil
			}
			a.Holds[a.Count] = 0
			a.Fault(a.Count, data[0], data[3:3+size])
			a.Count++
			data = data[3+size:]
		}
	}
	return nil, nil
}

func leadingHolds(data []byte) int {
	n := 0
	for n < len(data) && data[n] <= hand.Stand {
		n++
	}
	return n
}
