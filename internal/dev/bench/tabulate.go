package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

// forgetAnswers empties the cache of answers, and leaves the builds.
func forgetAnswers() {
	entries, err := filepath.Glob(filepath.Join(os.Getenv("DICEARENA_CACHE"), "entries", "answers-*"))
	check(err)
	for _, entry := range entries {
		check(os.RemoveAll(entry))
	}
}

// runTabulated plays a tournament in which every bot must turn out to be tabulated.
func (b *bench) runTabulated(matches int, args ...string) played {
	p := b.run(matches, append(slices.Clip(args), "--tabulate")...)
	if len(p.Live) > 0 {
		log.Fatalf("a bot played live: %v", p.Live)
	}
	return p
}

func (b *bench) tabulatedGo() {
	const matches = 4_000_000
	bot := b.write("pairs.go", pairsSource)
	b.run(2, entries(bot, 2)...) // builds it
	rates := medians(b.runs,
		func() float64 {
			forgetAnswers()
			return b.runTabulated(matches, entries(bot, 2)...).decisionRate()
		},
		func() float64 { return leanRate(b.workers) },
	)
	figure("two Go bots, with no answers in the cache", "%.0f decisions/s", rates[0])
	atLeast("that ÷ the lean loop", rates[0]/rates[1], 1.5)

	forgetAnswers()
	large := b.runTabulated(1000, entries(bot, 200)...)
	figure("200 Go bots, 1,000 matches a table", "%.0f decisions/s", large.decisionRate())
	under("memory of the arena and its bots, MB", large.megabytes, 300)
}

func (b *bench) tabulatedClass() {
	const matches, liveShare = 10_000, 10
	args := []string{"--no-reference"}
	for i := range students {
		args = append(args, b.write(fmt.Sprintf("student%02d.py", i), student(i)))
	}
	var first, again played
	changes := 0
	seconds := medians(min(b.runs, 3),
		func() float64 { return liveShare * b.run(matches/liveShare, args...).seconds },
		func() float64 {
			forgetAnswers()
			first = b.runTabulated(matches, args...)
			return first.seconds
		},
		func() float64 {
			changes++
			b.write(args[1], student(students+changes))
			again = b.runTabulated(matches, args...)
			return again.seconds
		},
	)
	figure("live, scaled from a tenth of the matches", "%.0f s", seconds[0])
	figure("tabulated", "%.1f s, %d views for %d decisions, %.0f MB", seconds[1], first.Asked, first.Decisions, first.megabytes)
	figure("again on a new seed, with one bot changed", "%.1f s, %d views", seconds[2], again.Asked)
	atLeast("live ÷ tabulated", seconds[0]/seconds[1], 20)
	atLeast("tabulated ÷ again", seconds[1]/seconds[2], 5)
}

// student is an ordinary Python bot. Each number gives other answers.
func student(number int) string {
	return fmt.Sprintf(`import json, sys
for line in sys.stdin:
    dice = json.loads(line)["dice"]
    print(json.dumps([face for face in dice if dice.count(face) > 1 or %d >> (face - 1) & 1]), flush=True)
`, number)
}
