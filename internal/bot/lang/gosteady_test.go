package lang

import (
	"testing"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func TestOnlyGoThatCannotDrawLotsIsSteady(t *testing.T) {
	const plain = "package main\nimport (\"flag\"; \"github.com/dicearena/dicearena/sdk\")\n// go on, with a map\nvar s = \"select\"\n"
	for _, c := range []struct {
		file, text string
		steady     bool
	}{
		{"README.md", "A map of the code", true},
		{"b.go", "package main\nimport \"slices\"\n", true},
		{"b.go", "package main\nimport \"math/rand/v2\"\n", false},
		{"b.go", "package main\nimport \"time\"\n", false},
		{"b.go", "package main\nimport \"club/lib\"\n", false},
		{"b.go", "package main\nvar best = map[int]int{}\n", false},
		{"b.go", "package main\nfunc init() { go train() }\n", false},
		{"b.go", "package main\nfunc init() { select {} }\n", false},
		{"b_amd64.s", "RDRANDQ AX\n", false},
	} {
		files := []snapshot.File{{Name: "a.go"}, {Name: c.file}}
		setContent(&files[0], []byte(plain))
		setContent(&files[1], []byte(c.text))
		if goIsSteady(files) != c.steady {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
