package store

import (
	"reflect"
	"testing"

	"github.com/dicearena/dicearena/internal/store/record"
)

func FuzzTotals(f *testing.F) {
	sums := newTotals([]int{0, 1})
	sums.add(&record.Chunk{Key: record.Key{First: 2, Sets: 3}, Decisions: 174, Tallies: []record.Tally{
		{SeatWins: []int64{3, 1}, Products: []int64{6, 2}, Points: 130, PointSquares: 5700, BestPoints: 27, Chips: 2},
		{SeatWins: []int64{2, 0}, Products: []int64{2, 2}, Forfeits: 1, Chips: -2},
	}})
	f.Add(sums.encode())
	f.Add(sums.encode()[:9])
	f.Fuzz(func(t *testing.T, data []byte) {
		got := newTotals(make([]int, 2))
		again := newTotals(make([]int, 2))
		if got.decode(data, 2) != nil {
			return
		}
		if err := again.decode(got.encode(), 2); err != nil || !reflect.DeepEqual(again, got) {
			t.Errorf("encoded again: %+v, %v; want %+v", again, err, got)
		}
	})
}
