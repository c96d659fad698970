package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/results"
)

// pairsAfter is a Python bot that runs a statement, and then keeps its pairs.
const pairsAfter = `import json
import sys
import time

for line in sys.stdin:
    dice = json.loads(line)["dice"]
    %s
    print(json.dumps([face for face in dice if dice.count(face) > 1]), flush=True)
`

func (b *bench) onTime() {
	slow := b.write("slow.py", fmt.Sprintf(pairsAfter, "time.sleep(0.02)"))
	p := b.run(10_000, append(entries(b.write("quick.py", fmt.Sprintf(pairsAfter, "pass")), 9), "--max-time", "20s", slow)...)
	under("seconds for --max-time 20s, a 20 ms bot among ten", p.seconds, 22)
	atLeast("bots rated", float64(len(p.Standings)), 10)
	fewest := slices.MinFunc(p.Standings, func(a, b results.Standing) int { return int(a.Matches - b.Matches) })
	figure("matches of all, and of "+fewest.Bot, "%d, %d", p.Matches, fewest.Matches)

	looping := b.write("looping.py", fmt.Sprintf(pairsAfter, "while dice == [1, 1, 1, 1, 1]: pass"))
	field := append(entries(b.userBot(), 20), "--move-time", "100ms")
	seconds := medians(min(b.runs, 3), func() float64 { return b.run(2000, field...).seconds }, func() float64 {
		c := b.command(0, append([]string{"run", "--format", "json", "--matches", "2000", "--db", "looping.db", looping}, field...)...)
		var t results.Tournament
		check(json.Unmarshal(c.output, &t))
		if len(t.Disqualified) != 1 {
			check(fmt.Errorf("the looping bot is not out: %v", t.Faults))
		}
		return c.seconds
	})
	figure("20 Go bots, and with a bot that loops on one hand", "%.1f s, %.1f s", seconds[0], seconds[1])
}
