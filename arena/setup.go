package arena

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

// The special values of Setup.Replays.
const (
	NoReplays  = -1
	AllReplays = math.MaxInt64
)

// Setup describes a round-robin. The zero value plays the built-ins.
type Setup struct {
	// Bots are built-ins' names, paths, or NAME=PATH. With fewer than two, all
	// the built-ins join them.
	Bots []string
	// Entries are folders, archives or .csv lists of a class. Every student or team is one
	// more bot, and one whose files cannot play never stops the others.
	Entries []string
	// NoReference leaves out the anchor, which otherwise always plays.
	NoReference bool
	// Gauntlets, if there are any, name the bots whose tables alone are played.
	Gauntlets []string
	// Tables, if set, is the size of a balanced sample of the tables, which is played in place of them all.
	Tables int64
	Title  string
	Rules  sdk.Rules
	// Seed fixes the dice. The default is random, and secret until the end.
	Seed string
	// Matches is the number at each table, rounded up to whole sets; 10,000 by default.
	Matches int64
	// Replays is how many of each table's first matches are kept; 100 by default.
	Replays int64
	// Remote leaves the play to dicearena worker processes. It needs PostgreSQL.
	Remote bool
	// Tabulate asks each bot a position once, and plays the matches from its
	// answers. A bot that is seen to depend on more is asked every time.
	Tabulate bool
	// Exact tabulates, and computes every table of one or two seats whose bots all read only the
	// position. Such a table has chances in place of matches. The others are played.
	Exact bool
	// Lenient allows each bot strikes in one match in ten, with room for bad luck, as a contest does.
	Lenient bool
}

// plan checks the setup and takes snapshots of its bots.
func (s Setup) plan(h *host.Host, o Options) (*tournament.Tournament, error) {
	if s.Tables < 0 {
		return nil, usage.Errorf("--tables must be 1 or more, not %d", s.Tables)
	}
	if s.Matches < 0 {
		return nil, usage.Errorf("--matches must be 1 or more, not %d", s.Matches)
	}
	plan := &record.Plan{
		Title: s.Title, Rules: s.Rules.String(), Players: s.Rules.Players(),
		Seed: cmp.Or(s.Seed, match.NewSeed()), Tabulate: s.Tabulate || s.Exact, Exact: s.Exact,
		Lenient: s.Lenient,
		PerBot:  h.Limits.PerBot, Remote: s.Remote,
	}
	tournament.SetLength(plan, s.Matches, s.Replays)
	// The number of bots is checked before any bot is read too, so that a refusal is quick.
	if err := tournament.CheckSize(plan, len(s.Bots), pairing.Sample{Size: 1}); err != nil {
		return nil, err
	}
	named, err := tournament.NewFinder(o.DB, h.Notice).ResolveAll(s.Bots, s.Entries)
	if err != nil {
		return nil, err
	}
	all, err := withBuiltins(named, s.NoReference)
	if err != nil {
		return nil, err
	}
	for _, e := range all {
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: e.Name, Version: e.Version, Origin: e.Origin()})
	}
	plan.Gauntlets, err = findGauntlets(s.Gauntlets, all)
	if err != nil {
		return nil, err
	}
	if len(all) < plan.Players {
		return nil, usage.Errorf("a table of %v seats %d bots, but there are only %d (%s); name more, or enter one again as NAME=BOT",
			s.Rules, plan.Players, len(all), strings.Join(names(all), ", "))
	}
	p, err := tournament.Pair(plan, names(all), s.Tables, o.MaxTime > 0, h.Notice)
	if err == nil {
		err = tournament.CheckSize(plan, len(all), p)
	}
	if err != nil {
		return nil, err
	}
	plan.Seat(p.Tables(len(all), plan.Players))
	return tournament.New(h, plan, hand.Rules(s.Rules), all, names(named)), nil
}

// withBuiltins adds the built-ins that are implied, and sorts by name.
func withBuiltins(named []manifest.Manifest, noReference bool) ([]manifest.Manifest, error) {
	all := slices.Clone(named)
	for _, name := range builtin.Names() {
		wanted := len(named) <= 1
		if name == builtin.Anchor {
			wanted = !noReference
		}
		if wanted && !slices.Contains(names(named), name) {
			e, err := intake.Resolve(name)
			if err != nil {
				return nil, err
			}
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b manifest.Manifest) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

// findGauntlets accepts a bot's name, or its path as it was entered.
func findGauntlets(wanted []string, entrants []manifest.Manifest) (found []string, err error) {
	for _, name := range wanted {
		bot := slices.Index(names(entrants), name)
		if bot < 0 {
			bot = slices.IndexFunc(entrants, func(e manifest.Manifest) bool { return e.Shown == name })
		}
		if bot < 0 {
			return nil, tournament.NotEntered("--gauntlet", name, names(entrants))
		}
		if !slices.Contains(found, entrants[bot].Name) {
			found = append(found, entrants[bot].Name)
		}
	}
	return found, nil
}

func names(entrants []manifest.Manifest) []string {
	list := make([]string, len(entrants))
	for i, e := range entrants {
		list[i] = e.Name
	}
	return list
}
