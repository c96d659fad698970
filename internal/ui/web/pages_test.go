package web

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

const ok = http.StatusOK

func TestAnEmptyDatabaseSaysWhatToRun(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.get("/").expect(ok, "dicearena run", "dicearena new mybot")
	s.get("/?rules=Aces-Wild").expect(ok, "dicearena run --rules aces-wild")
	s.get("/tournaments").expect(ok, "dicearena run")
	s.get("/?rules=ace-wild").expect(http.StatusBadRequest, "did you mean")
	for _, path := range []string{"/tournaments/1", "/tournaments/x", "/tournaments/0", "/bot?name=nobody", "/bot", "/nowhere", "/assets/none.js"} {
		s.get(path).expect(http.StatusNotFound)
	}
}

func TestTheLadderShowsWhatIsStored(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "standard", 50, "reference", "stand", "mine@random")
	s.run("", "standard", 50, "reference", "stand", "mine@largest-group")
	ladder := must(s.db.Ladder(t.Context(), "standard", results.LadderOptions{Cross: true}))
	front := s.get("/").expect(ok, "3 bots")
	for _, standing := range ladder.Standings {
		front.expect(ok, fmt.Sprintf("<b>%.0f</b>", standing.Elo))
	}
	for _, table := range ladder.Tables {
		for i := range 2 {
			front.expect(ok, fmt.Sprintf(`title="%s v %s: %d–%d">%d<`, table.Bots[i], table.Bots[1-i], table.Wins[i], table.Wins[1-i], table.Wins[i]))
		}
	}
	s.get("/?versions=all").expect(ok, "3 bots in 4 versions", "mine@random", "mine@largest")
	s.get("/bot?name=mine").expect(ok, `class="history"`, "<code>random </code>", "<code>largest</code>", "Tournament 1", "Tournament 2", "Against each rival")
}

func TestAVersionEnteredAgainIsTheLatest(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	for n := range 28 {
		version := fmt.Sprint("v", n)
		if n%27 == 0 {
			version = "stand"
		}
		s.run(fmt.Sprint(n), "standard", 5, "reference", "mine@"+version)
	}
	standings := must(s.db.Ladder(t.Context(), "standard", results.LadderOptions{})).Standings
	mine := standings[slices.IndexFunc(standings, func(s results.Standing) bool { return s.Bot == "mine" })]
	a := s.get("/bot?name=mine").expect(ok, fmt.Sprintf("<dd>%.0f <small>", mine.Elo), "last 24 of 27 versions")
	if listed := a.find(`<th scope="row"><code>([^<]*)`); len(listed) != 27 || listed[26] != "stand 1" {
		t.Errorf("the versions listed are %q", listed)
	}
}

func TestNearMissesOfAnAddress(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "standard", 1, "alice", "bo")
	s.get("/tournaments/").expect(ok, "Tournament 1")
	s.get("/tournaments/1/replay/?match=1").expect(ok, "Step 2")
	for _, name := range []string{"Alice", "alise", "ALICE "} {
		s.get(botURL(name)).expect(http.StatusNotFound, `Did you mean <a href="/bot?name=alice">`)
	}
	s.get(botURL("al")).expect(http.StatusNotFound).without("Did you mean")
}

func TestThePodiumSeparatesOnlyWhatTheDataDoes(t *testing.T) {
	ladder := results.Ladder{Rules: "standard"}
	for i, separated := range []bool{false, true, false, true} {
		ladder.Standings = append(ladder.Standings, results.Standing{
			Rank: i + 1, Bot: fmt.Sprint("bot", i), Rating: &results.Rating{}, Separated: separated, Wins: 49, Matches: 80,
		})
	}
	var file strings.Builder
	check(WriteLadder(&file, ladder))
	a := answer{t, ok, "the file", file.String()}.expect(ok, "too close to call with <bdi>bot3", text.Percent(49.0/80))
	if medals := a.find(`class="medal"[^>]*>([^<]*)`); !slices.Equal(medals, []string{"1~", "1~", "3~"}) {
		t.Errorf("the medals are %q", medals)
	}
}

func TestEachKindOfLadderHasItsColumns(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "pointy,players=1", 20, "reference", "stand")
	s.run("", "pointy,players=8,ante=5", 2, "reference", "a", "b", "c", "d", "e", "f", "g", "stand")
	s.run("", "wins=2", 20, "a", "stand")
	s.get(ladderURL("pointy,players=1")).expect(ok, "Mean points", "Best", "Solitaire", "ante=5").without("Elo", "Who beats whom")
	s.get(ladderURL("pointy,players=8,ante=5")).expect(ok, "Elo", "Mean points", "Chips a match", "tables they shared")
	s.get(ladderURL("wins=2")).expect(ok, "No chain of tables").without("Mean points", "Chips")
	for _, path := range []string{"/tournaments/1", "/tournaments/2", "/bot?name=stand", "/tournaments"} {
		s.get(path).expect(ok).without("NaN", "ZgotmplZ", "%!")
	}
}

