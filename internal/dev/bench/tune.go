package main

import (
	_ "embed"
	"encoding/json"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/game/hand"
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
	g := grid{reference: holdsOf(bots.Reference), elos: map[holdTable]float64{}}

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

func (b *bench) tuneAgainst(g grid, label, argument string, best float64) {
	c := b.command(0, "tune", argument, "--format", "json")
	var found struct {
		Best   struct{ Face, Both, Stand float64 }
		Elo    float64
		Exact  bool
		Trials []struct{}
	}
	found.Best.Face, found.Best.Both = 0.1, 1.2
	check(json.Unmarshal(c.output, &found))
	elo := g.elo(tunable{found.Best.Face, found.Best.Both, found.Best.Stand})
	if found.Exact && math.Abs(found.Elo-elo) > 1e-6 {
		log.Fatalf("tune gives %+v %v Elo, and the grid %v", found.Best, found.Elo, elo)
	}
	figure(label+": candidates, and the best Elo", "%d, %.2f", len(found.Trials), elo)
	under(label+": Elo below the grid's best", best-elo, 1)
	under(label+": seconds", c.seconds, 60)
}

// A grid rates tunables in this process. Most play just as another does, and are rated once.
type grid struct {
	reference holdTable
	elos      map[holdTable]float64
}

// A holdTable has a bot's holds while it is not ahead: by seat, rolls left less one, and hand.
type holdTable [2][hand.MaxRolls - 1][hand.Count]uint8

func holdsOf(bot sdk.Bot) (table holdTable) {
	var rules hand.Rules
	unbeaten, _ := hand.ParseDice("66666")
	shown := sdkview.Expand(rules, &view.View{})
	for seat, turn := range []solver.Turn{solver.Opening(), solver.Opening().Reply(rules, solver.Ending{Hand: unbeaten, Rolls: 1})} {
		for left := range hand.MaxRolls - 1 {
			for h := range uint8(hand.Count) {
				sdkview.Refill(&shown, turn.At(hand.MaxRolls-1-left, h))
				table[seat][left][h] = hand.Mask((*[5]bool)(new(bot(shown))))
			}
		}
	}
	return table
}

func (t *holdTable) hold(v *view.View) uint8 { return t[v.Seat][v.RollsLeft-1][v.Own().Hand] }

func (g grid) elo(t tunable) float64 {
	var rules hand.Rules
	table, strength := holdsOf(t.decide), &rules.Ranking().Strength[1]
	if _, ok := g.elos[table]; !ok {
		g.elos[table] = duel.Exact(rules, solver.Policy{Hold: func(v *view.View) uint8 {
			if v.Seat == 1 && strength[v.Own().Hand] > strength[v.Seats[0].Hand] {
				return hand.Stand
			}
			return table.hold(v)
		}}, solver.Policy{Hold: g.reference.hold}, nil).Lead.Mid
	}
	return g.elos[table]
}
