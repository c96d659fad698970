package web

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/play/replay"
)

func TestAReplayShowsEveryRoll(t *testing.T) {
	s := newSite(t, Options{})
	s.run("", "wins=2", 5, "random", "optimal")
	var want, got []string
	for _, round := range must(replay.Load(t.Context(), s.store, 1, 1)).Rounds() {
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

func TestReplaysOfEveryKind(t *testing.T) {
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
		s.get(html.UnescapeString(link)).expect(ok, "The fault", "panic", "printed &lt;script&gt;").without("<script>alert")
	}
	s.get("/tournaments/2/replay?match=1&step=-3").expect(ok, "Step 1 of", "points on average")
	s.get("/tournaments/3/replay?match=1&step=9999").expect(ok, "are estimates", "Chips:", "forfeited")

	s.get("/tournaments/2/replay?match=5").expect(http.StatusNotFound, "was not kept")
	s.get("/tournaments/1/replay?match=11").expect(http.StatusNotFound, "no match 11")
	s.get("/tournaments/1/replay").expect(http.StatusNotFound)
	s.get("/tournaments/4/replay?match=1").expect(http.StatusNotFound)
}
