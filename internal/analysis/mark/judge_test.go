package mark

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

const keepPairs = "return [face for face in view.dice if view.dice.count(face) > 1]"

// python is a bot whose function has these lines, from the file's fourth on.
func python(lines ...string) string {
	return "import random, time, dicearena\n\ndef choose(view):\n    " + strings.Join(lines, "\n    ") + "\n\ndicearena.serve(choose)\n"
}

func rulesOf(t *testing.T, text string) hand.Rules {
	t.Helper()
	rules, err := hand.ParseRules(text)
	bottest.Check(t, err)
	return rules
}

// newHost gives limits that no slow machine reaches.
func newHost(t *testing.T, workers int) *host.Host {
	t.Helper()
	h, err := host.New(process.Limits{Workers: workers, PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}, nil, nil)
	bottest.Check(t, err)
	t.Cleanup(h.Close)
	return h
}

func written(t *testing.T, file, source string) manifest.Manifest {
	t.Helper()
	bottest.Need(t, "python3")
	path := filepath.Join(t.TempDir(), file)
	bottest.Check(t, os.WriteFile(path, []byte(source), 0o644))
	m, err := intake.Resolve(path)
	bottest.Check(t, err)
	return m
}

func judged(t *testing.T, m manifest.Manifest, o Options) Judgement {
	t.Helper()
	j, err := Judge(t.Context(), newHost(t, 1), m, o)
	bottest.Check(t, err)
	return j
}

func builtinJudged(t *testing.T, name string, o Options) Judgement {
	t.Helper()
	m, _ := manifest.OfBuiltin(name)
	return judged(t, m, o)
}

func markOf(t *testing.T, j Judgement) Interval {
	t.Helper()
	mark, ok := j.Mark(Scale{})
	if !ok || !isPrecise(j, Scale{}) {
		t.Fatalf("there is no mark of the default precision: %+v", j)
	}
	return mark
}

func TestReferencePassesAndOptimalHasFullMarks(t *testing.T) {
	t.Parallel()
	for rules, exact := range map[string]bool{
		"standard": true, "pointy,rounds=1": true, "pointy,players=1": true, "players=3,wins=2": true, "pointy,players=3,rounds=2": false,
	} {
		for bot, want := range map[string]float64{"reference": 60, "optimal": 100} {
			j := builtinJudged(t, bot, Options{Rules: rulesOf(t, rules), NoSolver: true})
			mark := markOf(t, j)
			if j.Exact != exact || want < mark.Low || want > mark.High || exact && mark.Low != mark.High {
				t.Errorf("%s under %s has %+v, exact %v", bot, rules, mark, j.Exact)
			}
		}
	}
}

func TestAWeakBotsMarkIsInProportion(t *testing.T) {
	t.Parallel()
	for _, rules := range []string{"standard", "players=3,wins=2", "pointy,players=1"} {
		o := Options{Rules: rulesOf(t, rules)}
		j := builtinJudged(t, "stand", o)
		h := newHost(t, 1)
		bot, err := h.OpenBuiltin(t.Context(), "stand", o.Rules)
		bottest.Check(t, err)
		coached, err := coach.Coach(t.Context(), h, bot, coach.Options{})
		bottest.Check(t, err)
		var want float64
		if coached.Solitaire != nil {
			want = 60 * coached.Solitaire.Mean / coached.Solitaire.Reference
		} else {
			want = 60 * coached.VsReference.WinRate * float64(o.Rules.Players())
		}
		if got := markOf(t, j).Mid; math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: the mark is %v, want %v", rules, got, want)
		}
		if !reflect.DeepEqual(j.Mistakes, coached.Mistakes) {
			t.Errorf("%s: the mistakes are not those of coach", rules)
		}
	}
}

// quick has few positions and short matches.
const quick = "pointy,players=1,rounds=2"

func TestSlipsAreNamed(t *testing.T) {
	for _, c := range []struct {
		name, source, reason, says string
		line                       int
		output                     string
	}{
		{"typo", python("print('thinking')", "return view.dices"), "panic", "AttributeError", 5, "thinking"},
		{"no view", python("return dice"), "panic", "write view.dice", 4, ""},
		{"no import", "dicearena.serve(lambda view: [])\n", "start", "import dicearena", 1, "NameError"},
		{"positions", python("return [i for i, face in enumerate(view.dice) if view.dice.count(face) > 1]"), "illegal", "Positions", 0, ""},
		{"nothing returned", python("print(view.dice)"), "illegal", "gave nothing back", 0, "["},
		{"never served", "def choose(view):\n    return []\n", "start", "dicearena.serve(choose) is missing", 0, ""},
		{"syntax", python("return [5"), "start", "SyntaxError", 4, "return [5"},
		{"import", "import helpers\n", "start", "imports something", 1, "helpers"},
		{"print", "import sys\nfor line in sys.stdin:\n    print('hello')\n    print([], flush=True)\n", "illegal", "file=sys.stderr", 0, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			j := judged(t, written(t, "my bot.py", c.source), Options{Rules: rulesOf(t, quick)})
			if _, rated := j.Mark(Scale{}); rated || j.Status != Disqualified || !strings.Contains(j.Reason, c.says) {
				t.Fatalf("got %+v", j)
			}
			if strings.Contains(j.Reason, "--") {
				t.Errorf("the reason speaks of flags: %s", j.Reason)
			}
			f := j.Faults[0]
			if f.Reason != c.reason || (f.View == "") != (c.reason == "start") || !strings.Contains(f.Output, c.output) {
				t.Errorf("got %+v", f)
			}
			if f.Line != c.line || (f.File == "my bot.py") != (c.line > 0) {
				t.Errorf("the error is at %s:%d, want line %d", f.File, f.Line, c.line)
			}
		})
	}
}

