package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"mime/multipart"
	"net/http"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

// A course is a contest whose ladder is complete, with the program serving it.
type course struct {
	*contest.Contest
	db     *results.DB
	server *exec.Cmd
	url    string
}

// newCourse gives one that must be ended, and how many seconds its first run took.
func (b *bench) newCourse(name string, bots []string) (*course, float64) {
	database := filepath.Join(b.dir, name+".db")
	b.command(0, "contest", "new", name, "--no-solver=false", "--db", database)
	b.command(0, append([]string{"contest", "add", name, "--db", database}, bots...)...)
	seconds := b.command(0, "contest", "run", name, "--db", database).seconds

	c := &course{server: exec.Command(b.program, "serve", "--contest", name, "--addr", "0", "--db", database)}
	printed, err := c.server.StdoutPipe()
	check(err)
	check(c.server.Start())
	address, err := bufio.NewReader(printed).ReadString('\n')
	check(err)
	c.url = strings.TrimSpace(address)
	c.db, err = results.Open(context.Background(), database)
	check(err)
	c.Contest, err = contest.Open(context.Background(), c.db, name)
	check(err)
	return c, seconds
}

func (c *course) end() {
	check(c.server.Process.Signal(syscall.SIGTERM))
	check(c.server.Wait())
	check(c.db.Close())
}

// link gives the path of an entrant's page.
func (c *course) link(name string) string {
	invitations, err := c.Invite(context.Background(), []string{name})
	check(err)
	return invitations[0].Path
}

// timed gives the seconds until a request has its whole answer, which must be a success.
func timed(request func() (*http.Response, error)) float64 {
	began := time.Now()
	response, err := request()
	check(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(err)
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %.500s", response.Status, body)
	}
	return time.Since(began).Seconds()
}

func (c *course) get(page string) float64 {
	return timed(func() (*http.Response, error) { return http.Get(c.url + page) })
}

func (c *course) handIn(link, source string) float64 {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("bot", "bot.py")
	check(err)
	_, err = io.WriteString(file, source)
	check(err)
	check(form.Close())
	return timed(func() (*http.Response, error) { return http.Post(c.url+link, form.FormDataContentType(), &body) })
}

// isRated reports whether a link's latest version has its mark and its rank.
func (c *course) isRated(link string) bool {
	f, err := c.Feedback(context.Background(), path.Base(link))
	check(err)
	latest := f.Versions[0]
	if latest.Status == contest.Disqualified {
		log.Fatal(latest.Reason)
	}
	return latest.Status == contest.Rated && f.Entrant.Mark != nil && f.Standing.Version == latest.Version
}

func (b *bench) upload() {
	forgetAnswers() // other sections have the same bots
	c, whole := b.newCourse("class", b.servedClass(0))
	defer c.end()
	link := c.link("served00")
	number := students
	next := func() string {
		number++
		return servedStudent(number, false)
	}
	var acknowledged float64
	seconds := medians(b.runs,
		func() float64 { return b.command(0, "coach", b.write("coached.py", next())).seconds },
		func() float64 {
			began := time.Now()
			acknowledged = max(acknowledged, c.handIn(link, next()))
			for !c.isRated(link) {
				time.Sleep(10 * time.Millisecond)
			}
			return time.Since(began).Seconds()
		},
	)
	figure("contest run, for the whole class", "%.1f s", whole)
	figure("coach on such a bot", "%.2f s", seconds[0])
	figure("from an upload to its acknowledgement, at most", "%.2f s", acknowledged)
	figure("from an upload to its mark and rank", "%.2f s", seconds[1])
	atMost("mark and rank ÷ coach", seconds[1]/seconds[0], 2)
}

func (b *bench) crowd() {
	const entrants, uploads = 300, 10
	bots := numbered(b.write("numbered.go", numberedSource), entrants)
	c, whole := b.newCourse("crowd", slices.DeleteFunc(bots, func(arg string) bool { return arg == "--no-reference" }))
	defer c.end()
	ladder := "/contests/crowd"
	var links []string
	for i := range uploads {
		links = append(links, c.link(fmt.Sprintf("bot%03d", i)))
	}
	c.get(ladder)

	began := time.Now()
	var acknowledgements, ladders, pages []float64
	for i, link := range links {
		acknowledgements = append(acknowledgements, c.handIn(link, servedStudent(i, false)))
	}
	for _, link := range links {
		for rated := false; !rated; rated = c.isRated(link) {
			ladders = append(ladders, c.get(ladder))
			pages = append(pages, c.get(link))
			time.Sleep(200 * time.Millisecond)
		}
	}
	figure("contest run, for 300 Go bots", "%.1f s", whole)
	figure("ten Python uploads, until all have their ranks", "%.1f s", time.Since(began).Seconds())
	under("the slowest acknowledgement, s", slices.Max(acknowledgements), 1)
	under(fmt.Sprintf("the slowest of %d ladders, s", len(ladders)), slices.Max(ladders), 1)
	under(fmt.Sprintf("the slowest of %d entrants' pages, s", len(pages)), slices.Max(pages), 1)
}
