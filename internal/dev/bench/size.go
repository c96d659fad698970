package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// entries enters one bot under many names. Each gets its own processes.
func entries(bot string, n int) []string {
	args := []string{"--no-reference"}
	for i := range n {
		args = append(args, fmt.Sprintf("bot%03d=%s", i, bot))
	}
	return args
}

func (b *bench) contest() {
	bot := b.userBot()
	var large played
	var megabytes float64
	rates := medians(min(b.runs, 3),
		func() float64 {
			large = b.run(1000, entries(bot, 200)...)
			megabytes = max(megabytes, large.megabytes)
			return large.matchRate()
		},
		func() float64 { return b.run(4_000_000, entries(bot, 2)...).matchRate() },
	)
	figure("200 bots, 1,000 matches a table", "%.0f matches/s", rates[0])
	atLeast("that ÷ two bots", rates[0]/rates[1], 0.5)
	under("memory of the arena and its bots, MB", megabytes, 500)
	under("seconds for ratings on that ladder", medians(b.runs, func() float64 { return b.command(0, "ratings", "--db", large.db).seconds })[0], 1)
}

func (b *bench) scale() {
	bot := b.userBot()
	tenfold := func(what string, small, large func() played) {
		var runs [2]played
		seconds := medians(min(b.runs, 3),
			func() float64 {
				runs[0] = small()
				return runs[0].seconds
			},
			func() float64 {
				runs[1] = large()
				return runs[1].seconds
			},
		)
		under("time for ten times the "+what+", as a ratio", seconds[1]/seconds[0], 11)
		figure("memory, MB", "%.0f, then %.0f", runs[0].megabytes, runs[1].megabytes)
		ratings := func(p played) func() float64 {
			return func() float64 { return b.command(0, "ratings", "--db", p.db).seconds }
		}
		seconds = medians(b.runs, ratings(runs[0]), ratings(runs[1]))
		figure("seconds for ratings", "%.3f, then %.3f", seconds[0], seconds[1])
	}
	tenfold("matches", func() played { return b.run(1e6, bot, "reference") }, func() played { return b.run(1e7, bot, "reference") })
	tenfold("tables",
		func() played { return b.run(1000, entries(bot, 30)...) },
		func() played { return b.run(1000, entries(bot, 94)...) },
	)

	huge := b.write("huge.py", "")
	check(os.Truncate(filepath.Join(b.dir, huge), 257<<20))
	for _, limit := range []struct {
		what string
		args []string
	}{
		{"1,001 bots", entries("stand", 1001)},
		{"over 500,000 tables", append(entries("stand", 100), "--rules", "players=8")},
		{"over 10^12 matches", []string{"--matches", "1e12"}},
		{"a name of 65 characters", []string{strings.Repeat("x", 65) + "=stand"}},
		{"a bot of 257 MiB", []string{huge}},
	} {
		c := b.command(2, append([]string{"run"}, limit.args...)...)
		figure("refusing "+limit.what, "%.3f s, %.0f MB", c.seconds, c.megabytes)
	}
}
