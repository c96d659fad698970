// Patterned holds whatever is paired, and fails on one view in so many, chosen by the view's seed.
// It is started again after each strike, so it does without the SDK, which is slower to start.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
)

func main() {
	every := flag.Uint64("every", 1, "fail on one view in so many of the second round")
	how := flag.String("how", "exit", "exit, error or stray")
	flag.Parse()
	for views := json.NewDecoder(os.Stdin); ; {
		var v struct {
			Dice  [5]int
			Round int
			Seed  uint64
		}
		if views.Decode(&v) != nil {
			return
		}
		switch {
		case v.Round != 2 || v.Seed%*every != 0:
			fmt.Println(paired(v.Dice))
		case *how == "error":
			fmt.Println(`{"error": "no"}`)
		case *how == "stray":
			fmt.Println("nonsense")
		default:
			os.Exit(3)
		}
	}
}

func paired(dice [5]int) string {
	var counts [7]int
	for _, face := range dice {
		counts[face]++
	}
	var kept []string
	for _, face := range dice {
		if counts[face] > 1 {
			kept = append(kept, fmt.Sprint(face))
		}
	}
	return "[" + strings.Join(kept, ",") + "]"
}
