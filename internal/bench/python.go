package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/botproc"
	"github.com/dicearena/dicearena/internal/hand"
	"github.com/dicearena/dicearena/internal/match"
	"github.com/dicearena/dicearena/sdk"
)

const pythonBot = `import json
import sys

for line in sys.stdin:
    dice = json.loads(line)["dice"]
    best = max(dice, key=lambda face: (dice.count(face), face))
    print(json.dumps([face for face in dice if face == best]), flush=True)
`

// python sets the bot against itself, so that every decision is Python's, and
// compares that with one copy on each core reading the views of such matches from a file.
func (b *bench) python() {
	const sets = 10_000
	script := b.write("greedy.py", pythonBot)
	var rules hand.Rules
	var batch botproc.Batch
	batch.Reset(rules)
	game, dice := match.NewGame(rules), match.NewDice("bench", rules, nil)
	inProcess([2]sdk.Bot{bots.LargestGroup, bots.LargestGroup}, dice, 0, sets/2, func(set int64, _ uint8, moves []byte) {
		game.Replay(dice, set, moves, func(s *match.State, _ uint8) { batch.Add(&s.View) })
	})
	views := b.write("views.jsonl", string(batch.AppendLines(nil)))

	rates := medians(b.runs,
		func() float64 { return b.run(2*sets*b.workers, entries(script, 2)...).decisionRate() },
		func() float64 {
			began := time.Now()
			var group sync.WaitGroup
			for range b.workers {
				group.Go(func() {
					input, err := os.Open(filepath.Join(b.dir, views))
					check(err)
					defer input.Close()
					cmd := exec.Command("python3", "-E", script)
					cmd.Dir, cmd.Stdin = b.dir, input
					check(cmd.Run())
				})
			}
			group.Wait()
			return float64(batch.Len()*b.workers) / time.Since(began).Seconds()
		},
	)
	figure("in the arena", "%.0f decisions/s", rates[0])
	figure("alone", "%.0f decisions/s", rates[1])
	atLeast("arena ÷ alone", rates[0]/rates[1], 0.8)
}
