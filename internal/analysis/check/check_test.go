package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

// python is a bot that runs these lines for each view v, then stands.
func python(lines ...string) string {
	return "import json, os, random, sys\nfor n, line in enumerate(sys.stdin):\n    v = json.loads(line)\n    keep = v['dice']\n    " +
		strings.Join(lines, "\n    ") + "\n    print(keep, flush=True)\n"
}

func goBot(body string) string {
	return "package main\n\nimport \"github.com/dicearena/dicearena/sdk\"\n\nfunc main() {\n\tsdk.Serve(func(v sdk.View) sdk.Hold {\n" +
		body + "\nreturn sdk.Stand()\n})\n}\n"
}

func checkOne(t *testing.T, name, source, rulesText string, allowed time.Duration) Result {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	rules, err := hand.ParseRules(rulesText)
	if err != nil {
		t.Fatal(err)
	}
	h, err := host.New(process.Limits{PerBot: limit.PerBot{MoveTime: allowed, StartTime: allowed}}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	report, err := Run(t.Context(), h, intake.Finder{}, []string{path}, nil, rules)
	if err != nil || report.OK != report.Bots[0].OK {
		t.Fatalf("%v: %+v", err, report)
	}
	return report.Bots[0]
}

func TestBeginnersSlips(t *testing.T) {
	for _, c := range []struct{ name, source, reason, detail, fix string }{
		{"print.py", python("print('thinking', flush=True)"), "illegal", "thinking", "file=sys.stderr"},
		{"echo.py", python("print(keep, flush=True)"), "illegal", "more lines", "exactly one line"},
		{"face.py", python("keep = [6]"), "illegal", "no 6 left", `faces that are in "dice"`},
		{"rare.py", python("if keep == [1, 1, 1, 1, 1] and v['seat'] == 1 and v['rolls_left'] == 1: 1 / 0"),
			"crash", "ZeroDivisionError", "keep running"},
		{"first.py", python("if keep == [2, 3, 4, 5, 5]: 1 / 0"), "crash", "holding 2 3 4 5 5", "keep running"},
		{"none.py", python("keep = None"), "illegal", "None", "return []"},
		{"leak.py", python("if n == 700: os._exit(3)"), "crash", "exit status 3", "builds up"},
		{"import.py", "import helpers", "start", `File "import.py", line 1`, "name the bot's folder"},
		{"library.py", "def decide(view): return []", "start", "exit status 0", "right file"},
		{"notes.txt", "my strategy", "start", "not a bot", "dicearena new"},
		{"idle.go", "package main\nfunc main() {}", "start", "exit status 0", "Make main call sdk.Serve"},
		{"typo.go", "package main\nfunc main() { oops }", "build", "typo.go:2:15: undefined: oops", "compiler"},
		// This pairing comes early, since on a busy machine the time for pairings may run out.
		{"pairing.go", goBot("if v.Dice == (sdk.Dice{3, 3, 4, 6, 6}) && v.Rivals[0].Dice == (sdk.Dice{3, 5, 6, 6, 6}) { return v.Dice.Keep(5) }"),
			"panic", "against 3 5 6 6 6", "this position"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := checkOne(t, c.name, c.source, "standard", time.Minute)
			if r.OK || len(r.Faults) != 1 {
				t.Fatalf("want one fault: %+v", r)
			}
			if f := r.Faults[0]; f.Reason != c.reason || !strings.Contains(f.Detail, c.detail) || !strings.Contains(f.Fix, c.fix) {
				t.Errorf("got %+v, want %s, %q and %q", f, c.reason, c.detail, c.fix)
			}
		})
	}
}

func TestNoFlush(t *testing.T) {
	t.Parallel()
	r := checkOne(t, "mute.py", "import sys\nfor line in sys.stdin:\n    print([])\n", "standard", 300*time.Millisecond)
	if r.OK || !strings.Contains(r.Faults[0].Fix, "flush=True") {
		t.Errorf("got %+v", r)
	}
}

func TestSoundBotsPass(t *testing.T) {
	for line, repeatable := range map[string]bool{"keep = keep[:v['seed'] % 6]": true, "keep = keep[:random.randrange(6)]": false} {
		r := checkOne(t, "sound.py", python(line), "pointy,players=1", time.Minute)
		if !r.OK || r.Repeatable == nil || *r.Repeatable != repeatable || (len(r.Warnings) == 0) != repeatable {
			t.Errorf("%s: got %+v", line, r)
		}
	}
}

func TestPositionsCouldHappen(t *testing.T) {
	for text, want := range map[string]int{"standard": 4, "roll-limit,players=3,wins=1": 8, "pointy,players=1": 2, "pointy,players=8,rounds=50": 16} {
		rules, err := hand.ParseRules(text)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[[4]uint8]bool{}
		for v := range position.EveryHand(rules) {
			seen[[4]uint8{v.Seat, v.Own().Hand, v.Own().Rolls, v.RollsLeft}] = true
			allowed := uint8(hand.MaxRolls)
			if rules.Has(hand.RollLimit) && v.Seat > 0 {
				allowed = v.Seats[0].Rolls
			}
			ok := v.Own().Rolls+v.RollsLeft == allowed && v.Round >= 1 && v.Seed < 1<<53
			for seat, s := range v.Seats {
				ok = ok && s.Rolls <= allowed && (seat <= int(v.Seat) || s.Rolls == 0)
				if rules.HasPoints() {
					ok = ok && int(v.Round) <= rules.Rounds() && s.Score <= 10*(v.Round-1)
				} else {
					ok = ok && int(s.Score) < rules.Wins() && s.Score < v.Round
				}
			}
			if !ok {
				t.Fatalf("%s: no match has the view %+v", text, v)
			}
		}
		if len(seen) != want*hand.Count {
			t.Errorf("%s: %d distinct positions, want %d", text, len(seen), want*hand.Count)
		}
	}
}
