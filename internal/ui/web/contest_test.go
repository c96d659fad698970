package web

import (
	"bufio"
	"bytes"
	"fmt"
	"html"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store/record"
)

// The bots that entrants hand in. Each fails on a pair of sixes, and prints its mark first.
func markedBot(mark string) string {
	return `import json, sys  # source-of-` + mark + `
for line in sys.stdin:
    if json.loads(line)["dice"].count(6) > 1:
        print("output-" + "of-` + mark + `", file=sys.stderr, flush=True)
        print('{"error": "sixes"}', flush=True)
    else:
        print([], flush=True)
`
}

// fickleBot is a [markedBot] that is soon seen to read its seed, so nothing asks it about every position.
func fickleBot(mark string) string {
	return strings.Replace(markedBot(mark), "print([],", `print(json.loads(line)["dice"][:json.loads(line)["seed"] % 2],`, 1)
}

// A contestSite takes the entries of the contest spring. They are played only when the test says.
type contestSite struct {
	*site
	*contest.Contest
	links map[string]string
}

func (s *site) contest(invited ...string) *contestSite { return s.contestUnder("wins=2", invited...) }

func (s *site) contestUnder(rules string, invited ...string) *contestSite {
	ctx := s.t.Context()
	settings := contest.Settings{Rules: rules, Matches: 20, PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}
	settings.Scale.Precision = 20
	deadline := must(contest.ParseDeadline("2099-03-01 17:00 UTC", time.Now()))
	c := &contestSite{s, must(contest.New(ctx, s.db, "spring", settings, deadline)), map[string]string{}}
	c.fixDice()
	for _, name := range invited {
		c.links[name] = must(c.Invite(ctx, []string{name}))[0].Path
	}
	s.stop()
	s.options.Contests = []*contest.Contest{c.Contest}
	s.serve()
	return c
}

// fixDice replaces the contest's secret, so that its pages show the same matches in every run.
func (c *contestSite) fixDice() {
	id := must(c.store.Contests.All(c.t.Context()))[0].ID
	check(c.store.Contests.Change(c.t.Context(), id, func(r *record.Contest) error {
		r.Secret = strings.Repeat("5eed", 16)
		r.Log = append(r.Log, record.Change{Time: time.Now(), What: "its dice are fixed", Private: true})
		return nil
	}))
}

// newContestSite has a database that exists, as a contest needs.
func newContestSite(t *testing.T, invited ...string) *contestSite {
	t.Parallel()
	return newSite(t, Options{}).contest(invited...)
}

func needPython(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
}

func (c *contestSite) playLadder() {
	must(c.Run(c.t.Context(), contest.Options{Notice: c.options.Notice}))
}

// excuse makes an entrant's last version count, although it forfeits too often.
func (c *contestSite) excuse(name string) {
	f := must(c.Feedback(c.t.Context(), filepath.Base(c.links[name])))
	check(c.Use(c.t.Context(), name, f.Versions[0].Version))
}

// close enters built-ins under other names, and plays the final.
func (c *contestSite) close(bots ...string) {
	if len(bots) > 0 {
		check(c.Add(c.t.Context(), bots, nil, "", c.options.Notice))
	}
	must(c.Close(c.t.Context(), contest.Options{Notice: c.options.Notice, Now: true}))
}

// form is an upload of files, given as field, name and content.
func (s *site) form(path string, files ...[3]string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, file := range files {
		must(io.WriteString(must(form.CreateFormFile(file[0], file[1])), file[2]))
	}
	check(form.Close())
	r := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+path, &body))
	r.Header.Set("Content-Type", form.FormDataContentType())
	return r
}

func (s *site) upload(path, name, content string) answer {
	return s.send(s.form(path, [3]string{"bot", name, content}))
}

func (c *contestSite) entries() int { return must(contest.List(c.t.Context(), c.db))[0].Entries }

