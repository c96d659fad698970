package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
)

// These three are one policy.
const (
	pairsOnLines = `import json
import sys

for line in sys.stdin:
    dice = json.loads(line)["dice"]
    print([face for face in dice if dice.count(face) > 1], flush=True)
`
	pairsServed = `import dicearena

def pairs(view):
    return [face for face in view.dice if view.dice.count(face) > 1]

dicearena.serve(pairs)
`
	pairsInBatches = `import dicearena

def all_pairs(views):
    dice = views.dice
    return (dice[:, :, None] == dice[:, None, :]).sum(2) > 1

dicearena.serve_batch(all_pairs)
`
)

// pythonPackage times whole run commands against reference, each of a few seconds.
func (b *bench) pythonPackage() {
	defer b.useNumpy()()
	lines := b.write("lines.py", pairsOnLines)
	served := b.write("served.py", pairsServed)
	batched := b.write("batched.py", pairsInBatches)
	tables := func(bot string) any { return b.run(1000, "pairs="+bot, "reference", "--seed", "bench").Tables }
	if want := tables(lines); !reflect.DeepEqual(tables(served), want) || !reflect.DeepEqual(tables(batched), want) {
		log.Fatal("the three bots do not play alike")
	}
	rate := func(bot string, matches int) func() float64 {
		return func() float64 { return b.run(matches, bot, "reference").matchRate() }
	}
	rates := medians(b.runs, rate(lines, 50_000), rate(served, 100_000), rate(batched, 1_500_000))
	for i, label := range []string{"on lines", "serve", "serve_batch"} {
		figure(label, "%.0f matches/s", rates[i])
	}
	atLeast("serve ÷ lines", rates[1]/rates[0], 2)
	atLeast("serve_batch ÷ lines", rates[2]/rates[0], 30)
}

func (b *bench) gym() {
	defer b.useNumpy()()
	rate := func(environment string) func() float64 {
		return func() (steps float64) {
			check(json.Unmarshal(b.script("internal/dev/bench/steps.py", environment), &steps))
			return steps
		}
	}
	rates := medians(b.runs, rate("blackjacks"), rate("single"), rate("vector"))
	for i, label := range []string{"16 Blackjacks in Gymnasium's sync vector", "the single environment", "the vector environment, 4,096 matches"} {
		figure(label, "%.0f steps/s", rates[i])
	}
	atLeast("vector ÷ 16 Blackjacks", rates[2]/rates[0], 100)
}

func (b *bench) learn() {
	defer b.useNumpy()()
	os.Stdout.Write(b.script("python/examples/learn.py", "learned"))
	var coached struct {
		VsReference struct{ Elo float64 } `json:"vs_reference"`
	}
	check(json.Unmarshal(b.command(0, "coach", "learned", "--format", "json").output, &coached))
	atLeast("exact Elo on reference", coached.VsReference.Elo, 95)
}

// useNumpy gives bots and scripts the Python that has numpy, until its result is called.
func (b *bench) useNumpy() (restore func()) {
	path := os.Getenv("PATH")
	check(os.Setenv("PATH", b.numpy+string(os.PathListSeparator)+path))
	return func() { check(os.Setenv("PATH", path)) }
}

// script runs a Python file of the repository, which is the current folder, and gives its output.
func (b *bench) script(path string, args ...string) []byte {
	root, err := os.Getwd()
	check(err)
	cmd := exec.Command("python3", append([]string{filepath.Join(root, path)}, args...)...)
	cmd.Dir = b.dir
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), "DICEARENA_BIN="+b.program, "PYTHONPATH="+filepath.Join(root, "python"))
	output, err := cmd.Output()
	check(err)
	return output
}
