package contest

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store/record"
)

//test:unraced
func TestThePublicLearnsOfNobody(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{Exact: true})
	token := c.invite("Ana Private")
	c.invite("Missing Private")
	c.add("Ana Private=guide", "Twin Private=guide", "Bo Private=random", "stand", saved(t, "Broken Private", "essay.pdf", "%PDF"))
	check(c.SetDeadline(ctx, must(ParseDeadline("-1h", c.now())), []string{"Bo Private"}))
	check(c.Rename(ctx, "Bo Private", "Bob Private"))
	check(c.Rejudge(ctx, []string{"Ana Private"}))
	secrets := regexp.MustCompile(`Private|missing|disqualified|extension until|` + short(*c.entrant("Ana Private").Version))
	for _, play := range []func() int64{c.run, c.close} {
		play()
		public := must(c.Public(ctx))
		bracket, _ := c.Bracket(ctx)
		shown := must(json.Marshal([]any{public, bracket, must(c.Feedback(ctx, token)).Record}))
		equal(t, "what is shown", secrets.FindAllString(string(shown), -1), nil)
		equal(t, "entrants and tables", []int{len(public.Entrants), len(public.Tables)}, []int{4, 9})
		for _, e := range c.state().Entrants {
			own := c.state().StandingOf(e.Bot)
			if own != nil && e.Bot != "stand" {
				equal(t, e.Bot, public.StandingOf(e.Alias).Rating, own.Rating)
			}
		}
	}
	err := c.Set(ctx, func(s *Settings) { s.Title = "Too late" })
	equal(t, "a title after the close", errors.Is(err, ErrClosed), true)
	final := c.state().Final
	c.set(func(s *Settings) { s.PublicNames = true })
	equal(t, "the final", c.state().Final, final)
	equal(t, "with public names", must(c.Public(ctx)).StandingOf("Ana Private").Version, "")
}

func TestAnEntrantChoosesAnAlias(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{})
	ana := c.invite("Ana Ruiz")
	bo := c.invite("Bo Chen")
	check(c.SetAlias(ctx, ana, "  Lucky   Zoe\u0308 "))
	equal(t, "hers", c.entrant("Ana Ruiz").Alias, "Lucky Zoë")
	for _, alias := range []string{"lucky zoë", "Lucky Z\u043eë", "Ana Ruiz", "reference", "a\u202eb", "=1+1", strings.Repeat("x", LongestAlias+1)} {
		equal(t, alias, errors.Is(c.SetAlias(ctx, bo, alias), ErrCannot), true)
	}
	check(c.SetAlias(ctx, bo, "Bo Chen"))
	equal(t, "no link", errors.Is(c.SetAlias(ctx, "guess", "x"), ErrNoLink), true)

	c.close()
	check(c.SetAliasOf(ctx, "Ana Ruiz", ""))
	if alias := c.entrant("Ana Ruiz").Alias; alias == "Lucky Zoë" || alias == "" {
		t.Errorf("the alias that was drawn is %q", alias)
	}
}

func TestEveryEntrantOfAFullContestHasItsOwnAlias(t *testing.T) {
	t.Parallel()
	r := must(start(t, opened(t, ""), "spring", Settings{}).read(t.Context())).Contest
	aliases := make([]string, maxEntrants)
	for i := range aliases {
		aliases[i] = r.Entrant(addEntrant(r, record.ContestEntrant{})).Alias
	}
	slices.Sort(aliases)
	equal(t, "different aliases", len(slices.Compact(aliases)), maxEntrants)
}

// The manual grants contestants the table standings.
func TestAContestLeavesNoNameInTheStandings(t *testing.T) {
	t.Parallel()
	target := pgtest.Schema(t)
	c := start(t, opened(t, target), "spring", Settings{})
	c.add("ana=optimal")
	c.close()
	equal(t, "rows", pgtest.Value[int](t, target, `SELECT count(*) FROM standings`), 0)
	equal(t, "the final's own", len(must(c.db.Tournament(t.Context(), *c.state().Final)).Standings), 2)
}
