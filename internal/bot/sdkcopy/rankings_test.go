package sdkcopy

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
)

var update = flag.Bool("update", false, "rewrite the Python package's rankings")

// rankingsFile is read by _rankings.py beside it.
const rankingsFile = "dicearena/rankings.jsonl.gz"

func TestThePythonPackageHasTheRefereesRankings(t *testing.T) {
	want := rankingLines()
	if *update {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := w.Write(want)
		must(errors.Join(err, w.Close()))
		must(os.WriteFile(filepath.Join("../../..", pythonDir, rankingsFile), packed.Bytes(), 0o666))
		return
	}
	r, err := gzip.NewReader(bytes.NewReader(Python().Files[rankingsFile]))
	must(err)
	got, err := io.ReadAll(r)
	must(err)
	if !bytes.Equal(got, want) {
		t.Errorf("%s is out of date; run: go test ./internal/bot/sdkcopy -update", rankingsFile)
	}
}

var optionWords = []string{"pointy", "aces-wild", "dead-busts", "fewer-rolls", "roll-limit", "short-straights", "straight-high", "wraparound"}

// everyChoiceOfOptions gives the rules that differ in more than their numbers.
func everyChoiceOfOptions() []hand.Rules {
	choices := []hand.Rules{{}}
	for _, word := range optionWords {
		for _, without := range slices.Clone(choices) {
			if with, err := hand.ParseRules(without.String() + "," + word); err == nil {
				choices = append(choices, with)
			}
		}
	}
	return choices
}

func rankingLines() []byte {
	choices := everyChoiceOfOptions()
	var names []string
	for _, rules := range choices {
		names = append(names, rules.String())
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	must(encoder.Encode(map[string]any{"rules": names, "faces": hand.Faces[:hand.Count]}))
	for _, rules := range choices {
		must(encoder.Encode(rankingLine(rules.Ranking())))
	}
	return lines.Bytes()
}

func rankingLine(ranking *hand.Ranking) map[string]any {
	var categories []string
	var points []int
	for h := range hand.Count {
		categories = append(categories, ranking.Category[h].String())
		points = append(points, int(ranking.Points[h]))
	}
	var strength [][]uint16
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		strength = append(strength, ranking.Strength[rolls][:hand.Count])
	}
	return map[string]any{"category": categories, "points": points, "strength": strength}
}
