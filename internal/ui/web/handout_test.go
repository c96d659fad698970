package web

import (
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/sdk"
)

func TestTheHandoutFollowsTheSettings(t *testing.T) {
	t.Parallel()
	needPython(t)
	c := newSite(t, Options{}).contestUnder("pointy,players=3,rounds=2,straight-high", "ana")
	check(c.Set(t.Context(), func(s *contest.Settings) {
		s.Scale = contest.Scale{Points: 20, PassPoints: new(8.0)}
		s.MoveTime = 250 * time.Millisecond
		s.Memory = 512 << 20
		s.Handout = "# Week four\n\nWork **alone**."
	}))
	facts := []string{
		"<h2>Week four</h2>", "<strong>alone</strong>", "out of 20", "<b>8</b>", "halfway is 14", "250ms", "512 MiB", "Python 3.",
		"2099-03-01 17:00 UTC", "Each of the 3 players", "after 2 rounds", "A straight beats a full house.", "view.to_beat", "dicearena.serve(decide)",
	}
	atLink := c.get(c.links["ana"]).expect(ok, facts...)
	var file strings.Builder
	check(WriteHandout(t.Context(), &file, must(c.State(t.Context()))))
	alone := answer{t, ok, "handout.html", file.String()}.expect(ok, facts...).without("<script", "/assets/", "/entry/", ">ana<")

	for _, page := range []answer{atLink, alone} {
		ranking := page.find(`<code>([a-z-]+)</code><small>\w`)
		if len(ranking) != 8 || !slices.Equal(ranking[2:4], []string{"straight", "full-house"}) {
			t.Errorf("%s ranks the hands %v", page.path, ranking)
		}
	}
	game := html.UnescapeString(atLink.find(`id="game" href="([^"]+)"`)[0])
	c.get(game).expect(ok, `value="straight-high" checked`)
}

func TestTheGamesLinkSetsUpTheRules(t *testing.T) {
	t.Parallel()
	s := &server{bots: openBots(t, nil)}
	for _, words := range []string{"standard", "players=4,wins=3,ante=2,aces-wild,fewer-rolls", "pointy,players=1,rounds=7,wraparound"} {
		want := must(sdk.ParseRules(words))
		form := must(url.Parse(gameURL(want))).Query()
		got, _, err := s.seat(s.readSetup(form))
		if err != nil || got != want {
			t.Errorf("the link for %s sets up %s: %v", words, got, err)
		}
	}
}

func TestTheOrganisersTextRunsNothing(t *testing.T) {
	const markdown = `<script>alert(1)</script>

<!-- a note to myself -->

[here](javascript:alert(2)) <b onclick="alert(3)">bold</b> ![the *odds*](https://example.org/odds.png) ![](javascript:alert(4))

| a |
|--:|
| ` + "`1 < 2`" + ` |
`
	answer{t, ok, "the text", string(must(renderMarkdown(markdown)))}.
		expect(ok, `<a href="https://example.org/odds.png">the <em>odds</em></a>`, `<td align="right"><code>1 &lt; 2</code>`).
		without("alert", "<img", "style=", "myself")
}
