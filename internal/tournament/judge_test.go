package tournament

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A pattern says in which matches a bot has a strike.
type pattern func(bot, table int, match int64) bool

// randomPattern gives bots that are clean, near either limit, hopeless, or bad against one rival only.
func randomPattern(rng *rand.Rand, plan *record.Plan) pattern {
	rates := make([]float64, len(plan.Entrants))
	rivals := make([]int, len(plan.Entrants))
	seed := rng.Uint64()
	for bot := range rates {
		rates[bot] = []float64{0, 0, 0.001, 0.002, 0.003, 0.006, 0.05, 1}[rng.IntN(8)]
		rivals[bot] = rng.IntN(3 * len(rates))
	}
	return func(bot, table int, match int64) bool {
		if rivals[bot] < len(rates) && !slices.Contains(plan.BotsAt(table), rivals[bot]) {
			return false
		}
		return rates[bot] > 0 && float64(rand.NewPCG(seed+uint64(bot), uint64(match)*0x9e3779b97f4a7c15).Uint64()>>11)/(1<<53) < rates[bot]
	}
}

// play stands in for a worker. The first bot of a table wins every match.
func (strikes pattern) play(plan *record.Plan, job Job) (chunks []record.Chunk, r Report) {
	r.Took = map[int]time.Duration{}
	counts := map[int]int64{}
	for bot, sets := range job.setsOf(plan) {
		r.Took[bot] = time.Duration(sets) * 100 * time.Microsecond
	}
	for _, k := range job.Chunks {
		c := record.Chunk{Key: k, Bots: plan.BotsAt(k.Table), Tallies: []record.Tally{
			{SeatWins: []int64{k.Sets, k.Sets}, Products: []int64{4 * k.Sets, 0}}, {SeatWins: []int64{0, 0}, Products: []int64{0, 0}},
		}}
		for i := range 2 * k.Sets {
			match := plan.FirstMatch(k.Table) + 2*k.First + i
			for seat, bot := range c.Bots {
				if !strikes(bot, k.Table, match) {
					continue
				}
				f := record.MatchFault{Match: match, Bot: bot, Seat: seat, Reason: process.Crash, Detail: fmt.Sprint("in ", match), View: "{}", Moves: []byte{1}}
				c.Struck = append(c.Struck, f)
				c.Faults = append(c.Faults, record.FaultCount{MatchFault: f, Count: 1, Strikes: 1})
				r.Struck = append(r.Struck, bot)
				c.Tallies[seat].Strikes++
				counts[bot]++
				if counts[bot] > job.Strikes[bot] && !job.isSingleSet() {
					r.GivenUp = &bot
					return nil, r
				}
			}
		}
		chunks = append(chunks, c)
	}
	return chunks, r
}

// playAmiss plays a stored plan with some workers that finish in any order. Now and
// then a job is lost, or the dispatcher is replaced, as by resume or a new feeder.
func playAmiss(t *testing.T, st *store.Store, plan *record.Plan, strikes pattern, rng *rand.Rand, workers int) (played int64) {
	ctx := t.Context()
	tournament := New(&host.Host{Limits: process.Limits{Workers: workers}, Processes: 14 * workers}, plan, hand.Rules{}, nil, nil)
	var d *Dispatcher
	var away []Job
	for {
		if d == nil || workers > 1 && rng.IntN(40) == 0 {
			d = tournament.NewDispatcher(st, workers, func(string) {})
			check(t, d.Load(ctx, away[:len(away)/2])) // the others are played twice
		}
		for len(away) < workers {
			job, ok := d.Next()
			if !ok {
				break
			}
			away = append(away, job)
		}
		if len(away) == 0 {
			if err := d.Finish(ctx); !errors.Is(err, record.ErrIncomplete) {
				check(t, err)
				return played
			}
			check(t, d.Load(ctx, nil))
			continue
		}
		i := rng.IntN(len(away))
		job := away[i]
		away = slices.Delete(away, i, i+1)
		if workers > 1 && rng.IntN(20) == 0 {
			continue
		}
		chunks, report := strikes.play(plan, job)
		for _, c := range chunks {
			played += int64(len(c.Struck))
		}
		check(t, st.Chunks.Save(ctx, plan, chunks, 0))
		d.Done(job, report)
		d.nextAll = (time.Time{})
		if workers == 1 || rng.IntN(3) == 0 {
			_, err := d.Review(ctx)
			check(t, err)
		}
	}
}

func createdIn(t *testing.T, db *results.DB, bots int, sets int64) *record.Plan {
	plan := planOf(bots, sets)
	plan.Rules = "standard"
	check(t, store.Of(db).Tournaments.Create(t.Context(), plan))
	return plan
}

