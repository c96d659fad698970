package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

// quickRules have few positions.
const quickRules = "pointy,players=1,rounds=1"

const keepPairs = "return [face for face in view.dice if view.dice.count(face) > 1]"

// pythonBot has a function with these lines, from the file's fourth on.
func pythonBot(lines ...string) string {
	return "import dicearena\n\ndef decide(view):\n    " + strings.Join(lines, "\n    ") + "\n\ndicearena.serve(decide)\n"
}

func newQuickContest(t *testing.T, invited ...string) *contestSite {
	t.Parallel()
	needPython(t)
	return newSite(t, Options{}).contestUnder(quickRules, invited...)
}

// schedule judges entries and trials, one at a time, until the test ends.
func (c *contestSite) schedule() {
	ctx, stop := context.WithCancel(c.t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		check(c.Serve(ctx, contest.Options{Limits: process.Limits{Workers: 1}, Notice: c.options.Notice}))
	})
	c.t.Cleanup(func() {
		stop()
		serving.Wait()
	})
}

func (c *contestSite) try(name, accept, file, source string) answer {
	r := c.form(c.links[name]+"/try", [3]string{"bot", file, source})
	r.Header.Set("Accept", accept)
	return c.send(r)
}

func (c *contestSite) tried(name, file, source string) (result mark.Result) {
	a := c.try(name, "application/json", file, source).expect(ok)
	if err := json.Unmarshal([]byte(a.body), &result); err != nil {
		c.t.Errorf("%v: %s", err, a.body)
	}
	return result
}

// awaitQueued waits until an entrant's page tells of a trial that waits, or of none.
func (c *contestSite) awaitQueued(name string, want bool) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if strings.Contains(c.get(c.links[name]).body, "waiting for its turn") == want {
			return
		}
	}
	c.t.Errorf("%s has a trial in the queue: %v", name, !want)
}

func TestATrialEndsWhenItsVisitorLeaves(t *testing.T) {
	c := newContestSite(t, "ana")
	ctx, leave := context.WithCancel(t.Context())
	var visitor sync.WaitGroup
	visitor.Go(func() {
		response, err := c.client.Do(c.form(c.links["ana"]+"/try", [3]string{"bot", "bot.py", "pass"}).WithContext(ctx))
		if err == nil {
			t.Errorf("with nothing to judge it, it got %s", response.Status)
			check(response.Body.Close())
		}
	})
	c.awaitQueued("ana", true)
	leave()
	visitor.Wait()
	c.awaitQueued("ana", false)
}

func TestATrialGivesTheEntrysMarkAndEntersNothing(t *testing.T) {
	c := newQuickContest(t, "ana", "bo")
	c.schedule()
	ana := c.links["ana"]
	starter := c.get(ana + "/starter").expect(ok).without("argparse").body
	first := c.tried("ana", "bot.py", starter)
	if first.Status != mark.Rated || *first.Mark >= 60 || strings.Count(starter, "\n") > 14 {
		t.Fatalf("the starter should be short, play, and not pass: %+v\n%s", first, starter)
	}
	got := mark.Format(*first.Mark)
	shown := c.try("ana", "text/html", "bot.py", pythonBot("return view.dice")).expect(ok, "down from "+got, "Back to your page", `class="die f`)
	if mistakes := shown.find(`class="loss">(.)`); len(mistakes) != trialMistakes {
		t.Errorf("it shows %d mistakes", len(mistakes))
	}
	if n := c.entries(); n != 0 {
		t.Errorf("%d entries are stored", n)
	}

	c.upload(ana, "bot.py", starter).expect(ok)
	for must(c.Feedback(t.Context(), path.Base(ana))).Entrant.Mark == nil {
		time.Sleep(50 * time.Millisecond)
	}
	dots := c.get(ana).expect(ok).find(`<circle[^>]*><title>([^<]*) on `)
	if len(dots) != 3 || dots[0] != got+", tried" || dots[2] != got+", handed in" {
		t.Errorf("the plot has %q", dots)
	}
	c.get(c.links["bo"]).expect(ok).without("Your progress")
}

func TestATrialIsConfinedAndShowsItsErrorAtItsLine(t *testing.T) {
	c := newQuickContest(t, "ana")
	c.schedule()
	private := filepath.Join(t.TempDir(), "answers.txt")
	check(os.WriteFile(private, []byte("not-for-students"), 0o644))
	source := pythonBot("print('<b>looking</b>')", fmt.Sprintf("print(open(%q).read())", private))
	c.try("ana", "text/html", "bot.py", source).
		expect(ok, "No mark.", `data-line="5"`, "PermissionError", "&lt;b&gt;looking").without("not-for-students", "panic")
	c.try("ana", "*/*", "notes.pdf", "%PDF-1.4").expect(ok, "Nothing was entered. It would get no mark.")
}

func TestATrialIsRefusedAsAnEntryIs(t *testing.T) {
	c := newContestSite(t, "ana")
	ana := c.links["ana"]
	c.upload(ana+"x/try", "bot.py", "pass").expect(http.StatusNotFound, "Nothing was tried")
	c.get(ana + "x/starter").expect(http.StatusNotFound)
	c.get(ana + "x/code").expect(http.StatusNotFound)
	c.get(ana+"/starter?lang=cobol").expect(http.StatusBadRequest, "python, javascript")
	c.upload(ana+"/try", "bot.py", "").expect(http.StatusBadRequest, "empty")
	c.upload(ana+"/try", "bot.py", strings.Repeat("#", maxForm)).expect(http.StatusRequestEntityTooLarge)
	check(c.SetDeadline(t.Context(), must(contest.ParseDeadline("2001-01-01 12:00 UTC", time.Now())), nil))
	c.upload(ana+"/try", "bot.py", "pass").expect(http.StatusForbidden, "deadline has passed")
}

func TestAClassTriesAtOnceAndAnEntryGoesFirst(t *testing.T) {
	const class = 30
	var names []string
	for i := range class {
		names = append(names, fmt.Sprint("student", i))
	}
	c := newQuickContest(t, names...)
	link := c.links[names[0]]
	var answered atomic.Int32
	var trials sync.WaitGroup
	for _, name := range names {
		trials.Go(func() {
			result := c.tried(name, "bot.py", bottest.EchoPython)
			if result.Bot != name || result.Mark == nil {
				t.Errorf("%s was answered with %+v", name, result)
			}
			isHalfway := answered.Add(1) == class/2
			if isHalfway && must(c.Feedback(t.Context(), path.Base(link))).Versions[0].Result == nil {
				t.Error("the entry waits behind the trials")
			}
		})
	}
	// Nothing is judged until all the trials wait, and an entry has come after them.
	for _, name := range names {
		c.awaitQueued(name, true)
	}
	c.upload(link, "bot.py", bottest.EchoPython+"# It is as quick to judge as a trial.").expect(ok)
	c.schedule()
	trials.Wait()
}

// These are joined from two files. The others are the files that the new command writes.
func TestAJoinedStarterPlays(t *testing.T) {
	c := newQuickContest(t, "ana")
	c.schedule()
	for _, starter := range []struct{ language, file, compiler string }{
		{"cpp", "bot.cpp", "g++"}, {"rust", "main.rs", "rustc"}, {"java", "Bot.java", "javac"},
	} {
		t.Run(starter.language, func(t *testing.T) {
			if _, err := exec.LookPath(starter.compiler); err != nil {
				t.Skip(err)
			}
			source := c.get(c.links["ana"] + "/starter?lang=" + starter.language).body
			if result := c.tried("ana", starter.file, source); result.Status != mark.Rated {
				t.Errorf("got %+v", result)
			}
		})
	}
}
