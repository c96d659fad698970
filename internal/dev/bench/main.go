// Bench measures the program against its baselines. Run it with scripts/bench.
//
// Every target is a ratio of figures from one run, each the median of several
// that take turns, so that a noisy machine affects both sides alike.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

type section struct {
	name, about string
	measure     func(*bench)
}

var sections = []section{
	{"speed", "run, against the lean loop and against one call per decision", (*bench).speed},
	{"tabulate", "Go bots with --tabulate, against the lean loop", (*bench).tabulatedGo},
	{"class", "30 Python bots with --tabulate, against live", (*bench).tabulatedClass},
	{"exact", "200 Go bots with --exact, against --tabulate and against 1,000", (*bench).exactGo},
	{"survey", "30 Python bots with --exact, against their functions alone and against coach", (*bench).exactClass},
	{"mixed", "30 Python bots of which 10 draw lots, with --exact, against live", (*bench).mixedClass},
	{"mark", "30 Python bots from a download to the gradebook, against --exact", (*bench).markClass},
	{"first", "the first commands that a user runs", (*bench).first},
	{"luck", "the matches that luck adjustment saves", (*bench).luck},
	{"tune", "tune in its default minute, against a fine grid", (*bench).tune},
	{"python", "a Python bot in the arena, against the same bot alone", (*bench).python},
	{"package", "bots of the Python package, against the same bot on lines", (*bench).pythonPackage},
	{"gym", "the vector environment, against Gymnasium's Blackjack", (*bench).gym},
	{"learn", "the Python example, after two minutes of training", (*bench).learn},
	{"rules", "each rule set, against standard", (*bench).rules},
	{"contest", "200 bots, against two", (*bench).contest},
	{"entries", "taking in a class of 300, against one of 30", (*bench).classes},
	{"upload", "from an upload to a mark and a rank in a class of 30, against coach", (*bench).upload},
	{"trial", "a trial from an entrant's page, against coach; and 30 at once", (*bench).trial},
	{"crowd", "the pages of a contest of 300, while entries come in", (*bench).crowd},
	{"ontime", "--max-time, and what a looping bot costs the others", (*bench).onTime},
	{"scale", "ten times the matches or the tables, and the limits", (*bench).scale},
	{"remote", "eight workers against one, and a worker against a local run", (*bench).remote},
	{"chunk", "what a chunk costs PostgreSQL", (*bench).chunk},
}

// A bench is one run of the benchmarks. Its methods end the program on any failure.
type bench struct {
	program string // dicearena
	dir     string // the working directory, which is thrown away
	numpy   string // the folder of a python3 that has numpy and Gymnasium
	runs    int
	workers int

	databases int
}

func main() {
	servePerCall()
	log.SetFlags(0)
	b := &bench{workers: runtime.GOMAXPROCS(0)}
	flag.StringVar(&b.program, "program", "", "the dicearena program")
	flag.StringVar(&b.dir, "dir", "", "a folder to work in")
	flag.StringVar(&b.numpy, "python", "", "the folder of a python3 that has numpy and Gymnasium")
	flag.IntVar(&b.runs, "runs", 5, "how many runs each median is taken of")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: scripts/bench [-runs N] [SECTION...]")
		for _, s := range sections {
			fmt.Fprintf(os.Stderr, "  %-8s %s\n", s.name, s.about)
		}
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			flag.Usage()
			log.Fatalf("unknown section %q", name)
		}
	}
	check(os.Setenv("DICEARENA_CACHE", filepath.Join(b.dir, "cache")))
	fmt.Printf("%d cores, %s, medians of %d\n", b.workers, runtime.Version(), b.runs)
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			fmt.Printf("\n%s: %s\n", s.name, s.about)
			s.measure(b)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// medians runs the measurements in turn, several times, and gives each one's median.
func medians(runs int, measurements ...func() float64) []float64 {
	samples := make([][]float64, len(measurements))
	for range runs {
		for i, measure := range measurements {
			samples[i] = append(samples[i], measure())
		}
	}
	middles := make([]float64, len(samples))
	for i, sample := range samples {
		slices.Sort(sample)
		middles[i] = sample[len(sample)/2]
	}
	return middles
}

func figure(label, format string, args ...any) {
	fmt.Printf("  %-52s %s\n", label, fmt.Sprintf(format, args...))
}

func atLeast(label string, value, target float64) {
	goal(label, value, value >= target, "at least", target)
}

func atMost(label string, value, target float64) {
	goal(label, value, value <= target, "at most", target)
}

func under(label string, value, target float64) { goal(label, value, value < target, "under", target) }

func goal(label string, value float64, met bool, relation string, target float64) {
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	figure(label, "%-10.4g %s (%s %g)", value, verdict, relation, target)
}