//test:unraced
func TestRefusalsComeInTheirOrder(t *testing.T) {
	c := newContestSite(t, "ana", "bo")
	ana := c.links["ana"]
	huge := strings.Repeat("#", maxForm)
	c.upload(ana+"x", "bot.py", huge).expect(http.StatusNotFound, "no such link")
	c.upload(strings.Replace(ana, "spring", "autumn", 1), "bot.py", "pass").expect(http.StatusNotFound)

	a := c.upload(ana, "bot.py", "pass").expect(ok, "Entered as version")
	for n := 0; a.status == ok && n < 100; n++ {
		a = c.upload(ana, "bot.py", "pass")
	}
	a.expect(http.StatusTooManyRequests, "Nothing was entered", "a minute")
	c.upload(ana, "bot.py", huge).expect(http.StatusRequestEntityTooLarge, "32 MiB")
	unannounced := c.form(ana, [3]string{"bot", "bot.py", huge})
	unannounced.ContentLength = -1
	c.send(unannounced).expect(http.StatusRequestEntityTooLarge, "32 MiB")
	c.upload(c.links["bo"], "bot.py", "pass").expect(ok)

	check(c.SetDeadline(t.Context(), must(contest.ParseDeadline("2001-01-01 12:00 UTC", time.Now())), nil))
	c.upload(ana, "bot.py", huge).expect(http.StatusForbidden, "deadline has passed", "2001")
	c.get(ana).expect(ok, "Entry is closed").without(`id="upload"`)
	must(c.Invite(t.Context(), []string{"ana"}))
	c.upload(ana, "bot.py", "pass").expect(http.StatusNotFound)
	c.get(ana).expect(http.StatusNotFound, "ask the organiser")
	if n := c.entries(); n != 2 {
		t.Errorf("%d entries are stored, want one of each entrant", n)
	}
}

func TestAFullQueueRefusesBeforeItReads(t *testing.T) {
	c := newContestSite(t, "ana")
	s := &server{contests: c.options.Contests, uploading: make(chan struct{})}
	r := c.form(c.links["ana"])
	r.Body = io.NopCloser(iotest.ErrReader(io.ErrNoProgress))
	r.SetPathValue("name", "spring")
	r.SetPathValue("token", strings.TrimPrefix(c.links["ana"], contest.Path("spring", "")))
	if err := s.receive(r, s.uploading, nil); s.explain(t.Context(), r, err).status != http.StatusTooManyRequests {
		t.Errorf("the refusal is %v", err)
	}
}

func TestStalledUploadsUseOnlyTheirLinksShare(t *testing.T) {
	c := newContestSite(t, "ana", "bo")
	// Each of these sends its headers, is told to go on, and then sends nothing.
	stall := func() int {
		conn := must(net.Dial("tcp", strings.TrimPrefix(c.url, "http://")))
		t.Cleanup(func() { _ = conn.Close() })
		must(fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n"+
			"Content-Type: multipart/form-data; boundary=b\r\nExpect: 100-continue\r\n\r\n", c.links["ana"]))
		return must(http.ReadResponse(bufio.NewReader(conn), nil)).StatusCode
	}
	held := 0
	for stall() == http.StatusContinue {
		held++
	}
	if held != 8 {
		t.Errorf("one link holds %d places", held)
	}
	c.upload(c.links["bo"], "bot.py", "pass").expect(ok)
}

