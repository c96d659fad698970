package main

import (
	"context"
	"fmt"
	"log"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

// student is an ordinary Python bot. Each number gives other answers.
func student(number int) string {
	return fmt.Sprintf(`import json, sys
for line in sys.stdin:
    dice = json.loads(line)["dice"]
    print(json.dumps([face for face in dice if dice.count(face) > 1 or %d >> (face - 1) & 1]), flush=True)
`, number)
}

// upload times uploads to a contest that is being served, as its page would see them.
func (b *bench) upload() {
	const class = 30
	ctx, stop := context.WithCancel(context.Background())
	add := []string{"contest", "add", "class", "--db", "class.db"}
	for i := range class {
		add = append(add, b.write(fmt.Sprintf("student%d.py", i), student(i)))
	}
	b.command(0, "contest", "new", "class", "--tabulate", "--db", "class.db")
	b.command(0, add...)
	whole := b.command(0, "contest", "run", "class", "--db", "class.db").seconds
	b.command(0, "contest", "report", "class", "class-report", "--db", "class.db") // so that no coaching is left over

	db, err := results.Open(ctx, filepath.Join(b.dir, "class.db"))
	check(err)
	defer db.Close()
	c, err := contest.Open(ctx, db, "class")
	check(err)
	invitations, err := c.Invite(ctx, []string{"student0"})
	check(err)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() { check(c.Serve(ctx, contest.Options{})) })

	token := path.Base(invitations[0].Path)
	number := class
	var began time.Time
	await := func(holds func(contest.Feedback) bool) func() float64 {
		return func() float64 {
			for ; ; time.Sleep(50 * time.Millisecond) {
				f, err := c.Feedback(ctx, token)
				check(err)
				if f.Versions[0].Status == contest.Disqualified {
					log.Fatal(f.Versions[0].Reason)
				} else if f.Versions[0].Status == contest.Rated && holds(f) {
					return time.Since(began).Seconds()
				}
			}
		}
	}
	times := medians(b.runs, func() float64 {
		number++
		began = time.Now()
		upload, err := c.BeginUpload(ctx, token)
		check(err)
		defer upload.End()
		_, err = upload.Enter(ctx, "bot.py", strings.NewReader(student(number)))
		check(err)
		return time.Since(began).Seconds()
	},
		await(func(contest.Feedback) bool { return true }),
		await(func(f contest.Feedback) bool { return f.Standing.Matches == class*10_000 }),
		await(func(f contest.Feedback) bool { return !f.Busy }))
	figure("contest run, for the whole class", "%.1f s", whole)
	for i, label := range []string{"its acknowledgement", "a rank", "all its tables", "its coaching"} {
		figure("from an upload to "+label, "%.2f s", times[i])
	}
	figure("the whole class ÷ the tables of one upload", "%.1f", whole/times[2])
}
