package web

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

const (
	secretSeed = "the-secret-seed"
	failedView = `{"round":2,"rolls_used":1}`
)

// botOutput is long enough to be scrolled.
var botOutput = "printed <script>alert(2)</script>" + strings.Repeat("\n  at line", 60)

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "web"))
	defer os.RemoveAll(cache)
	check(os.Setenv("DICEARENA_CACHE", cache))
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A site is a server on loopback, with a database of its own.
type site struct {
	t     *testing.T
	url   string
	db    *results.DB
	store *store.Store

	options Options
	port    *port
	client  *http.Client
	stop    func()
	noticed atomic.Pointer[string] // last
}

func newSite(t *testing.T, o Options) *site {
	o.DB = must(results.OpenExisting(t.Context(), filepath.Join(t.TempDir(), "results.db")))
	if o.Bots == nil {
		o.Bots = openBots(t, nil)
	}
	o.Games = filepath.Join(t.TempDir(), "games")
	s := &site{t: t, db: o.DB, store: store.Of(o.DB), options: o, port: bindPort(t)}
	s.url = "http://" + s.port.socket.Addr().String()
	s.client = &http.Client{Transport: new(http.Transport)}
	s.options.Notice = func(text string) {
		t.Log(text)
		s.noticed.Store(&text)
	}
	s.serve()
	t.Cleanup(func() {
		s.stop()
		check(o.DB.Close())
	})
	return s
}

// serve starts the server, at the address that it had before it was stopped.
func (s *site) serve() {
	listener := s.port.listen()
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- Serve(ctx, listener, s.options) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		check(<-stopped)
		s.client.CloseIdleConnections()
	})
}

// deal starts a game whose dice are the same in every run, and gives its path.
func (s *site) deal(setup, seed string) string {
	id := rand.Text()
	check(gameFolder{s.options.Games, mostGames}.add(id, gameFile{Setup: setup, Saved: play.Saved{Seed: seed}}, time.Now()))
	return "/play/" + id
}

// plan stores a tournament of bots written as NAME or NAME@VERSION. A bot plays
// as the built-in that its version or its name says, and else as guide. One
// named "faulty" forfeits every match.
func (s *site) plan(title, rules string, sets int64, entrants ...string) *record.Plan {
	plan := &record.Plan{
		Title: title, Started: time.Now(), Rules: rules, Players: must(sdk.ParseRules(rules)).Players(),
		Seed: secretSeed + title, Sets: sets, Replays: 4,
	}
	for _, entrant := range entrants {
		name, version, _ := strings.Cut(entrant, "@")
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: name, Version: version + " 1", ChunkSets: 100})
	}
	slices.SortFunc(plan.Entrants, func(a, b record.Entrant) int { return strings.Compare(a.Name, b.Name) })
	plan.Seat(pairing.RoundRobin{}.Tables(len(entrants), plan.Players))
	check(s.store.Tournaments.Create(s.t.Context(), plan))
	return plan
}

// play stores the first tables of a tournament, and finishes it if that is all.
func (s *site) play(plan *record.Plan, tables int) {
	var chunks []record.Chunk
	for table := range min(tables, plan.TableCount()) {
		chunks = append(chunks, playChunk(plan, record.Key{Table: table, Sets: plan.Sets}))
	}
	check(s.store.Chunks.Save(s.t.Context(), plan, chunks, time.Second))
	if tables >= plan.TableCount() {
		check(s.store.Tournaments.Finish(s.t.Context(), plan.ID))
	}
}

func (s *site) run(title, rules string, sets int64, entrants ...string) {
	plan := s.plan(title, rules, sets, entrants...)
	s.play(plan, plan.TableCount())
}

