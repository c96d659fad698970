package play

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func reference(policy string) Player {
	return Player{Name: "bot", Policy: policy, Bot: func(_ context.Context, v sdk.View) (sdk.Hold, error) { return bots.Reference(v), nil }}
}

func failing(err error) Player {
	return Player{Name: "bot", Bot: func(context.Context, sdk.View) (sdk.Hold, error) { return sdk.Hold{}, err }}
}

var ann = Player{Name: "Ann"}

func start(t *testing.T, rules, seed string, players ...Player) *Game {
	t.Helper()
	g, err := New(sdktest.Rules(t, rules), seed, players)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// finish plays the people's seats with a bot, checks that the log only grows, and gives its text.
func finish(t *testing.T, g *Game, people sdk.Bot) string {
	t.Helper()
	for before := g.Log(Pips); !g.Over(); before = g.Log(Pips) {
		err := g.Step(t.Context())
		if g.Waiting() && err == nil {
			err = g.Hold(people(g.View()))
		}
		if err != nil || !reflect.DeepEqual(g.Log(Pips)[:len(before)], before) {
			t.Fatalf("%v, or the log has changed from %v", err, before)
		}
	}
	var text strings.Builder
	for _, e := range g.Log(Pips) {
		fmt.Fprintln(&text, e.Text)
	}
	return text.String()
}

func TestTheLogGivesBuiltinsReasons(t *testing.T) {
	const want = `Round 1
Ann rolled 1 1 2 3 4 (one pair).
Ann stood.
bot rolled 1 1 2 2 3 (two pair).
bot held 1 1 2 2: matching dice can grow into a better hand.
`
	if got := finish(t, start(t, "wins=2,ante=1", "7", ann, reference("reference")), bots.Stand); !strings.HasPrefix(got, want) ||
		!strings.HasSuffix(got, " bot took the pot of 2 chips. Score: Ann 0, bot 2.\nbot won the match. Chips: Ann -2, bot +2.\n") {
		t.Errorf("the log is\n%s", got)
	}
	if got := finish(t, start(t, "wins=2,ante=1", "7", ann, reference("")), bots.Stand); !strings.Contains(got, "bot held 1 1 2 2.\n") {
		t.Errorf("another bot's log is\n%s", got)
	}
}

func TestTheLogSaysWhyRollsAreCutShort(t *testing.T) {
	standsAfter := func(rolls int) sdk.Bot {
		return func(v sdk.View) sdk.Hold {
			if v.RollsUsed == rolls {
				return sdk.Stand()
			}
			return v.Dice.Keep()
		}
	}
	bo := Player{Name: "Bo"}
	const atOnce = "Ann stood.\nAnn stood on the first roll, so under roll-limit nobody else gets a second.\nBo rolled"
	for _, c := range []struct {
		rules   string
		rolls   int
		players []Player
		want    string
	}{
		{"roll-limit", 1, []Player{ann, bo}, atOnce},
		{"roll-limit", 1, []Player{failing(&GameFault{}), ann, bo}, atOnce},
		{"roll-limit", 2, []Player{ann, bo}, "Ann stood on the second roll, so under roll-limit nobody else gets a third.\nBo rolled"},
		{"roll-limit", 3, []Player{ann, bo}, ""},
		{"standard", 1, []Player{ann, bo}, ""},
		{"pointy,roll-limit", 1, []Player{ann}, ""},
	} {
		log := finish(t, start(t, c.rules, "7", c.players...), standsAfter(c.rolls))
		if !strings.Contains(log, c.want) || strings.Contains(log, "roll-limit") != (c.want != "") {
			t.Errorf("%s, standing after %d: want %q in\n%s", c.rules, c.rolls, c.want, log)
		}
	}
}

func TestAScoreDoesNotRunIntoAName(t *testing.T) {
	for _, name := range []string{"Player 2", "team-07", "guide (2)"} {
		for _, rules := range []string{"wins=1,ante=1", "pointy,rounds=1"} {
			g := start(t, rules, "7", ann, Player{Name: name})
			said := finish(t, g, bots.Stand) + g.Status(1)
			runsOn := regexp.MustCompile(regexp.QuoteMeta(name) + ` [-+\d]`)
			if runsOn.MatchString(said) || !strings.Contains(said, "0 for "+name) {
				t.Errorf("%s:\n%s", rules, said)
			}
		}
	}
}

func TestEveryKindOfTableFinishes(t *testing.T) {
	for _, rules := range []string{"roll-limit,ante=1", "pointy,rounds=1,roll-limit"} {
		players := []Player{ann}
		for len(players) < 8 {
			players = append(players, []Player{reference("reference"), ann}[len(players)%2])
			if log := finish(t, start(t, rules, "7", players...), bots.Random); !strings.Contains(log, "won the match") {
				t.Errorf("%s for %d:\n%s", rules, len(players), log)
			}
		}
	}
	if _, err := New(sdk.Rules{}, "", slices.Repeat([]Player{ann}, 9)); err == nil {
		t.Error("nine players are seated")
	}
}

func TestAFaultForfeitsAndOtherErrorsDoNot(t *testing.T) {
	log := finish(t, start(t, "", "7", ann, failing(&GameFault{"panic", "oops"})), bots.Stand)
	if !strings.HasSuffix(log, "bot forfeited the match (panic).\nAnn won the match by forfeit.\n") {
		t.Errorf("the log is\n%s", log)
	}
	broken := errors.New("out of processes")
	g := start(t, "", "7", failing(broken), ann)
	if err := g.Advance(t.Context()); !errors.Is(err, broken) || len(g.Match().Moves()) > 0 {
		t.Errorf("got %v after the moves %v", err, g.Match().Moves())
	}
	if err := g.Hold(sdk.Stand()); !errors.Is(err, ErrBotsTurn) {
		t.Errorf("a person moved for a bot: %v", err)
	}
}

func TestPeopleRollForTheOrderInPointy(t *testing.T) {
	const games = 600
	players := []Player{{Name: "a"}, reference(""), {Name: "b"}, {Name: "c"}}
	first := map[string]float64{}
	for seed := range games {
		g := start(t, "pointy", fmt.Sprint(seed), players...)
		rolled := map[string]string{}
		for _, e := range g.Log(Pips) {
			if e.Kind == OrderRoll {
				rolled[e.Name] += fmt.Sprint(e.Die)
			}
		}
		n := g.Names()
		first[n[0]]++
		if n[1] != "bot" || rolled[n[0]] <= rolled[n[2]] || rolled[n[2]] <= rolled[n[3]] {
			t.Fatalf("the order is %v after the rolls %v", n, rolled)
		}
	}
	for name, n := range first {
		if math.Abs(n-games/3) > 4*math.Sqrt(games*2/9.0) {
			t.Errorf("%s is first in %.0f of %d games", name, n, games)
		}
	}
	for _, g := range []*Game{start(t, "", "1", players...), start(t, "pointy", "1", players[:2]...)} {
		if g.Log(Pips)[0].Kind == OrderRoll {
			t.Errorf("%v: people roll for the order", g.Match().Rules())
		}
	}
}

func TestHints(t *testing.T) {
	v := sdktest.View(t, "23455")
	got := Choices(v)[0].Text(v, Cards)
	want := "keep K K: 44.1% to take the round"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	v = sdktest.View(t, "66666 rules=players=3")
	got = Choices(v)[0].Text(v, Cards)
	want = "stand: 98.2% to take the round, by estimate"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyImperfectPlayHasMistakes(t *testing.T) {
	for rules, players := range map[string][]Player{"": {ann, ann}, "pointy,rounds=2": {ann, ann}, "pointy": {ann}, "players=3": {ann, ann, ann}} {
		perfect := start(t, rules, "7", players...)
		poor := start(t, rules, "7", players...)
		finish(t, perfect, bots.Optimal)
		finish(t, poor, bots.Random)
		if got := Mistakes(perfect.Match()); len(got) > 0 {
			t.Errorf("%q: perfect play has the mistakes %v", rules, got)
		}
		mistakes := Mistakes(poor.Match())
		if len(mistakes) == 0 {
			t.Errorf("%q: random play has no mistakes", rules)
		}
		for i, m := range mistakes {
			if m.Best.Hold != bots.Optimal(m.View) || m.Loss() <= 0 || i > 0 && m.Loss() > mistakes[i-1].Loss() {
				t.Errorf("%q: mistake %d is %s", rules, i, m.Text(Pips))
			}
		}
	}
}