func TestOneForfeitInTenIsTheLimit(t *testing.T) {
	t.Parallel()
	// Each of these is 120 first rolls in 7,776.
	busts := "if view.rolls_left == 2 and view.dice in ([1, 2, 3, 4, 6], [1, 2, 3, 5, 6]): return None"
	m := written(t, "bot.py", python(busts, keepPairs))
	for rules, status := range map[string]Status{"pointy,players=1,rounds=3": Rated, "pointy,players=1,rounds=4": Disqualified} {
		o := Options{Rules: rulesOf(t, rules)}
		j := judged(t, m, o)
		want := 1 - math.Pow(1-240.0/7776, float64(o.Rules.Rounds()))
		if j.Status != status || !j.Exact || math.Abs(j.ForfeitChance-want) > 1e-9 || math.Abs(j.Faults[0].Chance-want) > 1e-9 {
			t.Errorf("%s: want %s with the chance %v, got %+v", rules, status, want, j)
		}
	}
	markOf(t, judged(t, m, Options{Rules: rulesOf(t, "pointy,players=1,rounds=4"), AnyForfeits: true}))
}

func TestARarePrintIsRated(t *testing.T) {
	t.Parallel()
	const source = `import json, sys
for line in sys.stdin:
    view = json.loads(line)
    dice = view["dice"]
    if dice == [1, 1, 1, 1, 1]:
        print("lucky!")
    print([face for face in dice if dice.count(face) > 1], flush=True)
`
	j := judged(t, written(t, "bot.py", source), Options{Rules: rulesOf(t, quick)})
	if j.Status != Rated || !j.Exact || len(j.Faults) != 1 || !strings.Contains(j.Faults[0].Detail, "lucky!") {
		t.Errorf("got %+v", j)
	}
}

func TestALateTableIsToBePreparedAtTheStart(t *testing.T) {
	t.Parallel()
	// It is late once in each process.
	m := written(t, "bot.py", "late = [0.5]\n"+python("if view.round == 2 and late: time.sleep(late.pop())", keepPairs))
	j := judged(t, m, Options{Rules: rulesOf(t, quick), Limits: limit.PerBot{MoveTime: 20 * time.Millisecond}})
	if j.Status != Disqualified || !strings.Contains(j.Reason, "at the start") || strings.Contains(j.Reason, "--") {
		t.Errorf("got %+v", j)
	}
	markOf(t, judged(t, m, Options{Rules: rulesOf(t, quick)}))
}

func TestASlowBotIsMeasuredAndItsIntervalHasTheExactMark(t *testing.T) {
	t.Parallel()
	o := Options{Rules: rulesOf(t, "pointy,players=1,rounds=1"), Scale: Scale{Precision: 20}, Seed: "slow"}
	exact := markOf(t, judged(t, written(t, "bot.py", python(keepPairs)), o))
	j := judged(t, written(t, "bot.py", python("time.sleep(0.002)", keepPairs)), o)
	mark, _ := j.Mark(o.Scale)
	if j.Exact || !isPrecise(j, o.Scale) || exact.Mid < mark.Low || exact.Mid > mark.High {
		t.Errorf("the exact mark is %v, and the slow bot has %+v: %+v", exact.Mid, mark, j)
	}
	if isPrecise(j, Scale{}) {
		t.Errorf("%+v suffices at the default precision", mark)
	}
}

// wakesLate is delayed at each read, as by a busy machine. It has these lines for each view.
func wakesLate(lines ...string) string {
	return `import json, os, sys, time
rest = b""
stalls = [1]
while data := os.read(0, 1 << 20):
    time.sleep(0.04)
    *lines, rest = (rest + data).split(b"\n")
    for line in lines:
        dice = json.loads(line)["dice"]
        ` + strings.Join(lines, "\n        ") + `
        print(dice[3:])
    sys.stdout.flush()
`
}

