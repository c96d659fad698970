package results_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/results"
)

// A ladder rates the bots of all tournaments together, even those that never met.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	db, err := results.Open(ctx, filepath.Join(dir, "club.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	for _, bot := range []string{"optimal", "guide"} {
		tournament, err := arena.New(arena.Setup{Bots: []string{bot, "reference"}, Matches: 2000, Seed: "7"}, arena.Options{})
		if err == nil {
			_, err = tournament.Run(ctx, db)
		}
		if err != nil {
			log.Fatal(err)
		}
	}

	ladder, err := db.Ladder(ctx, "standard", results.LadderOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range ladder.Standings {
		fmt.Println(s.Rank, s.Bot, s.Matches)
	}
	// Output:
	// 1 optimal 2000
	// 2 guide 2000
	// 3 reference 4000
}
