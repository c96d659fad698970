package tournament

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Strikes are judged in a fixed order of the matches: the first set of every
// table, then the second, and so on. So a verdict does not depend on the order
// in which the matches happened to be played.

// headStart is how many times the usual rate of strikes a bot may have until it
// reaches its limit. Above that rate it is clear early that it would.
const headStart = 5

// A verdict is the strike that takes a bot out, if the sets before it hold no surprise.
type verdict struct {
	bot, table int
	set, match int64
	// The bot has so many strikes in so many of its matches, which are all up to this set.
	// A lenient plan leaves out those with its worst rival.
	strikes, matches int64
}

// allowed is the number of strikes that a plan which is not lenient allows the bot so far.
func (v verdict) allowed(plan *record.Plan, scheduled int64) int64 {
	if plan.Entrants[v.bot].OldStrikes > 0 { // the place of those in the order is not known
		return host.StrikeLimit(scheduled)
	}
	return host.StrikeLimit(min(scheduled, headStart*v.matches))
}

// reason says which limit the bot has passed.
func (v verdict) reason(plan *record.Plan) string {
	if plan.Lenient {
		return fmt.Sprintf("%d strikes in %d matches, which is over one in ten", v.strikes, v.matches)
	}
	scheduled := plan.ScheduledMatches()[v.bot]
	allowed := v.allowed(plan, scheduled)
	reason := fmt.Sprintf("more than the %d strikes allowed", allowed)
	if allowed < host.StrikeLimit(scheduled) {
		reason += fmt.Sprintf(" by set %d of %d", v.set+1, plan.Sets)
	}
	return reason
}

// needs is the number of a table's sets that come no later than the verdict's.
func (v verdict) needs(table int) int64 {
	if table <= v.table {
		return v.set + 1
	}
	return v.set
}

// verdicts gives those that follow from some strikes, in order. Strikes at the
// tables of a bot that is out count against nobody.
func verdicts(plan *record.Plan, strikes []record.Strike) (all []verdict) {
	walk := make([]verdict, len(strikes))
	for i, s := range strikes {
		table, set, _, _ := plan.Locate(s.Match)
		walk[i] = verdict{bot: s.Bot, table: table, set: set, match: s.Match, strikes: s.Count}
	}
	slices.SortFunc(walk, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(a.set, b.set), cmp.Compare(a.match, b.match), cmp.Compare(a.bot, b.bot))
	})
	walk = slices.DeleteFunc(walk, func(v verdict) bool { return !plan.Counts(plan.BotsAt(v.table)) })
	scheduled := plan.ScheduledMatches()
	for {
		v, ok := firstVerdict(plan, scheduled, walk)
		if !ok {
			return all
		}
		all = append(all, v)
		walk = slices.DeleteFunc(walk, func(s verdict) bool { return slices.Contains(plan.BotsAt(s.table), v.bot) })
	}
}

func firstVerdict(plan *record.Plan, scheduled []int64, walk []verdict) (verdict, bool) {
	if plan.Lenient {
		return firstLenientVerdict(plan, walk)
	}
	counts := make([]int64, len(plan.Entrants))
	for _, v := range walk {
		counts[v.bot] += v.strikes
		v.strikes = plan.Entrants[v.bot].OldStrikes + counts[v.bot]
		v.matches = scheduled[v.bot] / plan.Sets * (v.set + 1)
		if v.strikes > v.allowed(plan, scheduled[v.bot]) {
			return v, true
		}
	}
	return verdict{}, false
}

// firstLenientVerdict holds the strikes to the limit by which a bot is marked.
func firstLenientVerdict(plan *record.Plan, walk []verdict) (verdict, bool) {
	counts := map[int]*host.Forfeits{}
	for _, v := range walk {
		if counts[v.bot] == nil {
			counts[v.bot] = oneSetOf(plan, v.bot)
		}
		counts[v.bot].Add(rivalsOf(plan, plan.BotsAt(v.table), v.bot), float64(v.strikes), 0)
		strikes, matches := counts[v.bot].WithoutWorstRival()
		v.strikes = int64(strikes)
		v.matches = matches * (v.set + 1)
		if v.strikes > host.StrikeLimit(0) && host.SurelyOverLimit(v.strikes, v.matches) {
			return v, true
		}
	}
	return verdict{}, false
}

// oneSetOf gives a bot's count with no strike yet, and the matches of one set at each of its tables.
func oneSetOf(plan *record.Plan, bot int) *host.Forfeits {
	count := new(host.Forfeits)
	for _, bots := range plan.Tables() {
		if slices.Contains(bots, bot) {
			count.Add(rivalsOf(plan, bots, bot), 0, int64(plan.Players))
		}
	}
	return count
}

// rivalsOf takes a bot and reference out of the list of a table's bots.
func rivalsOf(plan *record.Plan, bots []int, bot int) []int {
	return slices.DeleteFunc(bots, func(other int) bool { return other == bot || plan.Entrants[other].Name == builtin.Anchor })
}

// stands reports whether every set that comes before a verdict has been played.
func (v verdict) stands(plan *record.Plan, played []record.Spans) bool {
	for table, bots := range plan.Tables() {
		if needs := v.needs(table); plan.Plays(bots) && played[table].Overlap(record.Span{End: needs}) < needs {
			return false
		}
	}
	return true
}

// pass disqualifies the bot.
func (v verdict) pass(ctx context.Context, st *store.Store, plan *record.Plan) error {
	_, faults, err := st.Tournaments.Kept(ctx, plan, v.match)
	i := slices.IndexFunc(faults, func(f record.MatchFault) bool { return f.Bot == v.bot })
	if err != nil || i < 0 {
		return err // or else the table has just been forgotten, to be played live
	}
	f := faults[i]
	return st.Entrants.Disqualify(ctx, plan.ID, v.bot, record.Disqualification{
		Reason: f.Reason, Detail: v.reason(plan) + ", the last " + f.Detail, View: f.View, Match: v.match, Strikes: v.strikes,
	})
}

// limitsOf gives how many sets of each table are worth playing, with these verdicts to come.
func limitsOf(plan *record.Plan, pending []verdict) []int64 {
	limits := make([]int64, plan.TableCount())
	for table, bots := range plan.Tables() {
		if !plan.Plays(bots) {
			continue
		}
		limits[table] = plan.Sets
		if i := slices.IndexFunc(pending, func(v verdict) bool { return slices.Contains(bots, v.bot) }); i >= 0 {
			limits[table] = pending[i].needs(table)
		}
	}
	return limits
}