func TestABotThatOnlyLooksSlowIsMarkedExactly(t *testing.T) {
	for name, source := range map[string]string{
		"it fills a table":      "first = [0.01] * 40\n" + python("if first: time.sleep(first.pop())", keepPairs),
		"it wakes late":         wakesLate(),
		"and now and then dies": wakesLate("if dice == [3, 5, 5, 5, 5]: sys.exit(1)"),
		"and stalls once":       wakesLate("if len(lines) > 100 and stalls: time.sleep(stalls.pop())"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := Options{Rules: rulesOf(t, "pointy,players=1,rounds=1"), Scale: Scale{Precision: 50}}
			if j := judged(t, written(t, "bot.py", source), o); !j.Exact {
				t.Errorf("got %+v", j)
			}
		})
	}
}

func TestALongSlowBeginningDoesNotCountAgainstTheSurvey(t *testing.T) {
	t.Parallel()
	m := written(t, "bot.py", "first = [1] * 12\n"+python("if first: time.sleep(first.pop())", keepPairs))
	if j := judged(t, m, Options{Rules: rulesOf(t, "wins=1")}); !j.Exact {
		t.Errorf("it is estimated, since %s", j.Why)
	}
}

func TestAnEstimateBelongsToTheVersionAlone(t *testing.T) {
	t.Parallel()
	// Its lots depend on all that it has been asked.
	m := written(t, "bot.py", "import random\nrandom.seed(1)\n"+python("if random.random() < 0.05: return []", keepPairs))
	o := Options{Rules: rulesOf(t, "wins=2"), Scale: Scale{Precision: 5}}
	first := judged(t, m, o)
	if first.Exact || !isPrecise(first, o.Scale) || len(first.Mistakes) == 0 {
		t.Fatalf("got %+v", first)
	}
	m.Name = "zoe"
	again, err := Judge(t.Context(), newHost(t, 3), m, o)
	bottest.Check(t, err)
	if !reflect.DeepEqual(first, again) {
		t.Errorf("under another name, with more workers and a cache, %+v became %+v", first.Strength, again.Strength)
	}
	o.Seed = "fresh"
	if fresh := judged(t, m, o); fresh.Strength.Lead == first.Strength.Lead {
		t.Error("another seed gives the same estimate")
	}
}

func TestAPrecisionOutOfReachGivesNoMark(t *testing.T) {
	t.Parallel()
	o := Options{Rules: rulesOf(t, "pointy,players=3,rounds=2"), Scale: Scale{Precision: 1e-4}}
	j := builtinJudged(t, "guide", o)
	if _, rated := j.Mark(o.Scale); rated || j.Status != Waiting || isPrecise(j, o.Scale) {
		t.Errorf("got %+v", j)
	}
}

func TestABotThatThisMachineCannotRunWaits(t *testing.T) {
	t.Parallel()
	j := judged(t, written(t, "bot.py", python(keepPairs)), Options{Limits: limit.PerBot{Memory: 1 << 20}})
	if j.Status != Waiting || isPrecise(j, Scale{}) {
		t.Errorf("got %+v", j)
	}
}

func TestTheSolverIsRefusedWithoutABuild(t *testing.T) {
	t.Parallel()
	m := written(t, "bot.go", "package main\n\nimport \"github.com/dicearena/dicearena/bots\"\n\nfunc main() { _ = bots.Optimal }\n")
	if j := judged(t, m, Options{NoSolver: true}); j.Status != Disqualified || j.Faults[0].Reason != UsesSolver {
		t.Errorf("got %+v", j)
	}
}

func TestAStoredJudgementGivesTheMarkOnAnyScale(t *testing.T) {
	t.Parallel()
	j := builtinJudged(t, "guide", Options{})
	stored, err := json.Marshal(j.ToStore())
	bottest.Check(t, err)
	if len(stored) > 10<<10 || strings.Contains(string(stored), "dicearena advise") {
		t.Errorf("it is stored in %d bytes: %.300s", len(stored), stored)
	}
	var read Judgement
	bottest.Check(t, json.Unmarshal(stored, &read))
	share := j.Strength.Share.Mid
	for want, scale := range map[float64]Scale{
		60 + 40*share: {},
		6 + 4*share:   {Points: 10},
		20 * share:    {Points: 20, PassPoints: new(0.0)},
	} {
		if mark, _ := read.Mark(scale); share <= 0 || math.Abs(mark.Mid-want) > 1e-9 {
			t.Errorf("the mark with%s is %v, want %v", scale.Flags(), mark.Mid, want)
		}
	}
}

// isPrecise reports whether a judgement has a mark with the precision of a scale.
func isPrecise(j Judgement, s Scale) bool {
	mark, ok := j.Mark(s)
	return ok && mark.reach() <= s.WithDefaults().Precision
}

func TestABotThatNeverWinsHasNoPoints(t *testing.T) {
	never := yardstickOf(hand.Rules{}).strength(duel.Interval{Low: -duel.EloBound, Mid: -duel.EloBound, High: -duel.EloBound})
	if mark := (Scale{}).markOf(*never); mark != (Interval{}) || never.Score != 0 {
		t.Errorf("its mark is %v, and its chance %v", mark, never.Score)
	}
}
