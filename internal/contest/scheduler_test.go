package contest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store/record"
)

func (c trial) try(ctx context.Context, token, file, source string) (mark.Result, error) {
	upload, err := c.BeginUpload(ctx, token)
	if err != nil {
		return mark.Result{}, err
	}
	defer upload.End()
	return upload.Try(ctx, file, strings.NewReader(source), nil)
}

func TestThirtyTrialsAtOnceAreAllAnsweredAndEnterNothing(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := startQuick(t, Settings{Exact: true})
	c.serve(2)
	tokens := make([]string, 30)
	for i := range tokens {
		tokens[i] = c.invite(fmt.Sprint("student ", i))
	}
	before := c.state()
	results := make([]mark.Result, len(tokens))
	var class sync.WaitGroup
	for i, token := range tokens {
		file := "bot.sh"
		source := fmt.Sprintf("#!/bin/sh\necho 'trial %d.' >&2\nexit 1\n", i)
		if i == 0 {
			file = "bot.py"
			source = pairs
		}
		class.Go(func() { results[i] = must(c.try(ctx, token, file, source)) })
	}
	class.Wait()
	for i := 1; i < len(results); i++ {
		contains(t, results[i].Faults[0].Output, fmt.Sprintf("trial %d.", i))
	}
	equal(t, "the contest", c.state(), before)

	must(c.upload(tokens[0], "bot.py", pairs))
	c.await("rated", func() bool { return c.entrant("student 0").Status == Rated })
	entered := must(c.Feedback(ctx, tokens[0])).Result
	equal(t, "as an entry", []any{entered.Mark, entered.Mistakes}, []any{results[0].Mark, results[0].Mistakes})
}

func TestTrialsThatHangKeepNobodyFromHandingIn(t *testing.T) {
	t.Parallel()
	c := startQuick(t, Settings{Exact: true, PerBot: limit.PerBot{StartTime: time.Hour}})
	c.serve(1)
	token := c.invite("ana")
	ctx, leave := context.WithCancel(t.Context())
	var trying sync.WaitGroup
	defer trying.Wait()
	defer leave()
	for range uploadsAtOnce {
		upload := must(c.BeginUpload(ctx, token))
		trying.Go(func() {
			defer upload.End()
			_, err := upload.Try(ctx, "bot.sh", strings.NewReader(silent), nil)
			equal(t, "once it is given up", errors.Is(err, context.Canceled), true)
		})
	}
	arriving := c.allowances.of(1).arriving
	c.await("received", func() bool { return arriving.TryAcquire(uploadsAtOnce) })
	arriving.Release(uploadsAtOnce)
	_, err := c.try(ctx, token, "bot.py", pairs)
	wantError(t, err, "too many trials at once")
	must(c.upload(token, "bot.py", pairs))
	c.await("rated", func() bool { return c.entrant("ana").Status == Rated })
}

func TestAReplacedVersionGivesUpItsPlaceAndIsJudgedLater(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := startQuick(t, Settings{Exact: true, PerBot: limit.PerBot{StartTime: time.Hour}})
	token := c.invite("ana")
	must(c.upload(token, "bot.py", pairs))
	must(c.upload(token, "bot.sh", silent))
	s := must(c.newScheduler(ctx, Options{}, serving))
	check(s.step(ctx))
	hanging := s.jobs[0]
	c.await("in progress", func() bool { return must(c.Feedback(ctx, token)).Versions[0].Progress != nil })
	c.add("ana=guide")
	check(s.step(ctx))
	equal(t, "the job is ended", hanging.cancelled, true)
	s.close()

	c.serve(1)
	c.await("judged", func() bool {
		versions := must(c.Feedback(ctx, token)).Versions
		return versions[1].Progress != nil && versions[2].Result != nil
	})
}

