package web

import (
	"html"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
)

// crawl visits some paths and all that they link to, and gives every answer's text.
func (s *site) crawl(paths ...string) map[string]answer {
	visited := map[string]answer{}
	for len(paths) > 0 {
		path := paths[0]
		paths = paths[1:]
		if _, seen := visited[path]; seen {
			continue
		}
		a := s.get(path)
		visited[path] = a
		for _, address := range a.find(`<a [^>]*href="([^"#]+)`) {
			paths = append(paths, must(must(url.Parse(a.path)).Parse(html.UnescapeString(address))).RequestURI())
		}
	}
	return visited
}

//test:unraced
func TestNoPublicPageTellsOfAStudent(t *testing.T) {
	c := newContestSite(t, "Hidden Broken", "Hidden Missing", "Hidden Reader")
	ctx := t.Context()
	check(c.Add(ctx, []string{"Hidden Ana=guide", "Hidden Bo=stand", "Hidden Reader=random"}, nil, "", c.options.Notice))
	c.upload(c.links["Hidden Broken"], "Hidden.pdf", "%PDF-1.4").expect(ok)
	check(c.SetDeadline(ctx, must(contest.ParseDeadline("2123-04-05 06:07 UTC", time.Now())), []string{"Hidden Bo"}))
	c.playLadder()

	private := []string{"Hidden", "disqualified", "missing", "extension", "5 entrants", "of 5<"}
	var rivals []string
	for _, e := range must(c.State(ctx)).Entrants {
		if e.Version != nil {
			private = append(private, (*e.Version)[:7])
		}
		switch {
		case e.Status != contest.Rated:
			private = append(private, e.Alias)
		case e.Bot != "Hidden Reader":
			rivals = append(rivals, e.Alias)
		}
	}
	// Links lead to the rest.
	routes := []string{"/", "/contests", "/contests/spring/final", "/tournaments", "/tournaments/1", "/tournaments/1/replay?match=1", "/bot?name=Hiddem+Ana"}
	crawl := func() (pages int, all string) {
		for _, a := range c.crawl(routes...) {
			a.without(private...)
			if len(a.find(`\b(2123)\b`)) > 0 { // as a word, since a hash may have these digits
				t.Errorf("%s shows the year of an extension", a.path)
			}
			all += a.body
			pages++
		}
		return pages, all
	}
	if _, all := crawl(); !strings.Contains(all, rivals[0]) {
		t.Error("the crawl did not reach the ladder")
	}
	c.close()
	if pages, all := crawl(); !strings.Contains(all, "wins the exhibition") {
		t.Errorf("the crawl of %d pages did not reach the end of the show", pages)
	}

	c.get(c.links["Hidden Reader"]).expect(ok, rivals...).without("Hidden Ana", "Hidden Bo", "Hidden Broken", "Hidden Missing")
	c.get("/contests/spring").expect(ok, "Watch the exhibition").without(rivals...)
	c.get("/contests/spring?results").expect(ok, rivals...).without(`class="rank">0`)

	c.stop()
	c.options.Contests = nil
	c.serve()
	crawl()
}
