package main

import (
	"fmt"
	"log"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// numberedSource is a Go bot whose option gives it answers of its own, so that no two are one player.
const numberedSource = `package main

import (
	"flag"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
)

func main() {
	number := flag.Uint64("number", 0, "")
	flag.Parse()
	sdk.Serve(func(v sdk.View) sdk.Hold {
		mix := *number
		for _, face := range v.Dice {
			mix = (mix + uint64(face)) * 0x9e3779b97f4a7c15
			mix ^= mix >> 29
		}
		if mix%8 == 0 {
			return sdk.Stand()
		}
		return bots.LargestGroup(v)
	})
}
`

func numbered(bot string, count int) []string {
	args := []string{"--no-reference"}
	for i := range count {
		args = append(args, fmt.Sprintf("bot%03d=%s:number=%d", i, bot, i))
	}
	return args
}

// runExact runs a tournament in which so many bots must turn out to play live.
func (b *bench) runExact(live int, args ...string) played {
	p := b.run(1000, append(slices.Clip(args), "--exact")...)
	if len(p.Live) != live || p.ExactTables == 0 {
		log.Fatalf("%d tables are exact, and these bots played live: %v", p.ExactTables, p.Live)
	}
	return p
}

// afresh times some work from an empty cache of answers.
func afresh(work func() played) func() float64 {
	return func() float64 {
		forgetAnswers()
		return work().seconds
	}
}

func (b *bench) exactGo() {
	bot := b.write("numbered.go", numberedSource)
	b.run(2, numbered(bot, 2)...) // builds it
	small := afresh(func() played { return b.runExact(0, numbered(bot, 200)...) })
	// The long runs vary little, and have a short one on each side.
	seconds := []float64{small()}
	tabulated := afresh(func() played { return b.runTabulated(1000, numbered(bot, 200)...) })()
	seconds = append(seconds, small())
	forgetAnswers()
	large := b.runExact(0, numbered(bot, 1000)...)
	seconds = append(seconds, small())
	slices.Sort(seconds)
	exact := seconds[1]

	figure("200 Go bots, --tabulate --matches 1000", "%.1f s", tabulated)
	figure("200 Go bots, --exact", "%.2f s", exact)
	figure("1,000 Go bots, --exact", "%.1f s", large.seconds)
	atLeast("tabulated ÷ exact (the goal is 10)", tabulated/exact, 6)
	atMost("1,000 bots ÷ 200", large.seconds/exact, 10)
	under("memory for 1,000, MB", large.megabytes, 1000)
}

// servedStudent is a bot on the Python package. One that draws lots does so only where it has no pair.
func servedStudent(number int, drawsLots bool) string {
	var imports, lots string
	if drawsLots {
		imports = "import random\n\n"
		lots = "    if not keep:\n        return [random.choice(view.dice)]\n"
	}
	return fmt.Sprintf(`%simport dicearena


def choose(view):
    keep = [face for face in view.dice if view.dice.count(face) > 1]
%s    return [face for face in view.dice if face in keep or %d >> (face - 1) & 1]


if __name__ == "__main__":
    dicearena.serve(choose)
`, imports, lots, number)
}

const students = 30

// servedClass writes a class of which the first so many draw lots.
func (b *bench) servedClass(drawingLots int) (files []string) {
	for i := range students {
		files = append(files, b.write(fmt.Sprintf("served%02d.py", i), servedStudent(i, i < drawingLots)))
	}
	return files
}

func (b *bench) exactClass() {
	// A python3 behind a version manager would start slowly for the functions alone, and flatter the arena.
	defer b.useNumpy()()
	files := b.servedClass(0)
	changed := files[students/2]
	changes := 0
	change := func() {
		changes++
		// Each version is new to the cache, but plays as the last, so that run and coach ask it as many views.
		b.write(changed, servedStudent(students+2, false)+fmt.Sprintln("# version", changes))
	}
	seconds := medians(min(b.runs, 3),
		func() float64 { return b.askAlone(files) },
		afresh(func() played { return b.runExact(0, files...) }),
		func() float64 {
			change()
			return b.runExact(0, files...).seconds
		},
		func() float64 {
			change()
			return b.command(0, "coach", changed).seconds
		},
	)
	figure("their functions alone", "%.1f s", seconds[0])
	figure("--exact", "%.1f s", seconds[1])
	figure("again, with one bot changed", "%.2f s", seconds[2])
	figure("coach on such a bot", "%.2f s", seconds[3])
	atMost("exact ÷ alone", seconds[1]/seconds[0], 2)
	atMost("again ÷ coach", seconds[2]/seconds[3], 2)
}

// askAlone times some bots' functions on every position, with a process on each core.
func (b *bench) askAlone(files []string) float64 {
	began := time.Now()
	var group errgroup.Group
	group.SetLimit(b.workers)
	for _, file := range files {
		group.Go(func() error {
			b.script("internal/dev/bench/positions.py", file)
			return nil
		})
	}
	check(group.Wait())
	return time.Since(began).Seconds()
}

// mixedClass runs each side once, since the two take more than a minute.
func (b *bench) mixedClass() {
	const drawingLots = 10
	files := b.servedClass(drawingLots)
	live := b.run(1000, files...)
	forgetAnswers()
	mixed := b.runExact(drawingLots, files...)
	figure("live", "%.1f s, %d views", live.seconds, live.Asked)
	figure("--exact", "%.1f s, %d views", mixed.seconds, mixed.Asked)
	atLeast("live ÷ exact", live.seconds/mixed.seconds, 1.7)
}