func openDB(t *testing.T) *results.DB {
	db, err := results.Open(t.Context(), filepath.Join(t.TempDir(), "a.db"))
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestVerdictsDoNotDependOnWorkersOrInterruptions(t *testing.T) {
	db := openDB(t)
	verdicts := 0
	spared := 0
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 1))
		strikes := randomPattern(rng, planOf(5, 600))
		var first results.Tournament
		for _, workers := range []int{1, 3, 9} {
			plan := createdIn(t, db, 5, 600)
			playAmiss(t, store.Of(db), plan, strikes, rng, workers)
			got, err := db.Tournament(t.Context(), int64(plan.ID))
			check(t, err)
			check(t, db.Delete(t.Context(), int64(plan.ID)))
			got.ID = 0
			got.Started = (time.Time{})
			if workers == 1 {
				first = got
			} else if !reflect.DeepEqual(got, first) {
				t.Errorf("pattern %d: %d workers give\n%+v\nand one gives\n%+v", seed, workers, got, first)
			}
		}
		for _, d := range first.Disqualified {
			verdicts++
			if d.Match == nil || d.View == nil || d.Strikes < 11 {
				t.Errorf("pattern %d: a verdict lacks its grounds: %+v", seed, d)
			}
		}
		for _, s := range first.Standings {
			if s.Strikes > host.StrikeLimit(4*1200) {
				t.Errorf("pattern %d: %s stays in with %d strikes", seed, s.Bot, s.Strikes)
			} else if s.Strikes > 0 {
				spared++
			}
		}
	}
	if verdicts < 6 || spared < 6 {
		t.Errorf("the patterns gave only %d verdicts, and spared %d bots with strikes", verdicts, spared)
	}
}

func TestAHopelessBotIsStoppedEarly(t *testing.T) {
	for _, every := range []int64{1, 20} {
		db := openDB(t)
		plan := createdIn(t, db, 21, 1000)
		strikes := pattern(func(bot, _ int, match int64) bool { return bot == 7 && match%every == every-1 })
		if played := playAmiss(t, store.Of(db), plan, strikes, rand.New(rand.NewPCG(1, 1)), 1); played < 11 || played > 45 {
			t.Errorf("a bot that fails in one match of %d was played for %d strikes", every, played)
		}
	}
}

func TestStrikesAgainstABotThatIsOutCountForNothing(t *testing.T) {
	plan := planOf(3, 1000) // the tables are 0 1, 0 2 and 1 2
	var strikes []record.Strike
	for match := range int64(12) {
		strikes = append(strikes, record.Strike{Bot: 0, Match: plan.FirstMatch(1) + match, Count: 1}, record.Strike{Bot: 1, Match: 3 + match, Count: 1})
	}
	want := []verdict{{bot: 0, table: 1, set: 5, match: 2011, strikes: 11, matches: 24}}
	if got := verdicts(plan, strikes); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := limitsOf(plan, want); !slices.Equal(got, []int64{6, 6, 1000}) {
		t.Errorf("the tables are played up to the sets %v", got)
	}
}

func TestALenientPlanAllowsOneStrikeInTenAndBadLuck(t *testing.T) {
	plan := planOf(2, 5000)
	plan.Lenient = true
	plan.Entrants[1].Name = "reference"
	rng := rand.New(rand.NewPCG(1, 1))
	const tries = 50
	for _, c := range []struct {
		rate float64
		out  int
	}{{0.1, 0}, {0.13, tries}, {1, tries}} {
		out := 0
		for range tries {
			var strikes []record.Strike
			for match := range plan.MatchesPerTable() {
				if rng.Float64() < c.rate {
					strikes = append(strikes, record.Strike{Match: match + 1, Count: 1})
				}
			}
			out += len(verdicts(plan, strikes))
		}
		if out != c.out {
			t.Errorf("%d of %d bots with a strike in %g of their matches are out", out, tries, c.rate)
		}
	}
}

func TestNoOneRivalPutsABotOutOfALenientPlan(t *testing.T) {
	plan := planOf(4, 100) // the first tables are 0 1, 0 2 and 0 3
	plan.Lenient = true
	var strikes []record.Strike
	for table, want := range []int{0, 1} {
		for match := range plan.MatchesPerTable() {
			strikes = append(strikes, record.Strike{Match: plan.FirstMatch(table) + match, Count: 1})
		}
		if got := verdicts(plan, strikes); len(got) != want {
			t.Errorf("strikes in every match of %d tables give the verdicts %+v", table+1, got)
		}
	}
}
