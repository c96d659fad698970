package main

import (
	_ "embed"
	"encoding/json"
	"log"
	"math"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

//go:embed tunable.go
var tunableSource string

const tunableMain = `package main

import (
	"flag"

	"github.com/dicearena/dicearena/sdk"
)

func main() {
	var t tunable
	flag.Float64Var(&t.face, "face", 0, "")
	flag.Float64Var(&t.both, "both", 0, "")
	flag.Float64Var(&t.stand, "stand", 0, "")
	flag.Parse()
	sdk.Serve(t.decide)
}
`

// tunablePython plays as tunable{0.1, 1.2, stand}, on plain lines.
const tunablePython = `import json
import sys

STAND = float(sys.argv[1].removeprefix("--stand="))
HANDS = "high-card one-pair two-pair three-of-a-kind straight full-house four-of-a-kind five-of-a-kind".split()

for line in sys.stdin:
    view = json.loads(line)
    dice = view["dice"]
    best = max(dice, key=lambda face: dice.count(face) + 0.1 * face)
    strong = HANDS.index(view["hand"]) + best / 7 - 0.5 * view["rolls_left"] >= STAND
    print(dice if view["ahead"] or strong and not view["to_beat"] else [best] * dice.count(best), flush=True)
`

// tune sets the command, with its default time, against every point of a fine grid.
func (b *bench) tune() {
	check(os.Mkdir(filepath.Join(b.dir, "tunable"), 0o755))
	b.write("tunable/tunable.go", tunableSource)
	b.write("tunable/main.go", tunableMain)
	b.run(2, "tunable", "reference") // the build is not timed
	g := newGrid()

	best := math.Inf(-1)
	for face := range 51 {
		for both := range 41 {
			for stand := range 81 {
				best = max(best, g.elo(tunable{float64(face) / 50, 0.4 + float64(both)/50, float64(stand) / 10}))
			}
		}
	}
	b.tuneAgainst(g, "Go, three options", "tunable:face=0..1.0,both=0.4..1.2,stand=0..8.0", best)

	best = math.Inf(-1)
	for stand := range 801 {
		best = max(best, g.elo(tunable{0.1, 1.2, float64(stand) / 100}))
	}
	b.tuneAgainst(g, "Python, one option", b.write("tunable.py", tunablePython)+":stand=0..8.0", best)
}

func (b *bench) tuneAgainst(g *grid, label, argument string, best float64) {
	c := b.command(0, "tune", argument, "--format", "json")
	var found struct {
		Best   struct{ Face, Both, Stand float64 }
		Elo    float64
		Exact  bool
		Trials []struct{}
	}
	found.Best.Face = 0.1
	found.Best.Both = 1.2
	check(json.Unmarshal(c.output, &found))
	elo := g.elo(tunable{found.Best.Face, found.Best.Both, found.Best.Stand})
	if found.Exact && math.Abs(found.Elo-elo) > 1e-6 {
		log.Fatalf("tune gives %+v %v Elo, and the grid %v", found.Best, found.Elo, elo)
	}
	figure(label+": candidates, and the best Elo", "%d, %.2f", len(found.Trials), elo)
	under(label+": Elo below the grid's best", best-elo, 1)
	under(label+": seconds", c.seconds, 60)
}

// A grid rates tunables against reference in this process, fast enough for a hundred thousand.
type grid struct {
	reference *solver.Profile
	// below and above are the chances that reference ends below a hand, and above it.
	below, above [hand.Count]float64
	// second has the chance in the second seat, where the option stand does nothing.
	second map[tunable]float64
}

func policyOf(bot sdk.Bot) solver.Policy {
	shown := sdkview.Expand(hand.Rules{}, &view.View{})
	return solver.PolicyOf(position.Usual, func(v *view.View) uint8 {
		sdkview.Refill(&shown, v)
		return hand.Mask((*[5]bool)(new(bot(shown))))
	})
}

func newGrid() *grid {
	reference := policyOf(bots.Reference)
	g := &grid{reference: solver.NewProfile(hand.Rules{}, reference), second: map[tunable]float64{}}
	strength := &hand.Rules{}.Ranking().Strength[1]
	for end, chance := range solver.Opening().Follow(reference).Endings {
		for h := range hand.Count {
			if strength[end.Hand] < strength[h] {
				g.below[h] += chance
			} else if strength[end.Hand] > strength[h] {
				g.above[h] += chance
			}
		}
	}
	return g
}

func (g *grid) elo(t tunable) float64 {
	policy := policyOf(t.decide)
	var won, lost float64
	for end, chance := range solver.Opening().Follow(policy).Endings {
		won += chance * g.below[end.Hand]
		lost += chance * g.above[end.Hand]
	}
	first := distuv.Binomial{N: 9, P: won / (won + lost)}.Survival(4) // five rounds of nine
	t.stand = 0
	if g.second[t] == 0 {
		g.second[t] = solver.Evaluate(g.reference, solver.NewProfile(hand.Rules{}, policy))[1].Win
	}
	rate := (first + g.second[t]) / 2
	return 400 * math.Log10(rate/(1-rate))
}