func playChunk(plan *record.Plan, key record.Key) record.Chunk {
	c := record.Chunk{Key: key, Bots: plan.BotsAt(key.Table)}
	n := plan.Players
	names := plan.Names(c.Bots)
	rules := must(sdk.ParseRules(plan.Rules))
	for range n {
		c.Tallies = append(c.Tallies, record.Tally{SeatWins: make([]int64, n), Products: make([]int64, n)})
	}
	for set := key.First; set < key.First+key.Sets; set++ {
		wins := make([]int64, n)
		points := make([]int64, n)
		for rotation := range n {
			index := set*int64(n) + int64(rotation)
			m := must(referee.New(referee.Deal{Rules: rules, Seed: plan.Seed, Names: names, Set: set, Rotation: rotation}))
			playMatch(plan, &c, m, plan.FirstMatch(key.Table)+index)
			for seat, name := range m.Seats() {
				i := slices.Index(names, name)
				score := int64(m.Scores()[seat])
				tally := &c.Tallies[i]
				if seat == m.Winner() {
					wins[i]++
					tally.SeatWins[seat]++
				}
				points[i] += score
				tally.BestPoints = max(tally.BestPoints, score)
				tally.Chips += int64(m.Chips()[seat])
			}
			c.Decisions += int64(len(m.Moves()))
			if index < plan.Replays {
				c.Replays = match.AppendReplay(c.Replays, plan.FirstMatch(key.Table)+index, m.Moves())
			}
		}
		for i := range n {
			c.Tallies[i].Points += points[i]
			c.Tallies[i].PointSquares += points[i] * points[i]
			for j := range n {
				c.Tallies[i].Products[j] += wins[i] * wins[j]
			}
		}
	}
	return c
}

func playMatch(plan *record.Plan, c *record.Chunk, m *referee.Match, number int64) {
	for seats := m.Seats(); !m.Over(); {
		v := m.View()
		i := slices.Index(plan.Names(c.Bots), seats[v.Seat])
		entrant := plan.Entrants[c.Bots[i]]
		if entrant.Name != "faulty" {
			bot := sdk.Bot(bots.Guide)
			for _, name := range []string{entrant.Name, strings.TrimSuffix(entrant.Version, " 1")} {
				if named, ok := bots.Named(name); ok {
					bot = named
				}
			}
			check(m.Hold(bot(v)))
			continue
		}
		check(m.Forfeit())
		fault := record.MatchFault{Match: number, Bot: c.Bots[i], Seat: v.Seat, Reason: "panic", Detail: botOutput, View: failedView}
		c.Tallies[i].Forfeits++
		if len(c.Faults) == 0 {
			c.Faults = []record.FaultCount{{MatchFault: fault}}
		}
		c.Forfeited = append(c.Forfeited, fault)
		c.Faults[0].Count++
	}
	if last := len(c.Forfeited) - 1; last >= 0 && c.Forfeited[last].Match == number {
		c.Forfeited[last].Moves = m.Moves()
	}
}

// An answer is a response after its redirects.
type answer struct {
	t          *testing.T
	status     int
	path, body string
}

func (s *site) send(r *http.Request) answer {
	response, err := s.client.Do(r)
	if err != nil {
		s.t.Errorf("%s %s: %v", r.Method, r.URL, err)
		return answer{t: s.t}
	}
	defer response.Body.Close()
	return answer{s.t, response.StatusCode, response.Request.URL.RequestURI(), string(must(io.ReadAll(response.Body)))}
}

func (s *site) request(method, path string, form url.Values) *http.Request {
	r := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(form.Encode())))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

func (s *site) get(path string) answer { return s.send(s.request(http.MethodGet, path, nil)) }

func (s *site) post(path string, form url.Values) answer {
	return s.send(s.request(http.MethodPost, path, form))
}

// find gives the first group of each match of a pattern.
func (a answer) find(pattern string) []string {
	var found []string
	for _, groups := range regexp.MustCompile(pattern).FindAllStringSubmatch(a.body, -1) {
		found = append(found, groups[1])
	}
	return found
}

func (a answer) expect(status int, texts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("%s: status %d, want %d\n%s", a.path, a.status, status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			a.t.Errorf("%s lacks %q:\n%.6000s", a.path, text, a.body)
		}
	}
	return a
}

func (a answer) without(texts ...string) answer {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.body, text) {
			a.t.Errorf("%s shows %q", a.path, text)
		}
	}
	return a
}

func openBots(t *testing.T, notice func(string), args ...string) *Bots {
	h := must(host.New(process.Limits{Workers: ThinkingBots, PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}, notice, nil))
	t.Cleanup(h.Close)
	return must(OpenBots(t.Context(), h, intake.Finder{}, args))
}
