package wire

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// Answers mean the same however they are cut into reads, and are never more than holds.
func FuzzAnswers(f *testing.F) {
	f.Add([]byte{0, 31, End}, uint8(2), uint8(0))
	f.Add([]byte{1, 2, 3, 4, 5, 6, 7, 8, 32, End}, uint8(9), uint8(3))
	f.Add(append(AppendPanic([]byte{7}, "oops"), End, End), uint8(2), uint8(1))
	f.Add(append(AppendPanic(nil, "oops"), 3, End), uint8(2), uint8(1))
	f.Add([]byte{Panicked, 0xff, 0xff}, uint8(1), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, views, readSize uint8) {
		decode := func(size int) string {
			var panics []string
			a := Answers{Holds: make([]byte, views), Fault: func(view int, mark byte, text []byte) {
				panics = append(panics, fmt.Sprintf("%d %x %q", view, mark, text))
			}}
			var held []byte
			for read := range slices.Chunk(data, size) {
				var err error
				held, err = a.Decode(append(held, read...))
				if err != nil {
					return "malformed"
				}
				if len(held) > 3+maxPanicText {
					t.Fatalf("holds back %d bytes", len(held))
				}
			}
			if a.Ended && a.Count != int(views) || slices.ContainsFunc(a.Holds, func(h byte) bool { return h > hand.Stand }) {
				t.Fatalf("accepts %+v", a)
			}
			return fmt.Sprintf("%x %d %t %s", a.Holds, a.Count, a.Ended, panics)
		}
		whole := decode(len(data) + 1)
		cut := decode(int(readSize) + 1)
		if whole != cut {
			t.Errorf("whole: %s\ncut up: %s", whole, cut)
		}
	})
}
