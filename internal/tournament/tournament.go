package tournament

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A Tournament is a plan with its bots. The lists are in the order of the plan's entrants.
type Tournament struct {
	Plan     *record.Plan
	Rules    hand.Rules
	Entrants []manifest.Manifest
	Bots     []*host.Bot // nil until a bot is ready to start
	Host     *host.Host

	// Deadline, unless it is zero, is when the tournament ends with the matches that it has.
	Deadline time.Time
	// Surveyed, if set, is told how many of the bots have been asked for all their answers, by several goroutines.
	Surveyed func(done, bots int)
	// Built, if set, is given each bot before it is started or asked, by several goroutines.
	Built func(context.Context, *host.Bot) error

	named   []string                        // the bots that the user asked for
	answers []atomic.Pointer[answers.Table] // nil for a bot that plays live
	asked   atomic.Int64                    // views that no chunk has counted yet

	scheduled func() []int64 // the plan's matches, by entrant
}

// New gives the tournament of a plan that is not stored yet. It fails if none of the named bots remains.
func New(h *host.Host, plan *record.Plan, rules hand.Rules, entrants []manifest.Manifest, named []string) *Tournament {
	n := len(plan.Entrants)
	return &Tournament{
		Plan: plan, Rules: rules, Entrants: entrants, Bots: make([]*host.Bot, n), Host: h,
		named: named, answers: make([]atomic.Pointer[answers.Table], n), scheduled: sync.OnceValue(plan.ScheduledMatches),
	}
}

// Load gives the tournament of a stored plan, with no bot ready yet.
func Load(h *host.Host, plan *record.Plan) (*Tournament, error) {
	rules, err := hand.ParseRules(plan.Rules)
	if err != nil {
		return nil, fmt.Errorf("tournament %d needs a newer release: %w", plan.ID, err)
	}
	t := New(h, plan, rules, make([]manifest.Manifest, len(plan.Entrants)), nil)
	var builtins []string
	for _, e := range plan.Entrants {
		if !slices.Contains(builtin.Names(), e.Name) {
			t.named = append(t.named, e.Name)
		} else if e.Name != builtin.Anchor {
			builtins = append(builtins, e.Name)
		}
	}
	// Built-ins other than the anchor are implied all together or not at all.
	if len(builtins) < len(builtin.Names())-1 {
		t.named = append(t.named, builtins...)
	}
	return t, nil
}

// Build builds one of the entrants, under the plan's limits unless the host
// was given others. Its errors are those of [manifest.Manifest.Prepare].
func (t *Tournament) Build(ctx context.Context, bot int) (err error) {
	limits := t.Host.LimitsOr(t.Plan.PerBot)
	t.Bots[bot], err = t.Host.Prepare(ctx, t.Entrants[bot], t.Rules, limits)
	if err == nil && t.Built != nil {
		return t.Built(ctx, t.Bots[bot])
	}
	return err
}

// openAnswers gives a built bot its table of answers, if it is to have one.
// Should it turn out to need more than the position, live says why.
func (t *Tournament) openAnswers(ctx context.Context, bot int) (live string, err error) {
	b := t.Bots[bot]
	e := t.Plan.Entrants[bot]
	switch {
	case e.Live != "":
		return "", nil
	case !t.Plan.Tabulate, b.Builtin && e.IsExact():
		t.answers[bot].Store(answers.OfBuiltin(b))
		return "", nil
	case e.IsExact():
		return t.reopenWhole(ctx, bot, e)
	}
	// Checking a table is part of a bot's start, unless its matches would take longer still.
	o := answers.Options{MaxTime: b.Spec.Limits.StartTime, LiveViews: t.liveViews(bot), Asked: &t.asked}
	table, err := answers.Open(ctx, b, o)
	if errors.As(err, new(*answers.TooSlow)) {
		return "checking its answers would take longer than its matches", nil
	}
	if answers.IsRefusal(err) {
		return err.Error(), nil
	}
	t.answers[bot].Store(table)
	return "", err
}

// liveViews estimates how many a bot is asked if it plays live at all its tables that are not computed.
func (t *Tournament) liveViews(bot int) float64 {
	return float64(t.scheduled()[bot]) * position.ViewsPerMatch(t.Rules)
}

// ReopenAnswers does the same for a built bot of a stored tournament.
func (t *Tournament) ReopenAnswers(ctx context.Context, st *store.Store, bot int) error {
	live, err := t.openAnswers(ctx, bot)
	if live == "" {
		return err
	}
	return st.Entrants.PlayLive(ctx, t.Plan.ID, bot, live)
}

// Follow makes the bots play live that another process has found must do so.
func (t *Tournament) Follow(status record.Status) {
	for bot, e := range status.Entrants {
		if e.Live != "" {
			t.answers[bot].Store(nil)
		}
	}
}

// SaveAnswers writes to the cache what the bots have answered.
func (t *Tournament) SaveAnswers() {
	err := t.eachBot(context.Background(), func(_ context.Context, bot int) error {
		if table := t.answers[bot].Load(); table != nil {
			return table.Save()
		}
		return nil
	})
	if err != nil {
		t.Host.Notice("warning: the bots' answers are not cached: " + err.Error())
	}
}

// Release ends the bots' idle processes, and lets the cache evict them. Only a process that meets ever more bots needs it.
func (t *Tournament) Release() {
	for bot, e := range t.Entrants {
		if t.Bots[bot] != nil {
			t.Bots[bot].Close()
		}
		e.Release()
	}
}

// BotOf gives the entrant that a process belongs to.
func (t *Tournament) BotOf(spec *process.Spec) int {
	return slices.IndexFunc(t.Bots, func(b *host.Bot) bool { return b != nil && b.Spec == spec })
}

// eachBot calls a function for each bot that is not disqualified, in parallel.
func (t *Tournament) eachBot(ctx context.Context, do func(ctx context.Context, bot int) error) error {
	return t.eachOf(ctx, t.remaining(), do)
}

// remaining lists the bots that are not disqualified.
func (t *Tournament) remaining() (bots []int) {
	for bot := range t.Plan.Entrants {
		if t.Plan.Entrants[bot].Disqualified == nil {
			bots = append(bots, bot)
		}
	}
	return bots
}

// eachOf calls a function for some bots in parallel, and begins them in their order.
func (t *Tournament) eachOf(ctx context.Context, bots []int, do func(ctx context.Context, bot int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(t.Host.Limits.Workers)
	for _, bot := range bots {
		group.Go(func() error { return do(ctx, bot) })
	}
	return group.Wait()
}

// poolSize is a worker's share of the host's processes.
func (t *Tournament) poolSize() int {
	return max(t.Plan.Players, t.Host.Processes/t.Host.Limits.Workers)
}