func TestAFormThatIsNotOneWholeFileEntersNothing(t *testing.T) {
	c := newContestSite(t, "ana")
	ana := c.links["ana"]
	file := [3]string{"bot", "bot.py", "pass"}
	c.post(ana, url.Values{"bot": {"pass"}}).expect(http.StatusBadRequest, "curl -F bot=@")
	c.send(c.form(ana, [3]string{"file", "bot.py", "pass"})).expect(http.StatusBadRequest, "curl -F bot=@")
	c.upload(ana, "", "").expect(http.StatusBadRequest, "choose one")
	c.upload(ana, "bot.py", "").expect(http.StatusBadRequest, "the file is empty")
	c.send(c.form(ana, file, file)).expect(http.StatusBadRequest, ".zip")
	for _, missing := range []int64{3, 70} {
		cut := c.form(ana, file)
		cut.ContentLength -= missing
		cut.Body = io.NopCloser(io.LimitReader(cut.Body, cut.ContentLength))
		c.send(cut).expect(http.StatusBadRequest, "broke off")
	}
	foreign := c.form(ana, file)
	foreign.Header.Set("Origin", "http://elsewhere.example")
	c.send(foreign).expect(http.StatusForbidden)
	if n := c.entries(); n != 0 {
		t.Fatalf("%d entries are stored", n)
	}

	// This is a browser on a network without TLS, where the page sends no referrer.
	browser := c.form(ana, [3]string{"note", "", "hello"}, [3]string{"bot", "<b>.pdf", "%PDF-1.4"})
	browser.Header.Set("Origin", "null")
	browser.Header.Set("Accept", "text/html")
	c.send(browser).expect(ok, "Received <bdi>&lt;b&gt;.pdf", "It cannot play")
}

func TestALinkIsInNoLogOrReferrer(t *testing.T) {
	c := newContestSite(t, "ana")
	response := must(c.client.Do(c.request(http.MethodGet, c.links["ana"], nil)))
	check(response.Body.Close())
	if h := response.Header; h.Get("Referrer-Policy") != "no-referrer" || h.Get("Cache-Control") != "no-store" {
		t.Errorf("the page has the headers %v", h)
	}
	check(c.db.Close())
	for _, a := range []func() answer{func() answer { return c.get(c.links["ana"]) }, func() answer { return c.upload(c.links["ana"], "bot.py", "pass") }} {
		a().expect(http.StatusInternalServerError)
		if logged := *c.noticed.Swap(nil); !strings.Contains(logged, "/entry/…") || strings.Contains(logged, c.links["ana"][len(c.links["ana"])-20:]) {
			t.Errorf("the log has %q", logged)
		}
	}
}

