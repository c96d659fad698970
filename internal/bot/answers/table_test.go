package answers

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/sdkview"
)

// anyPolicy does something arbitrary in each position, and fails in some.
const anyPolicy = `n = zlib.crc32(repr((%d, dice, v["rolls_used"], v["rolls_left"], v["seat"], v["to_beat"])).encode())
    keep = dice if v["ahead"] else [face for i, face in enumerate(dice) if n >> i & 1]
    if n %% 97 < %d: keep = {"error": "no idea about %%s" %% dice} if n & 64 else [7]
    if %d and dice == [1, 2, 3, 4, 6] and v["seat"] == 0 and v["rolls_used"] == 1: os._exit(3)`

// unprobed gives a table that only the sample can find fault with.
func unprobed(t *testing.T, statement, rules string) *Table {
	t.Helper()
	table := newTable(prepared(newHost(t, patient), script(t, statement), rules), position.Usual, nil)
	table.load()
	table.holds.SetSample(densestSample)
	return table
}

func TestPlayFromATableEqualsLivePlay(outer *testing.T) {
	h := newHost(outer, patient)
	var forfeits, strikes int64
	gametest.Check(outer, 8, func(t *rapid.T) {
		rules := gametest.Rules(t)
		seed := rapid.String().Draw(t, "seed")
		statement := fmt.Sprintf(anyPolicy, rapid.Int().Draw(t, "policy"), rapid.IntRange(0, 3).Draw(t, "faults"), rapid.IntRange(0, 2).Draw(t, "crashes")/2)
		bot := prepared(h, script(outer, statement), rules.String())
		defer bot.Close()
		sets := int64(1 + 400/rules.Players()/rules.Players()/(rules.Wins()+rules.Rounds()))
		want, wantStrikes, err := play(bot, nil, seed, sets)
		bottest.Check(outer, err)
		forfeits += want.Tallies[0].Forfeits
		strikes += wantStrikes
		// From an empty table, from one that has met these matches, and from the cache.
		table := newTable(bot, position.Usual, nil)
		table.load()
		table.holds.SetSample(densestSample)
		for pass := range 3 {
			if pass == 2 {
				bottest.Check(outer, table.Save())
				table = newTable(bot, position.Usual, nil)
				table.load()
				table.holds.SetSample(densestSample)
			}
			if got, gotStrikes, err := play(bot, table, seed, sets); err != nil || gotStrikes != wantStrikes || !reflect.DeepEqual(got, want) {
				t.Fatalf("pass %d gives %d strikes, %v and\n%+v\nand live play %d and\n%+v", pass, gotStrikes, err, got, wantStrikes, want)
			}
		}
		c := bot.Borrow(nil)
		defer c.Return()
		q := &inquiry{Asker: table.Through(c)}
		if err := q.ask(outer.Context(), q.rehearse(0, 4).addViews); err != nil {
			t.Fatal(err)
		}
	})
	if forfeits == 0 || strikes == 0 {
		outer.Errorf("the cases had %d forfeits and %d strikes", forfeits, strikes)
	}
}

func TestAFaultStrikesEachTimeItComesUp(t *testing.T) {
	table := unprobed(t, `if dice == [2, 2, 3, 3, 4]: os._exit(3)`, "pointy,players=1")
	table.holds.SetSample(1 << 31)
	result, strikes, err := play(table.bot, table, "", 300)
	bottest.Check(t, err)
	if tally := result.Tallies[0]; tally.Forfeits < 8 || tally.Strikes != tally.Forfeits || strikes != tally.Forfeits {
		t.Errorf("%d forfeits have %d strikes, of which %d were counted", tally.Forfeits, tally.Strikes, strikes)
	}
	if asked := table.asked.Swap(0); asked > 504+2+result.Decisions/densestSample*2 {
		t.Errorf("%d views were asked for %d decisions", asked, result.Decisions)
	}
}

func TestTheSampleHasPositionsThatFailed(t *testing.T) {
	table := unprobed(t, `if v["round"] == 1: keep = [7]`, "pointy,players=1")
	_, _, err := play(table.bot, table, "", 4000)
	bottest.Check(t, err)
	// Every first roll is now known to fail, as it does in the only round that the bot has reached.
	var batch process.Batch
	batch.Reset(table.holds.Rules)
	for seed := range uint64(4000) {
		v := table.holds.View(position.In(0, 1, must(hand.ParseDice("12346"))))
		v.Round = 2
		v.Seed = seed
		batch.Add(&v)
	}
	c := table.bot.Borrow(nil)
	defer c.Return()
	bottest.WantError[*Dependent](t, table.Through(c).Ask(t.Context(), &batch), "the round")
}

func TestTheProbeSaysWhatABotDependsOn(t *testing.T) {
	t.Parallel()
	h := newHost(t, patient)
	for _, c := range []struct{ rules, when, want string }{
		{"standard", `v["seed"] % 100 == 0`, "the seed: holding"},
		{"standard", `v["score"] == 4 == v["rivals"][0]["score"] and v["hand"] == "two-pair"`, "but stands at 4–4"},
		{"standard", `v["round"] > 14`, "the round"},
		{"standard", `v["rivals"][0]["rolls_used"] == 2`, "in 2 rolls"},
		{"standard", `random.random() < 0.3`, "its memory, or by chance"},
		{"standard", `calls > 500`, "its memory, or by chance"},
		{"standard", `calls == 500 and os._exit(1)`, "its memory, or by chance: it failed (crash)"},
		{"standard", `v["score"] == 4 and os._exit(1)`, "but fails (crash) at 4–"},
		{"players=4", `v["seat"] == 3 and v["rivals"][1]["hand"] == "one-pair"`, "its rivals' rolls or dice"},
		{"pointy", `v["score"] > 20`, "the score"},
		{"pointy,players=1", `v["round"] == 5`, "in round 5"},
	} {
		bot := prepared(h, script(t, "if "+c.when+": keep = dice"), c.rules)
		var asked atomic.Int64
		_, err := Open(t.Context(), bot, Options{Asked: &asked})
		if d, ok := errors.AsType[*Dependent](err); !ok || !strings.Contains(d.Why, c.want) || asked.Load() == 0 {
			t.Errorf("standing when %s: got %v, want %q", c.when, err, c.want)
		}
	}
}

