package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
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
// compares that with the bot reading the views of such matches from a file.
func (b *bench) python() {
	const sets = 10_000
	script := b.write("greedy.py", pythonBot)
	var rules hand.Rules
	var batch process.Batch
	batch.Reset(rules)
	game := match.NewReferee(rules)
	dice := match.NewDice("bench", rules, nil)
	inProcess([2]sdk.Bot{bots.LargestGroup, bots.LargestGroup}, dice, 0, sets, func(set int64, _ uint8, moves []byte) {
		game.Replay(dice, set, moves, func(s *match.State, _ uint8) { batch.Add(&s.View) })
	})
	views := b.write("views.jsonl", string(batch.AppendLines(nil)))

	inArena := func(workers int) func() float64 {
		return func() float64 {
			return b.run(2*sets*workers, append(entries(script, 2), "--workers", strconv.Itoa(workers))...).decisionRate()
		}
	}
	alone := func(copies int) func() float64 {
		return func() float64 {
			began := time.Now()
			var group sync.WaitGroup
			for range copies {
				group.Go(func() {
					input, err := os.Open(filepath.Join(b.dir, views))
					check(err)
					defer input.Close()
					cmd := exec.Command("python3", "-E", script)
					cmd.Dir = b.dir
					cmd.Stdin = input
					check(cmd.Run())
				})
			}
			group.Wait()
			return float64(batch.Len()*copies) / time.Since(began).Seconds()
		}
	}
	rates := medians(b.runs, inArena(1), alone(1), inArena(b.workers), alone(b.workers))
	figure("in the arena, with one worker", "%.0f decisions/s", rates[0])
	figure("alone", "%.0f decisions/s", rates[1])
	atLeast("arena ÷ alone", rates[0]/rates[1], 0.8)
	figure("the same ratio with a worker and a copy on each core", "%.3f", rates[2]/rates[3])
}
