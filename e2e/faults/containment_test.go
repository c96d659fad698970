//go:build linux

package faults

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

var (
	shortMoves  = []string{"--move-time", "300ms"}
	briefSpin   = []string{"--move-time", "150ms"}
	nodeMemory  = []string{"--memory", "160MiB", "--move-time", "1m"}
	smallMemory = []string{"--memory", "128MiB", "--move-time", "1m"}
	// With more workers than cores, a script's pipes are worked as on other systems.
	crowded = []string{"--workers", strconv.Itoa(runtime.NumCPU() + 1)}
)

// A panic is caught at the very decision, with no restart. So a bot that fails in any other
// way on the same rare position must end with exactly the results of one that panics there.
func TestARareFaultCostsOnlyItsMatch(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		bot            bot
		reason, detail string
		flags          []string
	}{
		"go panics":                  {goBot("rarely panic"), "panic", "my last words (unruly/main.go:", nil},
		"go exits":                   {goBot("rarely exit"), "crash", "my last words", nil},
		"go exits with 0":            {goBot("rarely quit"), "crash", "exit status 0", nil},
		"go ends its goroutine":      {goBot("rarely goexit"), "crash", "", nil},
		"go panics in a goroutine":   {goBot("rarely panic-elsewhere"), "crash", "my last words", nil},
		"go loops":                   {goBot("rarely spin"), "timeout", "", briefSpin},
		"go answers late":            {goBot("rarely sleep 3s"), "timeout", "", shortMoves},
		"go is stopped":              {goBot("rarely stop"), "timeout", "", shortMoves},
		"go hoards":                  {goBot("rarely hoard"), "memory", "", smallMemory},
		"go allocates once":          {goBot("rarely gulp"), "memory", "", smallMemory},
		"python reports an error":    {pythonBot(`rarely answer {"error":"my last words"}`), "panic", "my last words", nil},
		"python raises":              {pythonBot("rarely raise"), "crash", "ValueError: my last words (suspect.py:", nil},
		"python exits with 0":        {pythonBot("rarely quit"), "crash", "exit status 0", nil},
		"python segfaults":           {pythonBot("rarely segfault"), "crash", "segmentation fault", nil},
		"python loops":               {pythonBot("rarely spin"), "timeout", "", briefSpin},
		"python answers late":        {pythonBot("rarely sleep 3"), "timeout", "", shortMoves},
		"python is stopped":          {pythonBot("rarely stop"), "timeout", "", shortMoves},
		"python never ends its line": {pythonBot("rarely dribble"), "timeout", "", shortMoves},
		"python skips an answer":     {pythonBot("rarely skip"), "timeout", "", shortMoves},
		"python hoards":              {pythonBot("rarely hoard"), "memory", "", smallMemory},
		"python keeps what it lacks": {pythonBot("rarely answer [1]"), "illegal", "[1]", nil},
		"python answers nonsense":    {pythonBot("rarely answer six"), "illegal", "six", nil},
		"python prints a stray line": {pythonBot("rarely print lucky me"), "illegal", "lucky me", nil},
		"python prints a late line":  {pythonBot("rarely trail lucky me"), "illegal", "lucky me", nil},
		"python answers twice":       {pythonBot("rarely blurt []"), "illegal", "more lines", nil},
		"crowded python raises":      {pythonBot("rarely raise"), "crash", "my last words", crowded},
		"crowded python is stopped":  {pythonBot("rarely stop"), "timeout", "", append(crowded[:2:2], shortMoves...)},
		"crowded python prints":      {pythonBot("rarely print lucky me"), "illegal", "lucky me", crowded},
		"node hoards":                {nodeBot("const all = []; for (let i = 0; i < 64; i++) all.push(new Array(1 << 21));"), "memory", "", nodeMemory},
		"node throws":                {nodeBot(`throw new Error("my last words");`), "crash", "my last words", nil},
		"python writes a vast line":  {pythonBot("rarely enormous"), "illegal", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := play(t, c.bot, c.flags...)
			want := baseline(t, "rarely panic")
			same(t, "tables", got.Tables, want.Tables)
			same(t, "standings", got.Standings, want.Standings)
			same(t, "other tables", got.otherTables(), blameless(t).otherTables())
			if len(got.Faults) != 1 || len(want.Faults) != 1 || len(got.Disqualified) > 0 {
				t.Fatalf("faults: %+v; disqualified: %+v", got.Faults, got.Disqualified)
			}
			mentions(t, got.Faults[0].Detail, c.detail, "6 6 6 6 6")
			got.Faults[0].Detail = ""
			same(t, "fault", got.Faults[0], fault{Bot: suspect, Reason: c.reason, Count: want.Faults[0].Count, Match: want.Faults[0].Match})
		})
	}
}

func TestAHarmlessHabitCostsNothing(t *testing.T) {
	t.Parallel()
	for name, b := range map[string]bot{
		"go prints before the handshake": goBot("start print"),
		"go floods before the handshake": goBot("start flood"),
		"go prints at every decision":    goBot("always print"),
		"go writes a vast line":          goBot("rarely flood"),
		"go closes its output":           goBot("first close"),
		"go starts slowly":               goBot("start sleep 1500ms"),
		"go thinks first":                goBot("first sleep 1500ms"),
		"python floods standard error":   pythonBot("rarely flood"),
		"python starts slowly":           pythonBot("start sleep 1.5"),
		"go uses the SDK on lines":       goBot("lines"),
		"python answers untidily":        pythonBot("untidily"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			r := u.Run(runArgs(b(t, u))...).Expect(0)
			same(t, "result", decode(r), blameless(t))
			if strings.Contains(r.Stderr, "hello") || strings.Contains(r.Stderr, "xxx") {
				t.Errorf("the bot's output reaches the user: %s", r)
			}
		})
	}
}