func TestPointyMayDependOnTheRoundAndTheLead(t *testing.T) {
	bot := prepared(newHost(t, patient), script(t, `if v["round"] == 3 and v["score"] > v["rivals"][0]["score"] + 1: keep = dice`), "pointy,rounds=3")
	table := must(Open(t.Context(), bot, Options{}))
	want, _, _ := play(bot, nil, "", 200)
	if got, _, err := play(bot, table, "", 200); err != nil || table.holds.Kind != position.WithLead || !reflect.DeepEqual(got, want) {
		t.Errorf("a table of kind %d gives %v and\n%+v, and live play\n%+v", table.holds.Kind, err, got, want)
	}
}

func TestTheSampleFindsWhatNoProbeDid(t *testing.T) {
	table := unprobed(t, `if v["round"] == 5: keep = dice`, "pointy,players=1")
	_, _, err := play(table.bot, table, "", 2000)
	bottest.WantError[*Dependent](t, err, "the round")
	if _, _, again := play(table.bot, table, "", 1); !errors.Is(again, err) {
		t.Errorf("the table plays on, with %v", again)
	}
	bottest.Check(t, table.Save())
	var asked atomic.Int64
	_, err = Open(t.Context(), table.bot, Options{Asked: &asked})
	if !errors.As(err, new(*Dependent)) || asked.Load() > 0 {
		t.Errorf("the cache has forgotten: %#v", err)
	}
}

func TestABotIsAskedOnlyWhatComesUp(t *testing.T) {
	table := unprobed(t, "pass", "standard")
	result, _, err := play(table.bot, table, "", 100)
	if asked := table.asked.Swap(0); err != nil || asked > result.Decisions/2 {
		t.Errorf("%d views were asked for the %d decisions of both seats: %v", asked, result.Decisions, err)
	}
}

func TestAFastBotWithMuchToPlayIsAskedAhead(t *testing.T) {
	table := unprobed(t, `if dice == [2, 2, 3, 3, 4]: os._exit(3)`, "pointy,players=1")
	c := table.bot.Borrow(host.Allow(0))
	defer c.Return()
	must(table.bot.Time(t.Context()))
	for _, ask := range []struct {
		decisions float64
		allowed   time.Duration
		want      int
	}{{1000, time.Hour, 0}, {1e6, 1, 0}, {1e6, time.Hour, 504 - 2}} {
		if err := table.Through(c).AskAhead(t.Context(), ask.decisions, ask.allowed); err != nil || table.Positions() != ask.want {
			t.Errorf("%+v: %d positions are known, with %v", ask, table.Positions(), err)
		}
	}
}

func TestWorkersShareATable(t *testing.T) {
	table := unprobed(t, `if dice == [2, 2, 3, 3, 4]: keep = [1]`, "pointy,players=1")
	want, _, _ := play(table.bot, nil, "", 200)
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() {
			if got, _, err := play(table.bot, table, "", 200); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %v and\n%+v, want\n%+v", err, got, want)
			}
		})
	}
	workers.Wait()
}

func TestBuiltinsReadOnlyTheirPositions(outer *testing.T) {
	h := newHost(outer, patient)
	gametest.Check(outer, 20, func(t *rapid.T) {
		rules := gametest.Rules(t)
		random := rand.New(rand.NewPCG(1, 1))
		for _, name := range bots.Names() {
			bot := prepared(h, "other="+name, rules.String())
			table := OfBuiltin(bot)
			if (table == nil) != (name == "random") {
				t.Fatalf("%s gives %v", name, table)
			}
			for i := 0; table != nil && i < 500; i++ {
				v := table.holds.View(table.holds.Draw(random))
				varied := table.holds.Vary(v, random)
				if table.builtin(sdkview.Expand(rules, &v)) != table.builtin(sdkview.Expand(rules, &varied)) {
					t.Fatalf("%s tells %+v from %+v", name, v, varied)
				}
			}
		}
	})
}

func TestABuiltinsTableStartsNoProcess(t *testing.T) {
	bot := prepared(newHost(t, patient), "optimal", "pointy")
	table := OfBuiltin(bot)
	got, _, err := play(bot, table, "", 200)
	if err != nil || bot.Spec.Started() || table.asked.Swap(0) > 0 {
		t.Errorf("a process was started or asked: %v", err)
	}
	if want, _, _ := play(bot, nil, "", 200); !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v, and live\n%+v", got, want)
	}
}

func TestHoldsThatKeepTheSameFacesAreOneAnswer(t *testing.T) {
	h := must(hand.ParseDice("22456"))
	if !(answer{hold: 1}).same(answer{hold: 2}, h) || (answer{hold: 1}).same(answer{hold: 4}, h) || (answer{hold: 0}).same(answer{hold: process.Failed}, h) {
		t.Error("holds are compared by something other than the faces that they keep")
	}
}
