package arena_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/results"
)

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

	tournament, err := arena.New(arena.Setup{Bots: []string{"optimal", "stand"}, Matches: 1000, Seed: "7"}, arena.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := tournament.Run(ctx, db)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range result.Standings {
		fmt.Println(s.Rank, s.Bot)
	}
	// Output:
	// 1 optimal
	// 2 reference
	// 3 stand
}

func ExampleCompare() {
	c, err := arena.Compare(context.Background(), arena.Question{Bot: "optimal", Tabulate: true}, arena.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s is %s than %s by %.1f Elo\n", c.Bot, c.Verdict, c.Other, c.Elo)
	// Output: optimal is stronger than reference by 108.7 Elo
}
