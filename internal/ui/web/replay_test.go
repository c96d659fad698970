package web

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	gamematch "github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/store/record"
)

func TestAReplayShowsEveryRoll(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "wins=2", 5, "random", "optimal")
	var want, got []string
	for _, round := range must(replay.Load(t.Context(), s.store.Tournaments, 1, 1)).Rounds() {
		for _, turn := range round.Turns {
			for _, step := range turn.Steps {
				want = append(want, step.Dice.String())
			}
		}
	}
	first := s.get("/tournaments/1/replay?match=1").expect(ok, "Step 2 of", "Next costly hold")
	for step := range first.find(`<li class="([a-z-]+)"[^>]*><a data-step`) {
		a := s.get(fmt.Sprint("/tournaments/1/replay?match=1&step=", step+1)).expect(ok)
		if dice := a.find(`class="slot[^"]*"><span class="die f(\d)`); strings.Contains(a.body, `class="roll" aria-current`) {
			slices.Sort(dice)
			got = append(got, strings.Join(dice, " "))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the steps show the rolls\n%q, want\n%q", got, want)
	}
	marked := first.find(`>(\w+) (?:held|stood)[^\n]{0,100}?(?:</span>|\.) <b class="loss">`)
	if len(marked) == 0 || slices.Contains(marked, "optimal") {
		t.Errorf("the holds marked as costly are those of %q", marked)
	}
}

func TestEveryStrikeAndDisqualificationLeadsToItsView(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	plan := s.plan("", "standard", 2, "guide", "shaky@abcdef123", "stand")
	for table, bot := range []int{1, 2} { // shaky has strikes against guide, and so has stand
		c := playChunk(plan, record.Key{Table: table, Sets: plan.Sets})
		for _, match := range []int64{plan.FirstMatch(table), plan.FirstMatch(table) + 2} {
			moves, _, _ := gamematch.FindReplay(c.Replays, match)
			c.Struck = append(c.Struck, record.MatchFault{Match: match, Bot: bot, Seat: 1, Reason: "crash", Detail: "it died", View: failedView, Moves: moves})
		}
		c.Faults = []record.FaultCount{{MatchFault: c.Struck[0], Strikes: 2}}
		c.Tallies[1].Strikes = 2
		check(s.store.Chunks.Save(t.Context(), plan, []record.Chunk{c}, time.Second))
	}
	check(s.store.Entrants.Disqualify(t.Context(), plan.ID, 2, record.Disqualification{Reason: "crash", View: failedView, Match: plan.FirstMatch(1) + 2, Strikes: 2}))
	check(s.store.Tournaments.Finish(t.Context(), plan.ID))
	a := s.get("/tournaments/1").expect(ok, "0 matches forfeited, 2 strikes", "Disqualified with 2 strikes", "Strikes</th>", "--bot shaky@abcdef1")
	links := a.find(`href="([^"]*fault=\w+)"`)
	if len(links) != 4 {
		t.Errorf("four strikes have the links %q", links)
	}
	for _, link := range links {
		s.get(html.UnescapeString(link)).expect(ok, "<b>Round 2</b>", "· roll 1", "A strike", "it died", html.EscapeString(failedView))
	}
}

func TestReplaysOfEveryKind(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "standard", 5, "faulty", "guide")
	s.run("", "pointy,players=1", 5, "stand")
	s.run("", "pointy,players=8,ante=2", 1, strings.Split("a b c d e f g faulty", " ")...)
	s.get("/tournaments/1/replay?match=1&step=9999").expect(ok, "by forfeit")
	links := s.get("/tournaments/1").find(`href="([^"]*fault=faulty)"`)
	if len(links) != 10 {
		t.Errorf("ten forfeits have the links %q", links)
	}
	for _, link := range links {
		s.get(html.UnescapeString(link)).expect(ok, "The fault", "panic", "printed &lt;script&gt;", html.EscapeString(failedView), "advise --view").without("<script>alert")
	}
	s.get("/tournaments/2/replay?match=1&step=-3").expect(ok, "Step 1 of", "points on average")
	s.get("/tournaments/3/replay?match=1&step=9999").expect(ok, "are estimates", "Chips:", "forfeited")

	s.get("/tournaments/2/replay?match=5").expect(http.StatusNotFound, "was not kept")
	s.get("/tournaments/1/replay?match=11").expect(http.StatusNotFound, "no match 11")
	s.get("/tournaments/1/replay").expect(http.StatusNotFound)
	s.get("/tournaments/4/replay?match=1").expect(http.StatusNotFound)
}
