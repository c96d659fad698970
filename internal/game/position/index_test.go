package position_test

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

func TestCounts(t *testing.T) {
	for _, c := range []struct {
		rules string
		kind  position.Kind
		want  int
	}{
		{"standard", position.Usual, 127_512},
		{"standard", position.WithRivalRolls, 504 * (1 + 3*252)},
		{"fewer-rolls", position.Usual, 504 * (1 + 3*252)},
		{"roll-limit", position.Usual, 504*253 + 252*252},
		{"players=3", position.Usual, 504 * (1 + 253 + 252)}, // the second seat may follow a forfeit
		{"pointy,players=1", position.Usual, 504},
		{"pointy,rounds=2", position.WithLead, 504 * (1 + 21) * (1 + 8)},
	} {
		if got := position.NewIndex(gametest.Parse(c.rules), c.kind).Count(); got != c.want {
			t.Errorf("%s has %d positions of kind %d, want %d", c.rules, got, c.kind, c.want)
		}
	}
}

func TestEveryRealViewHasAPositionThatItsVariationsKeep(t *testing.T) {
	gametest.Check(t, 60, func(t *rapid.T) {
		rules := gametest.Rules(t)
		random := rand.New(rand.NewPCG(1, 1))
		referee := match.NewReferee(rules)
		dice := match.NewDice("", rules, nil)
		for kind := range position.WithLead + 1 {
			if !kind.Suits(rules) {
				continue
			}
			x := position.NewIndex(rules, kind)
			s := referee.Start()
			for step := range int64(3000) {
				if s.Over() {
					s = referee.Start()
				}
				if !s.Asking() {
					referee.Begin(&s, dice.Draw(step, s.Round, s.Seat))
					continue
				}
				n := x.Of(&s.View)
				simplest := x.View(n)
				varied := x.Vary(simplest, random)
				if !x.Exists(n) || x.Of(&simplest) != n || x.Of(&varied) != n || !x.Exists(x.Draw(random)) {
					t.Fatalf("%+v is position %d, with the views %+v and %+v", s.View, n, simplest, varied)
				}
				want, _ := s.ToBeat(rules.Ranking())
				got, _ := varied.ToBeat(rules.Ranking())
				if varied.Seat != s.Seat || varied.RollsLeft != s.RollsLeft || varied.Own().Hand != s.Own().Hand || kind != position.WithLead && got.Shown() != want.Shown() {
					t.Fatalf("%+v does not stand for %+v", varied, s.View)
				}
				referee.Move(&s, []uint8{0, 3, 31, 30, 31, 7, 0, 28, match.ForfeitMove}[random.IntN(9)])
			}
		}
	})
}

func TestVariationsReachWhatMatchesSeldomDo(t *testing.T) {
	x := position.NewIndex(gametest.Parse("players=3,wins=50"), position.Usual)
	random := rand.New(rand.NewPCG(1, 1))
	wanted := map[string]func(v *view.View) bool{
		"all at match point":     func(v *view.View) bool { return v.Seats[0].Score+v.Seats[1].Score+v.Seats[2].Score == 3*49 },
		"ten drawn rounds":       func(v *view.View) bool { return v.Round > 10+v.Seats[0].Score+v.Seats[1].Score+v.Seats[2].Score },
		"a rival that stood":     func(v *view.View) bool { return v.Seat == 1 && v.Seats[0].Rolls == 1 },
		"a rival with two rolls": func(v *view.View) bool { return v.Seat == 1 && v.Seats[0].Rolls == 2 },
		"a rival that has left":  func(v *view.View) bool { return v.Seat == 2 && v.Seats[0].Rolls == 0 },
		"the second seat leading": func(v *view.View) bool {
			best, _ := v.ToBeat(x.Rules.Ranking())
			return v.Seat == 2 && best == v.Seats[1]
		},
	}
	for name, is := range wanted {
		count := 0
		for range 2000 {
			if v := x.Vary(x.View(x.Draw(random)), random); is(&v) {
				count++
			}
		}
		if count < 10 {
			t.Errorf("%d views of 2000 have %s", count, name)
		}
	}
}
