package tournament

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
	"github.com/dicearena/dicearena/internal/ui/text"
	"github.com/dicearena/dicearena/results"
)

// longRun is the estimate from which a tournament announces itself.
const longRun = 10 * time.Second

const (
	// fleetSize is how many workers, at least, a remote tournament has chunks
	// for, since more may join.
	fleetSize = 16
	// untimed is the time for a decision of a bot that only workers can run.
	untimed = 100 * time.Microsecond
)

// A Lineup is a tournament's plan with its bots. The lists are in the order of
// the plan's entrants.
type Lineup struct {
	Plan     *record.Plan
	Rules    hand.Rules
	Entrants []source.Entrant
	Bots     []*host.Bot // nil until a bot is ready to start
	Strikes  []*host.Strikes
	Host     *host.Host

	named []string // the bots that the user asked for
}

// New gives the lineup of a plan that is not stored yet. The tournament fails if none of the named bots remains.
func New(h *host.Host, plan *record.Plan, rules hand.Rules, entrants []source.Entrant, named []string) *Lineup {
	n := len(plan.Entrants)
	return &Lineup{Plan: plan, Rules: rules, Entrants: entrants, Bots: make([]*host.Bot, n), Strikes: make([]*host.Strikes, n), Host: h, named: named}
}

// Load gives the lineup of a stored plan, with no bot ready yet.
func Load(h *host.Host, plan *record.Plan) (*Lineup, error) {
	rules, err := hand.ParseRules(plan.Rules)
	if err != nil {
		return nil, fmt.Errorf("tournament %d needs a newer release: %w", plan.ID, err)
	}
	l := New(h, plan, rules, make([]source.Entrant, len(plan.Entrants)), nil)
	var builtins []string
	for _, e := range plan.Entrants {
		if !slices.Contains(builtin.Names(), e.Name) {
			l.named = append(l.named, e.Name)
		} else if e.Name != builtin.Anchor {
			builtins = append(builtins, e.Name)
		}
	}
	// Built-ins other than the anchor are implied all together or not at all.
	if len(builtins) < len(builtin.Names())-1 {
		l.named = append(l.named, builtins...)
	}
	return l, nil
}

// Ready builds one of the entrants, under the plan's limits unless the host
// was given others. Its errors are those of [source.Entrant.Prepare].
func (l *Lineup) Ready(ctx context.Context, bot int) (err error) {
	l.Strikes[bot] = host.Allow(host.StrikeLimit(l.Plan.ScheduledMatches()[bot]))
	l.Strikes[bot].Count.Store(l.Plan.Entrants[bot].Strikes)
	l.Bots[bot], err = l.Host.Prepare(ctx, l.Entrants[bot], l.Rules, l.Host.LimitsOr(l.Plan.MoveTime, l.Plan.StartTime, l.Plan.Memory))
	return err
}

// BotOf gives the entrant that a process belongs to.
func (l *Lineup) BotOf(spec *process.Spec) int {
	return slices.IndexFunc(l.Bots, func(b *host.Bot) bool { return b != nil && b.Spec == spec })
}

// eachBot calls a function for each bot that is not disqualified, in parallel.
func (l *Lineup) eachBot(ctx context.Context, do func(ctx context.Context, bot int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.Host.Limits.Workers)
	for bot := range l.Plan.Entrants {
		if l.Plan.Entrants[bot].Disqualified == nil {
			group.Go(func() error { return do(ctx, bot) })
		}
	}
	return group.Wait()
}