func TestOnlyItsOwnPageShowsAnEntrantsOutput(t *testing.T) {
	needPython(t)
	c := newContestSite(t, "ana", "bo", "cy", "di")
	for _, name := range []string{"ana", "bo"} {
		c.upload(c.links[name], name+".py", fickleBot(name)).expect(ok)
		c.excuse(name)
	}
	c.upload(c.links["cy"], "bot.py", "raise SystemExit('output-' + 'of-cy')").expect(ok)
	c.playLadder()
	c.run("", "standard", 5, "faulty", "guide")
	must(contest.New(t.Context(), c.db, "autumn", contest.Settings{}, contest.Deadline{}))

	own := c.get(c.links["ana"]).expect(ok, "of 2", "output-of-ana", "--bot ana.py", "Your record", "2099").without("output-of-bo", "output-of-cy", ">bo<")
	replay := html.UnescapeString(own.find(`href="([^"]*/replay[^"]*)"`)[0])
	c.get(replay).expect(ok, "The fault", "output-of-ana").without("output-of-bo", ">bo<")
	c.get(strings.Replace(replay, c.links["ana"], c.links["di"], 1)).expect(http.StatusNotFound)
	c.get(c.links["cy"]).expect(ok, "cannot play", "output-of-cy")
	c.get(c.links["di"]).expect(ok, "Nothing is handed in")

	hidden := []string{"output-of", "source-of", "/entry/", "printed &lt;script"}
	c.get("/contests/spring/final").expect(http.StatusNotFound, "follows the final")
	open := must(c.State(t.Context()))
	before := c.get("/contests/spring").expect(ok, open.Entrants[0].Alias, open.Commitment).without(hidden...).without(">ana<", ">cy<")
	c.close()
	state := must(c.State(t.Context()))
	before.without(*state.Secret)
	c.get("/contests/spring").expect(ok, *state.Secret, *state.Seed, "Watch the exhibition").without(hidden...)
	c.get("/contests/spring/final?tie=1&step=9999").expect(ok, "won the match").without(hidden...)
	c.get("/contests/autumn").expect(http.StatusNotFound)
	c.get("/bot?name=ana").expect(http.StatusNotFound).without("Did you mean")
	c.post("/play", url.Values{"seat": {"person", "bot:ana"}}).expect(http.StatusBadRequest, "no bot")
	c.upload(c.links["ana"], "bot.py", "pass").expect(http.StatusForbidden, "closed")

	// Nothing else in the database is served, by any route or number.
	for _, path := range []string{"/", "/?rules=standard", "/contests", "/play"} {
		c.get(path).expect(ok).without("faulty", "autumn", `href="/tournaments`)
	}
	for _, path := range []string{"/tournaments", "/bot?name=faulty", "/bot?name=fauly", "/contests/autumn/final"} {
		c.get(path).expect(http.StatusNotFound).without("faulty")
	}
	for id := range *state.Final + 1 {
		path := "/tournaments/" + strconv.FormatInt(id+1, 10)
		c.get(path).expect(http.StatusNotFound).without(hidden...)
		c.get(path + "/replay?match=1&fault=faulty").expect(http.StatusNotFound).without(hidden...)
		c.get(c.links["di"] + "/replay?match=1&tournament=" + strconv.FormatInt(id+1, 10)).expect(http.StatusNotFound)
	}

	// A server that takes no entries shows every contest but none of their tournaments, and opens no link.
	c.stop()
	c.options.Contests = nil
	c.serve()
	general := c.get("/tournaments").find(`href="(/tournaments/\d+)"`)
	for id := range *state.Final + 1 {
		path := "/tournaments/" + strconv.FormatInt(id+1, 10)
		status := http.StatusNotFound
		if slices.Equal(general, []string{path}) {
			status = ok
		}
		c.get(path).expect(status).without("output-of")
		c.get(path + "/replay?match=1&fault=faulty").expect(status).without("output-of")
	}
	c.get("/contests").expect(ok, "autumn", "spring")
	c.get("/contests/spring/final").expect(ok).without(hidden...)
	c.get(c.links["ana"]).expect(http.StatusNotFound)
}

//test:unraced
func TestTheShowGivesNoWinnerAway(t *testing.T) {
	c := newContestSite(t)
	c.close("ana=guide", "bo=stand", "cy=random", "di=reference", "ed=guide")
	var winners []string
	for _, round := range must(c.Bracket(t.Context())).Rounds {
		for _, tie := range round {
			if tie.Bots[1] != "" {
				winners = append(winners, tie.Winner)
			}
		}
	}
	const show, byes = "/contests/spring/final", 3
	var seen []string
	a := c.get(show)
	for ; !strings.Contains(a.body, `id="champion"`) && !t.Failed(); a = c.get(show + html.UnescapeString(a.find(`id="next"[^>]* href="([^"]*)"`)[0])) {
		a.expect(ok, "An exhibition").without("cost most", "Step 1 of")
		if strings.Contains(a.body, `class="bracket"`) {
			// Each winner so far has one more place than the five of the first round.
			if places := len(a.find(`</small> <bdi>([A-Z]\w+ [A-Z]\w+)</bdi>`)); places != 5+byes+len(seen) {
				t.Errorf("after %d ties the bracket names %d places", len(seen), places)
			}
		}
		seen = append(seen, a.find(`class="verdict">([A-Z]\w+ [A-Z]\w+) won the match`)...)
	}
	if !slices.Equal(seen, winners) || len(seen) != 4 {
		t.Fatalf("the matches were won by %q, and the ties by %q", seen, winners)
	}
	a.expect(ok, `id="champion">`+winners[3]+"<")
}
