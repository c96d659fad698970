package view

import (
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
)

func TestTheHandToBeatIsTheEarliestOfTheRivalsBest(t *testing.T) {
	played := func(score uint16, faces ...int) Seat {
		h, _ := hand.Of((*[5]int)(faces))
		return Seat{Score: score, Hand: h, Rolls: 1}
	}
	pair := played(0, 1, 1, 2, 3, 5)
	three := played(1, 2, 2, 2, 3, 5)
	sameThree := played(2, 2, 2, 2, 3, 5)
	five := played(3, 6, 6, 6, 6, 6)
	notPlayed := Seat{Hand: five.Hand}
	for name, c := range map[string]struct {
		rivals []Seat
		want   Seat
	}{
		"the first seat":   {},
		"after a forfeit":  {rivals: []Seat{notPlayed}},
		"one rival":        {[]Seat{pair}, pair},
		"the better":       {[]Seat{pair, three, notPlayed}, three},
		"two that are one": {[]Seat{three, sameThree}, three},
	} {
		v := View{Seat: uint8(len(c.rivals))}
		copy(v.Seats[:], c.rivals)
		*v.Own() = five
		got, ok := v.ToBeat(hand.Rules{}.Ranking())
		if got != c.want || ok != (c.want.Rolls > 0) {
			t.Errorf("%s: got %+v and %v, want %+v", name, got, ok, c.want)
		}
	}
	if notPlayed.Shown() != hand.Unrolled || five.Shown() != five.Hand {
		t.Error("a seat must show its dice if it has rolled, and only then")
	}
}