func TestAHopelessBotIsDisqualified(t *testing.T) {
	t.Parallel()
	shortStart := []string{"--start-time", "1s"}
	for name, c := range map[string]struct {
		bot            bot
		reason, detail string
		flags          []string
	}{
		"go does not compile":    {fileBot("main.go", "package main\n\nfunc main() { missing() }\n"), "build", "undefined: missing", nil},
		"go exits at once":       {goBot("start exit"), "start", "my last words", nil},
		"go never starts":        {goBot("start sleep 1h"), "start", "", shortStart},
		"go never answers":       {goBot("always sleep 1h"), "timeout", "", []string{"--start-time", "1s", "--move-time", "100ms"}},
		"go always crashes":      {goBot("always exit"), "crash", "my last words", nil},
		"python does not parse":  {fileBot("bot.py", "def (:\n"), "start", "SyntaxError", nil},
		"python never answers":   {pythonBot("always skip"), "start", "flush", shortStart},
		"python always prints":   {pythonBot("always print thinking"), "illegal", "thinking", nil},
		"script floods":          {fileBot("run", "#!/bin/sh\nexec yes\n"), "illegal", "", nil},
		"script answers unasked": {fileBot("run", "#!/bin/sh\nexec yes '[]'\n"), "illegal", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := play(t, c.bot, c.flags...)
			if len(got.Disqualified) != 1 || got.Status != "finished" {
				t.Fatalf("got %+v", got)
			}
			same(t, "disqualified", []string{got.Disqualified[0].Bot, got.Disqualified[0].Reason}, []string{suspect, c.reason})
			mentions(t, got.Disqualified[0].Detail, c.detail)
			onlyOthersCount(t, got)
		})
	}
}

func TestAMissingInterpreterIsNoFaultOfTheBot(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Run(runArgs(fileBot("run", "#!/missing/interpreter\n")(t, u))...).Expect(1, "/missing/interpreter", "not installed")
}

func onlyOthersCount(t *testing.T, got tournament, flags ...string) {
	t.Helper()
	others := blameless(t, flags...).otherTables()
	same(t, "other tables", got.otherTables(), others)
	if len(got.Standings) != 2 || got.Standings[0].Matches != others[0].Matches {
		t.Errorf("standings: %+v", got.Standings)
	}
}

// Five of a kind in one roll, at which these bots fail, comes about 6 times in 1,000 matches.
// 4,000 matches allow 14 strikes.
func TestTooManyStrikesDisqualifyButPanicsDoNot(t *testing.T) {
	t.Parallel()
	flags := []string{"--matches", "2000", "--workers", "2"}
	panicked := play(t, goBot("seldom panic"), flags...)
	if len(panicked.Disqualified) > 0 || len(panicked.Faults) != 1 || panicked.Faults[0].Count <= 14 {
		t.Fatalf("with panics: %+v", panicked)
	}
	crashed := play(t, goBot("seldom exit"), flags...)
	if len(crashed.Disqualified) != 1 || crashed.Disqualified[0].Reason != "crash" {
		t.Fatalf("with crashes: %+v", crashed)
	}
	onlyOthersCount(t, crashed, flags...)
}

func TestABotsWordsStayText(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, database string) {
		t.Parallel()
		u := userOf(t, database)
		for _, habit := range []string{"always garble", "start garble"} {
			r := u.Run(runArgs(goBot(habit)(t, u), "--matches", "20", "--format", "table")...).Expect(0)
			all := r.Stdout + r.Stderr
			mentions(t, all, "my last words")
			if strings.ContainsAny(all, "\x00\x1b") || !utf8.ValidString(all) {
				t.Errorf("raw bytes reach the terminal: %q", all)
			}
		}
	})
}

func TestNoBotLeftIsAFailure(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Run("run", goBot("start exit")(t, u), "--matches", "2").Expect(1, suspect)
}

func TestAForfeitCanBeReplayed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	got := decode(u.Run(runArgs(goBot("rarely exit")(t, u), "--replays", "0")...).Expect(0))
	if len(got.Faults) != 1 {
		t.Fatalf("faults: %+v", got.Faults)
	}
	var replay struct {
		Seats    []string
		Winner   int
		Forfeits []struct {
			Seat           int
			Reason, Detail string
		}
	}
	u.Run("replay", "1", strconv.Itoa(got.Faults[0].Match), "--format", "json").Expect(0).Decode(&replay)
	if len(replay.Forfeits) != 1 {
		t.Fatalf("replay: %+v", replay)
	}
	forfeit := replay.Forfeits[0]
	if replay.Seats[forfeit.Seat] != suspect || replay.Winner == forfeit.Seat || forfeit.Reason != "crash" {
		t.Errorf("replay: %+v", replay)
	}
	mentions(t, forfeit.Detail, "my last words")
}

func TestAwkwardPaths(t *testing.T) {
	t.Parallel()
	for name, b := range map[string]bot{"go": ownGoBot("never"), "python": pythonBot("never")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := clitest.NewUser(t)
			u.Dir = filepath.Join(u.Dir, "Zoë's bots 骰子")
			u.Cache = filepath.Join(u.Cache, "my caché")
			temp := filepath.Join(t.TempDir(), strings.Repeat("t", 150))
			must(t, os.Mkdir(temp, 0o700))
			u.Env = []string{"TMPDIR=" + temp}
			same(t, "result", decode(u.Run(runArgs(b(t, u))...).Expect(0)), blameless(t))
		})
	}
}
