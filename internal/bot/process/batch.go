package process

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/wire"
)

// Failed stands in Batch.Holds for a view that the bot failed to answer.
const Failed = hand.Stand + 1

// A Batch is views for one bot, and then its answers. It can be reset and reused.
type Batch struct {
	// Holds has a hold, or Failed, for each view.
	Holds []byte
	// Faults explains each Failed, in the order of the views.
	Faults []ViewFault
	// Strikes are those of the Faults that cost the bot its process, in the same order. Among
	// them is also a crash, a lack of memory or a stray line that no view repeats alone.
	Strikes []ViewFault
	// Terse says that the Output of its faults is not wanted, which spares asking each again. Reset clears it.
	Terse bool
	// Suspect says that its views may well cost the bot its process. They are then
	// asked alone from the first, which spares a start for each. Reset clears it.
	Suspect bool

	rules  hand.Rules
	size   int
	packed []byte // a header, then the views
}

// A ViewFault is a view that a bot failed to answer.
type ViewFault struct {
	View   int
	Reason string
	// What says what happened, and Output is the end of what the bot printed for this view.
	What, Output string
}

// String says what happened, with the output.
func (f ViewFault) String() string { return withOutput(f.What, f.Output) }

// Reset empties the batch for views under some rules.
func (b *Batch) Reset(rules hand.Rules) {
	b.rules = rules
	b.Terse = false
	b.Suspect = false
	b.size = wire.ViewSize(rules.Players())
	b.Faults = b.Faults[:0]
	b.Strikes = b.Strikes[:0]
	b.packed = slices.Grow(b.packed[:0], wire.HeaderSize)[:wire.HeaderSize]
}

// Add appends a view.
func (b *Batch) Add(v *view.View) { wire.Pack(b.Extend(1), v) }

// AddCopies appends a view several times, and gives the packed copies, each of some size, for the caller to change.
func (b *Batch) AddCopies(v *view.View, count int) (packed []byte, size int) {
	packed = b.Extend(count)
	copy(packed, wire.Whole(v)[:b.size])
	for filled := b.size; filled < len(packed); filled *= 2 {
		copy(packed[filled:], packed[:filled])
	}
	return packed, b.size
}

// Extend adds views, and gives the space into which the caller must pack them.
func (b *Batch) Extend(views int) []byte {
	n := len(b.packed)
	b.packed = slices.Grow(b.packed, views*b.size)[:n+views*b.size]
	return b.packed[n:]
}

// Len is the number of views.
func (b *Batch) Len() int { return (len(b.packed) - wire.HeaderSize) / b.size }

// View gives one of the views.
func (b *Batch) View(i int) view.View { return b.view(i).Unpack(b.rules.Players()) }

func (b *Batch) view(i int) wire.Packed { return b.packed[wire.HeaderSize+i*b.size:][:b.size] }

// message gives the views from first to before end as the SDK's protocol has them.
func (b *Batch) message(first, end int) []byte {
	message := b.packed
	if end-first < b.Len() {
		message = append(make([]byte, wire.HeaderSize), b.packed[wire.HeaderSize+first*b.size:wire.HeaderSize+end*b.size]...)
	}
	wire.PutHeader(message, b.size)
	return message
}

// Detail describes a fault in full: the position, what happened, and the output.
func (b *Batch) Detail(f ViewFault) string {
	v := b.View(f.View)
	dice := func(s view.Seat) string { return strings.Trim(fmt.Sprint(hand.Faces[s.Hand]), "[]") }
	position := fmt.Sprintf("holding %s with %d rolls left", dice(*v.Own()), v.RollsLeft)
	position = strings.Replace(position, "1 rolls", "1 roll", 1)
	if best, ok := v.ToBeat(b.rules.Ranking()); ok {
		position += " against " + dice(best)
	}
	return position + ": " + f.String()
}

const outputHeading = "\nits last output:\n"

func withOutput(text, output string) string {
	if output == "" {
		return text
	}
	return text + outputHeading + output
}

// CutOutput parts the detail of a fault or a disqualification from the bot's output in it.
func CutOutput(detail string) (text, output string) {
	text, output, _ = strings.Cut(detail, outputHeading)
	return text, output
}

// fail records a fault.
func (b *Batch) fail(f ViewFault) {
	b.Holds[f.View] = Failed
	b.Faults = append(b.Faults, f)
}
