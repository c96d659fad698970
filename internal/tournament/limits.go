package tournament

import (
	"math"
	"strings"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/internal/usage"
)

// The limits of one tournament.
const (
	maxBots    = 1000
	MaxTables  = 500_000
	MaxMatches = 1_000_000_000_000
)

// CheckSize refuses a plan that so many bots, so paired, would take past a limit.
func CheckSize(plan *record.Plan, bots int, p pairing.Pairing) error {
	tables := p.Count(bots, plan.Players)
	count := text.Count(tables)
	if tables == math.MaxInt64 {
		count = "more than " + count
	}
	switch {
	case bots > maxBots:
		return usage.Errorf("%s bots are too many: a tournament takes %s", text.Count(bots), text.Count(maxBots))
	case tables > MaxTables:
		return usage.Errorf("%d bots at tables of %d make %s tables, and a tournament takes %s; play a sample of them with --tables N, or use --gauntlet",
			bots, plan.Players, count, text.Count(MaxTables))
	case tables > MaxMatches/plan.MatchesPerTable():
		return usage.Errorf("--matches is too large: a tournament takes %s matches in all, and this one has %s table(s)", text.Count(int64(MaxMatches)), count)
	}
	return nil
}

// NotEntered is the error of a flag that names no entrant.
func NotEntered(flag, name string, entered []string) error {
	if len(entered) > 12 {
		entered = append(entered[:12:12], "…")
	}
	return usage.Errorf("%s %q is not in the tournament; its bots are %s", flag, name, strings.Join(entered, ", "))
}
