package solver

import (
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
)

func BenchmarkSolve(b *testing.B) {
	for _, name := range []string{"standard", "fewer-rolls,roll-limit", "pointy", "pointy,rounds=50", "players=8"} {
		rules, err := hand.ParseRules(name)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				solve(rules)
			}
		})
	}
}