// Create builds and times the bots, sizes the chunks so that this many workers
// all have some, and stores the plan. A bot that does not build or start is
// disqualified, but one that this machine cannot run is left to remote workers.
func (l *Lineup) Create(ctx context.Context, st *store.Store, workers int) error {
	plan := l.Plan
	plan.Started = time.Now()
	decisions := make([]time.Duration, len(plan.Entrants))
	out := make([]*record.Disqualification, len(plan.Entrants))
	chunks := 4 * workers
	if plan.Remote {
		chunks = 4 * max(workers, fleetSize)
	}
	share := (plan.Sets*int64(plan.TableCount())-1)/int64(chunks) + 1
	err := l.eachBot(ctx, func(ctx context.Context, bot int) error {
		err := l.Ready(ctx, bot)
		if err == nil {
			decisions[bot], err = l.Bots[bot].Time(ctx)
		} else if plan.Remote && errors.As(err, new(*source.Unavailable)) {
			l.Host.Notice(fmt.Sprintf("%v\nit is entered all the same, for the workers that can run it", err))
			decisions[bot], err = untimed, nil
		}
		plan.Entrants[bot].ChunkSets = min(share, batch.ChunkSets(l.Rules, decisions[bot]))
		if out[bot] = Blame(err); out[bot] != nil {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := st.Create(ctx, plan); err != nil {
		return err
	}
	for bot, why := range out {
		if why != nil {
			plan.Entrants[bot].Disqualified = why
			if err := l.disqualify(context.WithoutCancel(ctx), st, bot, *why); err != nil {
				return err
			}
		}
	}
	l.estimate(decisions, workers)
	return nil
}

// Blame gives the disqualification that an error amounts to, or nil.
func Blame(err error) *record.Disqualification {
	if reason, detail, ok := host.Blame(err); ok {
		return &record.Disqualification{Reason: reason, Detail: detail}
	}
	return nil
}

func (l *Lineup) disqualify(ctx context.Context, st *store.Store, bot int, why record.Disqualification) error {
	l.Host.Notice(fmt.Sprintf("%s is disqualified (%s): %s", l.Plan.Entrants[bot].Name, why.Reason, why.Detail))
	return st.Disqualify(ctx, l.Plan.ID, bot, why)
}

// estimate announces a long run.
func (l *Lineup) estimate(decisions []time.Duration, workers int) {
	players := float64(l.Plan.Players)
	var seconds float64
	for bot, each := range decisions {
		seconds += each.Seconds() * float64(l.Plan.ScheduledMatches()[bot]) * batch.DecisionsPerSet(l.Rules) / players / players
	}
	if seconds /= float64(workers); seconds < longRun.Seconds() {
		return
	}
	slowest := slices.Index(decisions, slices.Max(decisions))
	length := time.Duration(min(seconds, 1e9)) * time.Second
	l.Host.Notice(fmt.Sprintf("tournament %d will take about %v on %d worker(s); the slowest bot is %s, at %v a decision",
		l.Plan.ID, length, workers, l.Plan.Entrants[slowest].Name, text.Rounded(decisions[slowest], 2)))
}

// ErrNoContest is wrapped by the error of a tournament that lost too many bots.
var ErrNoContest = errors.New("no contest")

// Result reads a finished tournament. If none of the bots that were named
// remains, or too few to fill a table, it gives an ErrNoContest as well.
func (l *Lineup) Result(ctx context.Context, db *results.DB) (results.Tournament, error) {
	t, err := db.Tournament(ctx, l.Plan.ID)
	if err != nil {
		return t, err
	}
	remains := func(name string) bool {
		return !slices.ContainsFunc(t.Disqualified, func(d results.Disqualification) bool { return d.Bot == name })
	}
	switch left := len(l.Plan.Entrants) - len(t.Disqualified); {
	case len(l.named) > 0 && !slices.ContainsFunc(l.named, remains):
		return t, fmt.Errorf("%w: every bot that was named is disqualified", ErrNoContest)
	case left < l.Plan.Players:
		return t, fmt.Errorf("%w: a table seats %d, and only %d of the bots remain", ErrNoContest, l.Plan.Players, left)
	case l.Plan.Gauntlet != "" && !remains(l.Plan.Gauntlet):
		return t, fmt.Errorf("%w: %s, who runs the gauntlet, is disqualified", ErrNoContest, l.Plan.Gauntlet)
	}
	return t, nil
}

// Unfinished is the result that goes with an error: the tournament's ID alone.
func (l *Lineup) Unfinished() results.Tournament {
	return results.Tournament{Summary: results.Summary{ID: l.Plan.ID}}
}
