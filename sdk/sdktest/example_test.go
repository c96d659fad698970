package sdktest_test

import (
	"fmt"
	"log"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func ExampleParseView() {
	v, err := sdktest.ParseView("23455 rolls-left=1 to-beat=66621 scores=3,4")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v)
	// Output: 2 3 4 5 5 with 1 roll left (standard, round 8, seat 1, score 4); seat 0 (score 3) has 1 2 6 6 6 after 3 rolls
}

func ExamplePlayTurn() {
	turn := sdktest.PlayTurn(bots.Reference, sdk.View{}, 1)
	for _, d := range turn.Decisions {
		fmt.Println(d)
	}
	fmt.Println(turn.Hand)
	// Output:
	// 1 2 4 4 6: keep [4 4]
	// 4 4 4 5 5: keep [4 4 4 5 5]
	// full-house (4 4 4 5 5)
}

// A bot can be judged, or trained, on many matches. Rolling second is an edge,
// so it takes each seat equally often.
func ExamplePlayMatch() {
	wins := 0
	for seed := range uint64(1000) {
		seats := []sdk.Bot{bots.Reference, bots.Reference}
		mine := int(seed % 2)
		seats[mine] = bots.LargestGroup
		if sdktest.PlayMatch(sdk.Rules{}, seed, seats...).Winner == mine {
			wins++
		}
	}
	fmt.Println(wins, "of 1000")
	// Output: 571 of 1000
}
