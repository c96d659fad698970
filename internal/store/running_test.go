package store_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// With this variable the test binary attends tournament 1 until its input ends.
const attendVariable = "DICEARENA_TEST_ATTEND"

func TestMain(m *testing.M) {
	target := os.Getenv(attendVariable)
	if target == "" {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	leave := must(store.Of(must(results.Open(ctx, target))).Tournaments.MarkRunning(ctx, 1))
	fmt.Println("attending")
	_, _ = io.Copy(io.Discard, os.Stdin)
	leave()
}

// awaitStatus allows a server the moment that it takes to notice a change.
func awaitStatus(t *testing.T, db *results.DB, want results.Status) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); must(db.Summary(t.Context(), 1)).Status != want; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the tournament is never %s", want)
		}
	}
}

func TestRunningMeansThatAProcessLives(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		plan := planOf("standard", "7", 1, "a", "b")
		check(store.Of(db).Tournaments.Create(ctx, plan))
		check(store.Of(db).Tournaments.Create(ctx, planOf("standard", "8", 1, "a", "b")))
		status := func(id int64) results.Status { return must(db.Summary(ctx, id)).Status }
		leave := must(store.Of(db).Tournaments.MarkRunning(ctx, 1))
		equal(t, "running", []results.Status{status(1), status(2)}, []results.Status{results.Running, results.Interrupted})
		leave()
		equal(t, "left", status(1), results.Interrupted)

		player := exec.CommandContext(ctx, must(os.Executable()))
		player.Env = append(os.Environ(), attendVariable+"="+target)
		player.Stderr = os.Stderr
		defer must(player.StdinPipe()).Close()
		output := must(player.StdoutPipe())
		check(player.Start())
		must(bufio.NewReader(output).ReadString('\n'))
		must(store.Of(db).Tournaments.MarkRunning(ctx, 1))()
		equal(t, "one of two has left", status(1), results.Running)
		check(player.Process.Kill())
		_ = player.Wait()
		if strings.HasPrefix(target, "postgres") {
			awaitStatus(t, db, results.Interrupted)
			return
		}
		equal(t, "killed", status(1), results.Interrupted)
		completed(t, db, plan)
		check(db.Close())
		equal(t, "files", filesBeside(target), []string{"dicearena.db"})
	})
}

func TestSchemasDoNotShareAttendance(t *testing.T) {
	t.Parallel()
	one := opened(t, pgtest.Schema(t))
	other := opened(t, pgtest.Schema(t))
	check(store.Of(other).Tournaments.Create(t.Context(), planOf("standard", "7", 1, "a", "b")))
	defer must(store.Of(one).Tournaments.MarkRunning(t.Context(), 1))()
	equal(t, "the other's status", must(other.Summary(t.Context(), 1)).Status, results.Interrupted)
}

func TestARestartIsRiddenOut(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	ctx := t.Context()
	db := opened(t, server.URL)
	plan := planOf("standard", "7", 640, "a", "faulty", "reference")
	check(store.Of(db).Tournaments.Create(ctx, plan))
	defer must(store.Of(db).Tournaments.MarkRunning(ctx, plan.ID))()

	chunks := playAll(plan)
	for i, stop := range []func(){server.Stop, server.Crash} {
		begun := make(chan struct{})
		saved := make(chan error, 1)
		go func() {
			close(begun)
			var err error
			for some := range slices.Chunk(chunks[15*i:15*(i+1)], 1) {
				err = errors.Join(err, store.Of(db).Chunks.Save(ctx, plan, some, 0))
				time.Sleep(5 * time.Millisecond)
			}
			saved <- err
		}()
		<-begun
		stop()
		server.Start()
		check(<-saved)
		awaitStatus(t, db, results.Running)
	}
	check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
	equal(t, "the result", outcome(must(db.Tournament(ctx, int64(plan.ID)))), undisturbed(t, *plan))

	server.Stop()
	_, err := results.Open(ctx, server.URL)
	wantError(t, err, "is PostgreSQL running there?")
	brief, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
	defer cancel()
	if err := store.Of(db).Chunks.Save(brief, plan, nil, 0); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("interrupted while waiting: %v", err)
	}
	store.Of(db).SetRetryTime(20 * time.Millisecond)
	wantError(t, store.Of(db).Chunks.Save(ctx, plan, nil, 0), "has been unavailable")
}

func TestASuspendedWriterIsCutOff(t *testing.T) {
	t.Parallel()
	target := pgtest.Schema(t)
	ctx := t.Context()
	paused := store.Of(opened(t, target))
	other := opened(t, target)
	plan := planOf("standard", "7", 1, "a", "b")
	check(paused.Tournaments.Create(ctx, plan))
	tries := 0
	check(store.Update(paused, ctx, plan.ID, func(tx *store.Tx) error {
		tries++
		if tries == 1 {
			var limit string
			check(tx.One(`SHOW idle_in_transaction_session_timeout`, nil, &limit))
			equal(t, "the limit", limit, store.IdleLimit.String())
			check(store.Exec(tx, `SET LOCAL idle_in_transaction_session_timeout = 20`))
			check(store.Of(other).Chunks.Save(ctx, plan, playAll(plan), 0)) // waits for the lock
		}
		return nil
	}))
	equal(t, "tries", tries, 2)
	equal(t, "matches", must(other.Summary(ctx, int64(plan.ID))).Matches, 2)
}
