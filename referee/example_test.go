package referee_test

import (
	"fmt"
	"log"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

func Example() {
	seats := []sdk.Bot{bots.Reference, bots.Stand}
	m, err := referee.New(referee.Deal{Seed: "7"})
	for err == nil && !m.Over() {
		v := m.View()
		err = m.Hold(seats[v.Seat](v))
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("seat", m.Winner(), "wins", m.Scores())
	// Output: seat 0 wins [5 1]
}
