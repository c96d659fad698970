package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/results"
)

// A cost is what a whole command took, from its launch to its exit.
type cost struct {
	seconds float64
	// megabytes is the peak of the resident memory of the program and all its
	// children. A page that several share counts once.
	megabytes float64
	output    []byte
}

// command runs the program, which must end with the given status.
func (b *bench) command(status int, args ...string) cost {
	// The shell sets the usual limit of open files, and then becomes the program.
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -n 1024; exec "$@"`, "sh", b.program}, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir = b.dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	began := time.Now()
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var c cost
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		select {
		case err := <-done:
			if cmd.ProcessState.ExitCode() != status {
				log.Fatalf("dicearena %.200s: %v\n%s", strings.Join(args, " "), err, &stderr)
			}
			c.seconds = time.Since(began).Seconds()
			c.output = stdout.Bytes()
			return c
		case <-time.After(pause):
			c.megabytes = max(c.megabytes, resident(strconv.Itoa(cmd.Process.Pid)))
		}
	}
}

var proportionalSize = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)

// resident sums the memory of a process and its descendants. One that has just ended counts as nothing.
func resident(pid string) (megabytes float64) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if found := proportionalSize.FindSubmatch(rollup); found != nil {
		kibibytes, _ := strconv.Atoi(string(found[1]))
		megabytes = float64(kibibytes) * 1024 / 1e6
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			megabytes += resident(child)
		}
	}
	return megabytes
}

// A played is a whole run command, and its tournament.
type played struct {
	cost
	results.Tournament
	db string
}

func (p played) matchRate() float64    { return float64(p.Matches) / p.seconds }
func (p played) decisionRate() float64 { return float64(p.Decisions) / p.seconds }

// run plays a tournament into a new embedded database, unless the arguments name another.
func (b *bench) run(matches int, args ...string) played {
	b.databases++
	p := played{db: fmt.Sprintf("run%d.db", b.databases)}
	if !slices.Contains(args, "--db") {
		args = append([]string{"--db", p.db}, args...)
	}
	p.cost = b.command(0, append([]string{"run", "--format", "json", "--matches", strconv.Itoa(matches)}, args...)...)
	check(json.Unmarshal(p.output, &p.Tournament))
	if len(p.Faults)+len(p.Disqualified) > 0 {
		log.Fatalf("a bot failed: %v %v", p.Faults, p.Disqualified)
	}
	return p
}

func (b *bench) write(name, text string) string {
	check(os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o644))
	return name
}

// userBot gives a user's Go bot, already built, which plays as bots.LargestGroup.
func (b *bench) userBot() string {
	name := b.write("greedy.go", `package main

import (
	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
)

func main() { sdk.Serve(bots.LargestGroup) }
`)
	b.run(2, name, "reference")
	return name
}
