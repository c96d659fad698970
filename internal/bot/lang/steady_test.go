package lang

import (
	"testing"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func TestOnlySourceThatCannotDrawLotsIsSteady(t *testing.T) {
	plain := map[Kind]struct{ file, text string }{
		kindGo:     {"a.go", "package main\nimport (\"flag\"; \"github.com/dicearena/dicearena/sdk\")\n// go on, with a map\nvar s = \"select\"\n"},
		kindPython: {"a.py", "import json, sys\nfrom collections import Counter\nimport dicearena\nvalid = opening = 1\n"},
	}
	for _, c := range []struct {
		kind       Kind
		file, text string
		steady     bool
	}{
		{kindGo, "README.md", "A map of the code", true},
		{kindGo, "b.go", "package main\nimport \"slices\"\n", true},
		{kindGo, "b.go", "package main\nimport \"math/rand/v2\"\n", false},
		{kindGo, "b.go", "package main\nimport \"time\"\n", false},
		{kindGo, "b.go", "package main\nimport \"club/lib\"\n", false},
		{kindGo, "b.go", "package main\nvar best = map[int]int{}\n", false},
		{kindGo, "b.go", "package main\nfunc init() { go train() }\n", false},
		{kindGo, "b.go", "package main\nfunc init() { select {} }\n", false},
		{kindGo, "b_amd64.s", "RDRANDQ AX\n", false},
		{kindPython, "README.md", "For my class", true},
		{kindPython, "b.py", "import math, random\n", false},
		{kindPython, "b.py", "import math, \\\n  random\n", false},
		{kindPython, "b.py", "def f():\n    from numpy.random import rand\n", false},
		{kindPython, "b.py", "x = __import__('random').random()\n", false},
		{kindPython, "b.py", "x = open('/dev/urandom', 'rb').read(1)\n", false},
		{kindPython, "b.py", "train(dicearena.DicePokerEnv())\n", false},
		{kindPython, "b.py", "class Hold: pass\nfirst, *_ = {Hold(), Hold()}\n", false},
	} {
		files := []snapshot.File{{Name: plain[c.kind].file}, {Name: c.file}}
		setContent(&files[0], []byte(plain[c.kind].text))
		setContent(&files[1], []byte(c.text))
		if IsSteady(Layout{Kind: c.kind}, &snapshot.Snapshot{Files: files}) != c.steady {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
