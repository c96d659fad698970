package play

import (
	"crypto/sha256"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/dicearena/dicearena/referee"
)

// rollForOrder shares out the people's seats by one die each, the highest first.
// Bots stay where they are.
func (g *Game) rollForOrder(seed string) {
	dice := rand.New(rand.NewChaCha8(sha256.Sum256([]byte("turn order " + seed))))
	var people []Player
	for _, p := range g.players {
		if p.Bot == nil {
			people = append(people, p)
		}
	}
	people = g.rank(people, dice)
	for seat, p := range g.players {
		if p.Bot == nil {
			g.players[seat] = people[0]
			people = people[1:]
		}
	}
}

// rank orders people by a die, which those who tie roll again.
func (g *Game) rank(people []Player, dice *rand.Rand) []Player {
	if len(people) < 2 {
		return people
	}
	byFace := map[int][]Player{}
	for _, p := range people {
		face := dice.IntN(6) + 1
		byFace[face] = append(byFace[face], p)
		g.order = append(g.order, Entry{Kind: OrderRoll, Seat: referee.Nobody, Name: p.Name, Die: face})
	}
	var ranked []Player
	for _, face := range slices.Backward(slices.Sorted(maps.Keys(byFace))) {
		ranked = append(ranked, g.rank(byFace[face], dice)...)
	}
	return ranked
}
