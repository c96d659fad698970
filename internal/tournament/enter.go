package tournament

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/ui/usage"
	"github.com/dicearena/dicearena/sdk"
)

// The limits of one tournament.
const (
	maxBots    = 1000
	maxTables  = 500_000
	MaxMatches = 1_000_000_000_000
)

// Setup describes a tournament. An arena.Setup, which documents the fields,
// converts to it.
type Setup struct {
	Bots        []string
	NoReference bool
	Gauntlet    string
	Title       string
	Rules       sdk.Rules
	Seed        string
	Matches     int64
	Replays     int64
}

// Enter checks a setup and takes snapshots of its bots. It builds, plays and
// stores nothing.
func (h *Host) Enter(s Setup) (*Lineup, error) {
	if s.Matches < 0 {
		return nil, usage.Errorf("--matches must be 1 or more, not %d", s.Matches)
	}
	players := int64(s.Rules.Players())
	plan := &record.Plan{
		Title: s.Title, Rules: s.Rules.String(), Players: int(players), Seed: cmp.Or(s.Seed, NewSeed()), Gauntlet: s.Gauntlet,
		Sets:     (min(cmp.Or(s.Matches, 10_000), 2*MaxMatches) + players - 1) / players,
		MoveTime: h.Limits.MoveTime, StartTime: h.Limits.StartTime, Memory: h.Limits.Memory,
	}
	plan.Replays = min(max(cmp.Or(s.Replays, 100), 0), plan.MatchesPerTable())
	// The size is checked before any bot is read too, so that a refusal is quick.
	plan.Entrants = make([]record.Entrant, len(s.Bots))
	if err := checkSize(plan); err != nil {
		return nil, err
	}
	named, err := source.ResolveAll(s.Bots)
	if err != nil {
		return nil, err
	}
	all, err := withBuiltins(named, s.NoReference)
	if err != nil {
		return nil, err
	}
	plan.Entrants = nil
	for _, e := range all {
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: e.Name, Version: e.Version, Origin: e.Origin()})
	}
	if plan.Gauntlet, err = findGauntlet(s.Gauntlet, all); err != nil {
		return nil, err
	}
	if len(all) < plan.Players {
		return nil, usage.Errorf("a table of %v seats %d bots, but there are only %d (%s); name more, or enter one again as NAME=BOT",
			s.Rules, plan.Players, len(all), strings.Join(names(all), ", "))
	}
	if err := checkSize(plan); err != nil {
		return nil, err
	}
	l := h.newLineup(plan, hand.Rules(s.Rules))
	l.Entrants, l.named = all, names(named)
	return l, nil
}

// withBuiltins adds the built-ins that are implied, and sorts by name.
func withBuiltins(named []source.Entrant, noReference bool) ([]source.Entrant, error) {
	all := slices.Clone(named)
	for _, name := range builtin.Names() {
		wanted := len(named) <= 1
		if name == builtin.Anchor {
			wanted = !noReference
		}
		if wanted && !slices.Contains(names(named), name) {
			e, err := source.Resolve(name)
			if err != nil {
				return nil, err
			}
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b source.Entrant) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func names(entrants []source.Entrant) []string {
	list := make([]string, len(entrants))
	for i, e := range entrants {
		list[i] = e.Name
	}
	return list
}

// findGauntlet accepts a bot's name, or its path as it was entered.
func findGauntlet(wanted string, entrants []source.Entrant) (string, error) {
	if wanted == "" || slices.Contains(names(entrants), wanted) {
		return wanted, nil
	}
	for _, e := range entrants {
		if e.Path() == wanted {
			return e.Name, nil
		}
	}
	return "", notEntered("--gauntlet", wanted, names(entrants))
}

func notEntered(flag, name string, entered []string) error {
	if len(entered) > 12 {
		entered = append(entered[:12:12], "…")
	}
	return usage.Errorf("%s %q is not in the tournament; its bots are %s", flag, name, strings.Join(entered, ", "))
}

func checkSize(plan *record.Plan) error {
	bots, tables := len(plan.Entrants), int64(plan.TableCount())
	count := humanize.Comma(tables)
	if tables == math.MaxInt64 {
		count = "more than " + count
	}
	switch {
	case bots > maxBots:
		return usage.Errorf("%s bots are too many: a tournament takes %s", humanize.Comma(int64(bots)), humanize.Comma(maxBots))
	case tables > maxTables:
		return usage.Errorf("%d bots at tables of %d make %s tables, and a tournament takes %s; enter fewer, or use --gauntlet",
			bots, plan.Players, count, humanize.Comma(maxTables))
	case tables > MaxMatches/plan.MatchesPerTable():
		return usage.Errorf("--matches is too large: a tournament takes %s matches in all, and this one has %s table(s)", humanize.Comma(MaxMatches), count)
	}
	return nil
}
