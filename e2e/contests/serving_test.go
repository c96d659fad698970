//go:build linux

package contests

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

const (
	pairs = `import json, sys
for line in sys.stdin:
    dice = json.loads(line)["dice"]
    print([d for d in dice if dice.count(d) > 1], flush=True)
`
	hangs = "import time\ntime.sleep(9999)\n"
)

// A class has a contest, a link for each entrant, and a server.
type class struct {
	*clitest.User
	t      *testing.T
	links  map[string]string
	server *clitest.Command
	url    string
}

func newClass(t *testing.T, db string, names ...string) *class {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	c := &class{User: clitest.NewUser(t), t: t, links: map[string]string{}}
	c.Env = []string{"DICEARENA_DB=" + db}
	// No limit ends a hang within the test. These rules have the fewest positions to ask a bot about.
	c.Run("contest", "new", "spring", "--rules", "pointy,players=1,rounds=1", "--matches", "20", "--move-time", "1h", "--start-time", "1h").Expect(0)
	var invited struct{ Invitations []struct{ Bot, Path string } }
	c.Run(append([]string{"contest", "invite", "spring", "--format", "json"}, names...)...).Expect(0).Decode(&invited)
	for _, i := range invited.Invitations {
		c.links[i.Bot] = i.Path
	}
	c.serve()
	return c
}

func (c *class) serve() {
	c.server = c.Start("serve", "--contest", "spring", "--addr", "0", "--sandbox", "auto", "--workers", "1")
	c.server.Until("it listens", func() bool { return strings.HasSuffix(c.server.Stdout(), "\n") })
	c.url = strings.TrimSpace(c.server.Stdout())
}

// kill ends the server at once, and checks that it printed no link.
func (c *class) kill() {
	c.server.Signal(os.Kill)
	printed := c.server.Wait()
	for _, link := range c.links {
		if strings.Contains(printed.Stdout+printed.Stderr, link[strings.LastIndex(link, "/"):]) {
			c.t.Errorf("the server printed a link:\n%s", printed)
		}
	}
}

// text gives the body of a response, which must be a success.
func (c *class) text(response *http.Response, err error) string {
	if err != nil {
		c.t.Error(err)
		return ""
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		c.t.Errorf("%s: %v\n%s", response.Status, err, body)
	}
	return string(body)
}

func (c *class) handIn(name, source string) (receipt string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("bot", "bot.py") // a buffer does not fail
	_, _ = io.WriteString(file, source)
	_ = form.Close()
	return c.text(http.Post(c.url+c.links[name], form.FormDataContentType(), &body))
}

func (c *class) untilPageOf(name, shows string) {
	c.server.Until(name+"'s page shows "+shows, func() bool {
		return c.t.Failed() || strings.Contains(c.text(http.Get(c.url+c.links[name])), shows)
	})
}

func TestThirtyUploadsAtOnceSurviveAKill(t *testing.T) {
	t.Parallel()
	for kind, db := range map[string]func(testing.TB) string{"sqlite": func(testing.TB) string { return "class.db" }, "postgres": pgtest.Schema} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			names := make([]string, 30)
			receipts := make([]string, 30)
			for i := range names {
				names[i] = fmt.Sprintf("s%02d", i)
			}
			c := newClass(t, db(t), names...)
			var uploads sync.WaitGroup
			for i, name := range names {
				uploads.Go(func() { receipts[i] = c.handIn(name, pairs+"# "+name) })
			}
			uploads.Wait()
			c.kill()

			var state struct {
				Entrants []struct{ Bot, Version string }
			}
			c.Run("contest", "show", "spring", "--format", "json").Expect(0).Decode(&state)
			if len(state.Entrants) != len(names) {
				t.Fatalf("the contest has the entrants %v", state.Entrants)
			}
			for i, e := range state.Entrants {
				if len(e.Version) < 7 || !strings.Contains(receipts[i], "version "+e.Version[:7]) {
					t.Errorf("%s has the version %q, and was told %q", e.Bot, e.Version, receipts[i])
				}
			}
		})
	}
}

func TestABotThatHangsHoldsUpNobody(t *testing.T) {
	t.Parallel()
	c := newClass(t, "class.db", "hangs", "ana", "bo")
	c.handIn("hangs", hangs)
	c.handIn("ana", pairs)
	c.untilPageOf("ana", "<small>of 1</small>")

	// What was acknowledged before a kill is played after it.
	c.handIn("bo", pairs+"# bo")
	c.kill()
	c.serve()
	c.untilPageOf("bo", "<small>of 2</small>")
	c.untilPageOf("hangs", "is being judged")
	c.server.Signal(syscall.SIGTERM)
	c.server.Wait().Expect(0)
}

func TestAnEntryThatWaitsForTheMachinePlaysByItself(t *testing.T) {
	t.Parallel()
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip(err)
	}
	c := newClass(t, "class.db", "ana")
	c.kill()
	bin := t.TempDir()
	c.Env = append(c.Env, "PATH="+bin)
	c.serve()
	c.handIn("ana", pairs)
	c.server.Until("it is left waiting", func() bool { return strings.Contains(c.server.Stderr(), "ana is left waiting") })
	if err := os.Symlink(python, filepath.Join(bin, "python3")); err != nil {
		t.Fatal(err)
	}
	c.untilPageOf("ana", "<small>of 1</small>")
}
