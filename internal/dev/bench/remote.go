package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/remote"
	"github.com/dicearena/dicearena/results"
)

const sleepingBot = `import sys
import time

for line in sys.stdin:
    time.sleep(0.005)
    print("[]", flush=True)
`

func postgres() string {
	url := os.Getenv("DICEARENA_TEST_DB")
	if url == "" {
		log.Fatal("DICEARENA_TEST_DB names no PostgreSQL; scripts/bench starts one")
	}
	return url
}

// startWorkers returns once they are all ready.
func (b *bench) startWorkers(count, slots int) (stop func()) {
	var workers []*exec.Cmd
	for range count {
		cmd := exec.Command(b.program, "worker", "--db", postgres(), "--workers", strconv.Itoa(slots))
		logFile, err := os.CreateTemp(b.dir, "worker")
		check(err)
		cmd.Stderr = logFile
		check(cmd.Start())
		check(logFile.Close())
		workers = append(workers, cmd)
		for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
			if text, _ := os.ReadFile(logFile.Name()); strings.Contains(string(text), "is ready") {
				break
			} else if time.Since(began) > time.Minute {
				log.Fatalf("a worker did not start: %s", text)
			}
		}
	}
	return func() {
		for _, cmd := range workers {
			check(cmd.Process.Signal(syscall.SIGTERM))
			check(cmd.Wait())
		}
	}
}

// remote times whole run commands. Eight workers get eight times the matches of one.
func (b *bench) remote() {
	rate := func(workers, slots, matches int, bots ...string) func() float64 {
		return func() float64 {
			defer b.startWorkers(workers, slots)()
			return b.run(matches, append([]string{"--remote", "--db", postgres()}, bots...)...).matchRate()
		}
	}
	sleepers := entries(b.write("sleeper.py", sleepingBot), 2)
	rates := medians(min(b.runs, 3), rate(1, 1, 100, sleepers...), rate(8, 1, 800, sleepers...))
	figure("a bot that sleeps 5 ms, on one worker", "%.1f matches/s", rates[0])
	figure("on eight", "%.1f matches/s", rates[1])
	atLeast("eight ÷ one", rates[1]/rates[0], 7)

	const matches = 4_000_000
	bot := b.userBot()
	rates = medians(b.runs,
		func() float64 { return b.run(matches, bot, "reference").matchRate() },
		rate(1, b.workers, matches, bot, "reference"),
	)
	figure("fast bots, local", "%.0f matches/s", rates[0])
	figure("remote, with the database on the same cores", "%.0f matches/s", rates[1])
	atLeast("remote ÷ local", rates[1]/rates[0], 0.7)
}

// chunk plays chunks of one set, each a job of its own, so that nearly all the
// work is the database's.
func (b *bench) chunk() {
	const chunks = 3000
	ctx := context.Background()
	db, err := results.Open(ctx, postgres())
	check(err)
	defer db.Close()
	conn, err := pgx.Connect(ctx, postgres())
	check(err)
	defer conn.Close(ctx)
	number := func(query string) (n float64) {
		check(conn.QueryRow(ctx, query).Scan(&n))
		return n
	}
	server := statOf(strconv.Itoa(int(number(`SELECT pg_backend_pid()::float8`))))[1]
	meters := func() [3]float64 {
		return [3]float64{
			processorSeconds(server),
			number(`SELECT (pg_current_wal_insert_lsn() - '0/0')::float8`),
			number(`SELECT pg_total_relation_size('chunks')::float8`),
		}
	}
	st := store.Of(db)

	plan := oneTable(st, chunks, true)
	stop := b.startWorkers(1, 8)
	before := meters()
	// The dispatcher would make far fewer jobs of them.
	_, err = conn.Exec(ctx, `INSERT INTO river_job (state, max_attempts, kind, queue, args)
		SELECT 'available', 25, 'dicearena_chunks', $1, format('{"chunks": [[0, %s, 1]]}', n - 1)::jsonb FROM generate_series(1, $2::int) n`,
		remote.QueueName(plan.ID), chunks)
	check(err)
	seconds := b.command(0, "resume", fmt.Sprint(plan.ID), "--db", postgres()).seconds
	after := meters()
	stop()
	figure("jobs of one chunk, on eight slots", "%.0f a second", chunks/seconds)
	figure("the server's processor time for each", "%.2f ms", 1000*(after[0]-before[0])/chunks)
	figure("write-ahead log", "%.0f bytes", (after[1]-before[1])/chunks)
	figure("kept, without replays", "%.0f bytes", (after[2]-before[2])/chunks)

	// Saves to one tournament take turns, so the time of one is a limit of its own.
	plan = oneTable(st, chunks, false)
	tally := record.Tally{SeatWins: []int64{1, 0}, Products: []int64{1, 1}}
	var set int64
	figure("one save, from its start to its commit", "%.2f ms", 1000*medians(chunks, func() float64 {
		chunk := record.Chunk{Key: record.Key{First: set, Sets: 1}, Bots: []int{0, 1}, Tallies: []record.Tally{tally, tally}}
		set++
		began := time.Now()
		check(st.Chunks.Save(ctx, plan, []record.Chunk{chunk}, 0))
		return time.Since(began).Seconds()
	})[0])
	check(db.Delete(ctx, int64(plan.ID)))
}

// oneTable stores a plan of two built-ins.
func oneTable(st *store.Store, sets int64, remote bool) *record.Plan {
	plan := &record.Plan{
		Rules: "standard", Players: 2, Seating: []uint16{0, 1}, Seed: "bench", Sets: sets, Remote: remote,
		PerBot: limit.Defaults(),
	}
	for _, name := range []string{"reference", "stand"} {
		e, err := intake.Resolve(name)
		check(err)
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: name, Version: e.Version, Origin: e.Origin(), ChunkSets: 1})
	}
	check(st.Tournaments.Create(context.Background(), plan))
	return plan
}

// statOf gives the fields of /proc/PID/stat that follow the name, or none if the process has ended.
func statOf(pid string) []string {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return strings.Fields(string(stat)[strings.LastIndex(string(stat), ")")+1:])
}

// processorSeconds sums the time of a process and of its children, living or ended.
func processorSeconds(pid string) float64 {
	const ticksPerSecond = 100
	children, err := os.ReadFile(filepath.Join("/proc", pid, "task", pid, "children"))
	check(err)
	var ticks float64
	for _, pid := range append(strings.Fields(string(children)), pid) {
		if stat := statOf(pid); len(stat) > 0 {
			for _, field := range stat[11:15] {
				n, err := strconv.ParseFloat(field, 64)
				check(err)
				ticks += n
			}
		}
	}
	return ticks / ticksPerSecond
}