func TestASlowBotHasATournamentOfItsOwn(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{Exact: true})
	c.add("exact=guide", "live=random", "slow=stand", "slower=optimal")
	r := must(c.read(ctx))
	s := must(c.newScheduler(ctx, Options{}, serving))
	defer s.close()
	slowly := mark.Judgement{Why: duel.WhySlow}
	exactly := mark.Judgement{Exact: true}
	for i, found := range []summary{{Judgement: exactly}, {MatchTime: time.Millisecond}, {Judgement: slowly}, {MatchTime: time.Second}} {
		found.Status = mark.Rated
		found.Strength = new(mark.Strength)
		check(s.save(ctx, record.JudgementKey{Version: r.Entries[i].Version, Occasion: record.HandIn}, 0, found))
	}
	tournaments := func() (got []string) {
		check(s.plan(ctx))
		for _, task := range s.tasks {
			got = append(got, fmt.Sprint(task.kind == computing, len(task.tables), task.stored != nil))
		}
		return got
	}
	equal(t, "the tournaments", tournaments(), []string{"true 1 false", "false 2 false", "false 3 false", "false 3 false"})
	equal(t, "who waits for a rank", []Status{c.entrant("live").Status, c.entrant("slow").Status}, []Status{Waiting, Rated})

	check(c.store.Tournaments.Create(ctx, planner{r}.ladderPlan([][]entryID{{anchor, 3}})))
	equal(t, "while it has one", tournaments(), []string{"true 1 false", "false 2 false", "false 3 false", "false 1 true"})
	c.run()
	equal(t, "in the end", len(c.state().Tables), 10)
}

func TestTurns(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	s := must(c.newScheduler(t.Context(), Options{Limits: process.Limits{Workers: 2}}, serving))
	defer s.host.Close()
	const long = time.Hour
	s.turns.length = long
	s.turns.lastOf[1] = time.Now()
	s.turns.lastPlayed = time.Now()
	entry := func(owner entrantID) *task {
		return &task{kind: judging, key: fmt.Sprint("entry ", owner), owner: owner}
	}
	attempt := func(owner entrantID) *task {
		return &task{kind: trying, key: fmt.Sprint("trial ", owner), owner: owner}
	}
	matches := &task{kind: playing, key: "matches"}
	since := func(ago time.Duration, t *task) *job {
		return &job{task: t, began: time.Now().Add(-ago), cancel: func() {}}
	}
	for _, c := range []struct {
		what  string
		jobs  []*job
		ready []*task
		want  string
	}{
		{"entries go first", nil, []*task{attempt(2), matches, entry(3), entry(4)}, "entry 3, entry 4"},
		{"the link that has just had a turn goes last", nil, []*task{entry(1), entry(5), entry(6)}, "entry 5, entry 6"},
		{"an entry waits for no trial", []*job{since(0, attempt(2)), since(0, attempt(3))}, []*task{attempt(4), entry(7)}, "entry 7"},
		{"slow bots make room", []*job{since(2*long, entry(2)), since(2*long, entry(3))}, []*task{attempt(4), entry(8)}, "entry 8, trial 4"},
		{"a link has one trial at a time", []*job{since(2*long, &task{kind: trying, owner: 2})}, []*task{attempt(2), matches}, "matches"},
		{"a tournament that hangs is left to it", []*job{since(2*long, &task{kind: playing})}, []*task{matches}, "matches"},
	} {
		s.jobs = c.jobs
		var started []string
		s.turns.share(c.ready, func(t *task) {
			s.jobs = append(s.jobs, since(0, t))
			started = append(started, t.key)
		})
		equal(t, c.what, strings.Join(started, ", "), c.want)
	}

	busy := since(2*long, matches)
	busy.matches = -1 // so it has played some
	s.jobs = []*job{busy}
	s.turns.share(nil, nil)
	equal(t, "a tournament alone goes on", busy.cancelled, false)
	s.jobs = append(s.jobs, since(0, entry(2)))
	s.turns.share(nil, nil)
	equal(t, "it is paused for an entry", busy.cancelled, true)
}
