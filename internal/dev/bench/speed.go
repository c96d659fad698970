package main

import (
	"fmt"

	"github.com/dicearena/dicearena/sdk"
)

func (b *bench) speed() {
	const matches = 4_000_000
	bot := b.write("pairs.go", pairsSource)
	two := []string{"--no-reference", "a=" + bot, "b=" + bot}
	b.run(2, two...) // builds it
	var megabytes float64
	rates := medians(b.runs,
		func() float64 {
			p := b.run(matches, two...)
			megabytes = max(megabytes, p.megabytes)
			return p.decisionRate()
		},
		func() float64 { return leanRate(b.workers) },
		func() float64 { return perCallRate(b.workers) },
	)
	for i, label := range []string{"the whole run command, two users' Go bots", "the lean loop", "one go-plugin call per decision"} {
		figure(label, "%.0f decisions/s", rates[i])
	}
	atLeast("run ÷ the lean loop", rates[0]/rates[1], 0.7)
	atLeast("run ÷ one call per decision", rates[0]/rates[2], 1000)
	under("memory of the arena and its bots, MB", megabytes, 200)
}

func (b *bench) first() {
	bot := b.userBot()
	for _, args := range [][]string{{"run"}, {"run", bot}, {"compare", bot}, {"coach", bot}} {
		under(fmt.Sprintf("seconds for %v", args), medians(b.runs, func() float64 { return b.command(0, args...).seconds })[0], 1)
	}
}

func (b *bench) rules() {
	// Each plays some thirty million decisions among as few users' Go bots as fill a table.
	sets := []struct {
		rules   string
		matches int
	}{
		{"standard", 1e6}, {"aces-wild", 1e6}, {"dead-busts", 1e6}, {"fewer-rolls", 1e6}, {"roll-limit", 1e6},
		{"short-straights", 1e6}, {"straight-high", 1e6}, {"wraparound", 1e6}, {"ante=5", 1e6},
		{"aces-wild,fewer-rolls,roll-limit,wraparound", 1e6}, {"wins=1", 8e6}, {"wins=100", 45e3},
		{"players=3", 5e5}, {"players=8,ante=1", 1e5},
		{"pointy", 16e5}, {"pointy,players=1", 3e6}, {"pointy,players=8", 4e5}, {"pointy,players=8,rounds=50", 4e4},
		{"players=8,wins=100", 3e3}, // the slowest there is: its matches are so long that few are played at once
	}
	bot := b.userBot()
	var measurements []func() float64
	for _, set := range sets {
		rules, err := sdk.ParseRules(set.rules)
		check(err)
		args := append(entries(bot, max(rules.Players(), 2)), "--rules", set.rules)
		measurements = append(measurements, func() float64 { return b.run(set.matches, args...).decisionRate() })
	}
	rates := medians(min(b.runs, 3), measurements...)
	figure("standard", "%.0f decisions/s", rates[0])
	for i, set := range sets[1:] {
		atLeast(set.rules, rates[i+1]/rates[0], 0.5)
	}
}