func TestALongLadderIsMappedBlockByBlock(t *testing.T) {
	ladder := results.Ladder{Rules: "standard"}
	for i := range 250 {
		ladder.Standings = append(ladder.Standings, results.Standing{Rank: i + 1, Bot: fmt.Sprint("bot", i), Rating: &results.Rating{}})
	}
	ladder.Tables = []results.Table{{Bots: []string{"bot120", "bot249"}, Matches: 4, Wins: []int64{3, 1}}}
	p := must(ladderPage(ladder, nil, display{query: map[string][]string{"rows": {"100"}, "columns": {"9999"}, "rules": {"x"}}}))
	markup := string(must(p.render()))
	answer{t, ok, "the cross table", markup}.expect(ok, `title="bot120 v bot249: 3–1">75<`, "?columns=200&amp;rows=0&amp;rules=x#heat")
	if cells := strings.Count(markup, "<td></td>"); cells != 100*50 {
		t.Errorf("%d empty cells, want 100 rows of 50, less the one score and with the corner", cells)
	}
}

func TestARunningTournamentKeepsItsSeed(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	plan := s.plan("Spring", "standard", 10, "reference", "guide", "faulty")
	defer must(s.store.Tournaments.MarkRunning(t.Context(), plan.ID))()
	s.play(plan, 1)
	s.get("/tournaments/1").expect(ok, "running", "33.3%", "20 matches forfeited", "data-live")
	for _, path := range []string{"/", "/tournaments", "/tournaments/1", "/bot?name=guide", "/tournaments/1/replay?match=1"} {
		s.get(path).without(secretSeed)
	}
	s.play(plan, 3)
	s.get("/tournaments/1").expect(ok, "finished", secretSeed).without("data-live")
}

func TestNamesAndOutputAreText(t *testing.T) {
	t.Parallel()
	const name = `"><script>alert(1)<&'`
	s := newSite(t, Options{})
	s.run("<i>title", "standard", 5, "reference", name, "faulty", "..")
	for _, path := range []string{"/", "/tournaments", "/tournaments/1", botURL(name), botURL("..")} {
		s.get(path).expect(ok).without("<script>alert", "<i>title")
	}
	s.get("/tournaments/1").expect(ok, "printed &lt;script&gt;")
}

func TestAPageToPublishStandsAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("Fin\x1b[2J\u202eal", "standard", 5, "reference", "<b>ot", "faulty")
	var ladder, tournament strings.Builder
	check(WriteLadder(&ladder, must(s.db.Ladder(t.Context(), "standard", results.LadderOptions{Cross: true}))))
	check(WriteTournament(&tournament, must(s.db.Tournament(t.Context(), 1))))
	for _, file := range []string{ladder.String(), tournament.String()} {
		answer{t, ok, "the file", file}.expect(ok, "--felt", "&lt;b&gt;ot", "Who beats whom").without("printed")
		if outside := regexp.MustCompile(`href=|src=|url\(|<script|<form|@import`).FindString(file); outside != "" {
			t.Errorf("the file has %q", outside)
		}
	}
	answer{t, ok, "the file", tournament.String()}.expect(ok, "panic", "20 matches forfeited", `Fin\x1b[2J\u202eal`).without("\x1b", "\u202e")
}

func TestAScaleCoversItsValues(t *testing.T) {
	for _, c := range [][2]float64{{1500, 1500}, {0, 0}, {-340, 1612}, {1499.7, 1500.2}, {17.31, 17.32}, {5, 500}} {
		s := newScale(c[0], c[1])
		low := s.at(c[0])
		high := s.at(c[1])
		if !(low > 0 && high < 100) || len(s.Ticks) < 3 || len(s.Ticks) > 9 {
			t.Errorf("%v lies at %v to %v among the ticks %v", c, low, high, s.Ticks)
		}
	}
}

func TestTheEditorTravelsCompressed(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	const path = "/assets/codemirror.min.js"
	r := s.request(http.MethodGet, path, nil)
	r.Header.Set("Accept-Encoding", "gzip") // the client then leaves the answer as it came
	packed := s.send(r).expect(ok).body
	whole := s.get(path).body
	if whole != string(must(files.ReadFile(path[1:]))) || len(packed) > len(whole)/2 {
		t.Errorf("%d bytes travel as %d", len(whole), len(packed))
	}
}
