package web

import (
	"html"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

//test:unraced
func TestAnEntrantSeesItsVersionsAndGoesBack(t *testing.T) {
	c := newContestSite(t, "ana", "bo")
	ana := c.links["ana"]
	for _, bot := range []string{"ana=reference", "ana=stand"} {
		check(c.Add(t.Context(), []string{bot}, nil, "", c.options.Notice))
		c.get(ana).expect(ok, "waits for its mark").without(`id="mark"`)
		c.playLadder()
	}
	c.upload(ana, "<b>.txt", "my <essay>\r\n").expect(ok)
	page := c.get(ana).expect(ok, "goes on counting", "Why <bdi>&lt;b&gt;.txt", ">60 <small>of 100<", "1 <small>of 1<")
	page.without("<dd>60 <small>")

	files := page.find(`href="([^"]*/versions/[^"]*)"`)[0]
	download := c.get(files).expect(ok, "my &lt;essay&gt;\n<").find(`href="([^"]*/file[^"]*)"`)[0]
	download = html.UnescapeString(download)
	if got := c.get(download).expect(ok).body; got != "my <essay>\r\n" {
		t.Errorf("the file is %q", got)
	}
	c.get(strings.Replace(files, ana, c.links["bo"], 1)).expect(http.StatusNotFound)
	c.get(strings.Replace(download, ana, c.links["bo"], 1)).expect(http.StatusBadRequest).without("essay")

	earlier := page.find(`name="version" value="(\w+)"`)
	if len(earlier) != 1 {
		t.Fatalf("the page offers to go back to %q", earlier)
	}
	broken := path.Base(files)
	c.post(ana+"/use", url.Values{"version": {broken}}).expect(http.StatusBadRequest, "cannot count", "Back to your page")
	c.post(ana+"/use", url.Values{"version": earlier}).expect(ok)
	c.playLadder()
	later := c.get(ana).expect(ok, "<dd>60 <small>of 100, exact").find(`name="version" value="(\w+)"`)
	var report strings.Builder
	check(WriteFeedback(&report, must(c.Feedback(t.Context(), path.Base(ana))), Appeal{}))
	answer{t: t, status: ok, body: report.String()}.expect(ok, "chosen in place of a later one", "folder for YOUR-BOT").without("<form")

	check(c.SetDeadline(t.Context(), must(contest.ParseDeadline("2001-01-01 12:00 UTC", time.Now())), nil))
	c.post(ana+"/use", url.Values{"version": later}).expect(http.StatusForbidden, "deadline has passed")
	c.get(ana).without("Make it count")
}

func TestAnEntrantChangesItsAlias(t *testing.T) {
	c := newContestSite(t, "ana", "bo")
	check(c.Add(t.Context(), []string{"ana=stand"}, nil, "", c.options.Notice))
	c.playLadder()
	change := func(alias string) answer { return c.post(c.links["ana"]+"/alias", url.Values{"alias": {alias}}) }
	change(" <i>Lucky  Six").expect(ok, `value="&lt;i&gt;Lucky Six"`)
	change("bo").expect(http.StatusBadRequest, "not free")
	change(strings.Repeat("x", maxBody)).expect(http.StatusBadRequest, "too large")
	c.post(c.links["ana"]+"x/alias", url.Values{"alias": {"Thief"}}).expect(http.StatusNotFound)
	c.get("/contests/spring").expect(ok, "&lt;i&gt;Lucky Six").without("<i>Lucky")
}

func TestTimesAreInTheContestsZone(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	deadline := must(contest.ParseDeadline("2099-03-01 17:00 Asia/Kolkata", time.Now()))
	c := must(contest.New(t.Context(), s.db, "spring", contest.Settings{}, deadline))
	link := must(c.Invite(t.Context(), []string{"ana"}))[0].Path
	s.stop()
	s.options.Contests = []*contest.Contest{c}
	s.serve()
	for _, a := range []answer{s.upload(link, "essay.pdf", "%PDF-1.4"), s.get(link), s.get("/contests/spring")} {
		a.expect(ok, "IST (UTC").without(" UTC")
	}
}

func TestFewMatchesAndProgressAreShown(t *testing.T) {
	version := contest.Version{Version: "abc", Status: contest.Waiting, Counts: true, Progress: &contest.Progress{Share: 0.25, Stage: "asking it"}}
	f := contest.Feedback{Rules: "standard", Versions: []contest.Version{version}, Standing: &results.Standing{Rank: 2, Version: "def"}}
	f.Entrant = contest.Entrant{Status: contest.Waiting, Version: &version.Version, FewMatches: true}
	var page strings.Builder
	check(WriteFeedback(&page, f, Appeal{}))
	answer{t: t, status: ok, body: page.String()}.expect(ok, `<progress value="0.25"`, "Asking it", "rests on few matches", "that of version def")
}

func TestAMistakeThatCostsNothingIsLeftOut(t *testing.T) {
	shown := costMistakes([]coach.Mistake{{Points: new(0.25)}, {Points: new(0.004)}, {Elo: new(0.04)}})
	if len(shown) != 1 || shown[0].Cost != "−0.25 points" {
		t.Errorf("got %+v", shown)
	}
}
