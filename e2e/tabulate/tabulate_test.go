//go:build unix

// Package tabulate tests that run --tabulate gives what a live run gives.
package tabulate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/results"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// bot keeps what is paired. Its mood is in a file that the arena does not know
// of: "careful", or a view on which it is to hang. It is started again after each
// crash, so it does without json, which is slow to import.
const bot = `import os, sys, time
mood = open(%q).read()
for line in sys.stdin:
    own = line.partition('"rivals":')[0]
    dice = own.partition('"dice":[')[2][:9:2]
    first_roll = '"rolls_used":1,' in own
    keep = dice if '"ahead":true' in own else [face for face in dice if dice.count(face) > 1]
    if dice[:3] == "223" and first_roll:
        keep = "6"
    if "--crashes" in sys.argv and dice in ("22456", "11356") and '"seat":1,' not in own and first_roll:
        os._exit(3)
    if (mood == "careful" or "--careful" in sys.argv) and '"score":0,' not in own:
        keep = dice
    if mood == line.strip():
        time.sleep(3600)
    print("[" + ",".join(keep) + "]", flush=True)
`

type user struct {
	*clitest.User
	t    *testing.T
	args []string
	live func() results.Tournament
}

func newUser(t *testing.T, args ...string) *user {
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	u := &user{User: clitest.NewUser(t), t: t, args: slices.Concat([]string{
		"run", "--seed", "once", "--move-time", "5m", "--start-time", "1h", "--sandbox", "off", "--workers", "1", "--replays", "all", "--format", "json",
	}, args)}
	u.live = sync.OnceValue(func() results.Tournament { return decode(u.Run(u.with("--db", "live.db")...)) })
	u.Write("bot.py", fmt.Sprintf(bot, filepath.Join(u.Dir, "mood")))
	u.Write("mood", "")
	return u
}

func decode(r clitest.Result) (t results.Tournament) {
	r.Expect(0).Decode(&t)
	return t
}

func (u *user) with(flags ...string) []string { return slices.Concat(u.args, flags) }

// equalsLive checks that all but some bots were tabulated, and that it made no difference.
func (u *user) equalsLive(got results.Tournament, db string, live ...string) {
	u.t.Helper()
	want := u.live()
	for _, match := range []int64{1, got.Matches / 2, got.Matches} {
		replay := func(db string, id int64) (replay map[string]any) {
			u.Run("replay", fmt.Sprint(id), fmt.Sprint(match), "--db", db, "--format", "json").Expect(0).Decode(&replay)
			delete(replay, "tournament")
			return replay
		}
		tabulated := replay(db, got.ID)
		played := replay("live.db", want.ID)
		if !reflect.DeepEqual(tabulated, played) {
			u.t.Errorf("match %d is\n%v\nand live\n%v", match, tabulated, played)
		}
	}
	for i, s := range got.Standings {
		if s.Tabulated == slices.Contains(live, s.Bot) || s.Tabulated != !slices.ContainsFunc(got.Live, func(n results.Note) bool { return n.Bot == s.Bot }) {
			u.t.Errorf("%s has tabulated %v, and the reasons are %v", s.Bot, s.Tabulated, got.Live)
		}
		got.Standings[i].Tabulated = false
	}
	got.ID = want.ID
	got.Started = want.Started
	got.Seconds = want.Seconds
	got.Remote = false
	got.Asked = want.Asked
	got.Live = nil
	if len(got.Faults) == 0 || !reflect.DeepEqual(got, want) {
		u.t.Errorf("tabulated:\n%+v\nlive:\n%+v", got, want)
	}
}

func TestHouseRulesAndEightSeats(t *testing.T) {
	for rules, rivals := range map[string][]string{
		"players=8,wins=1,fewer-rolls,roll-limit,ante=2": {"guide", "stand", "largest-group", "g=guide", "s=stand"},
		"pointy,players=3,rounds=3,aces-wild":            nil,
	} {
		t.Run(rules, func(t *testing.T) {
			u := newUser(t, append(rivals, "faulty=bot.py:crashes", "random", "--rules", rules, "--matches", "240")...)
			got := decode(u.Run(u.with("--tabulate")...))
			if !slices.ContainsFunc(got.Standings, func(s results.Standing) bool { return s.Strikes > 0 }) {
				t.Error("no strike came up")
			}
			u.equalsLive(got, "dicearena.db", "random")
		})
	}
}

func TestABotThatChangesUnseenIsPlayedAgain(t *testing.T) {
	u := newUser(t, "pairs=bot.py", "guide", "--matches", "300")
	first := decode(u.Run(u.with("--tabulate")...))
	again := decode(u.Run(u.with("--tabulate")...))
	if again.Asked == 0 || again.Asked > first.Asked/10 {
		t.Errorf("the bot is asked %d views, and then %d", first.Asked, again.Asked)
	}
	u.Write("mood", "careful")
	changed := u.Run(u.with("--tabulate")...).Expect(0, "pairs plays live: its answers vary with the score")
	u.equalsLive(decode(changed), "dicearena.db", "pairs")
	if shown := u.Run("show", "3").Expect(0).Stdout; !strings.Contains(shown, "pairs could not be tabulated") {
		t.Errorf("the result does not say why:\n%s", shown)
	}
}

func TestResume(t *testing.T) {
	u := newUser(t, "pairs=bot.py", "careful=bot.py:careful", "--rules", "pointy,players=1", "--matches", "100")
	live := u.live()
	u.Write("mood", *live.Faults[slices.IndexFunc(live.Faults, func(f results.Fault) bool { return f.Bot == "careful" })].View)
	run := u.Start(u.with("--tabulate")...)
	run.Until("the tournament is stored", func() bool { return strings.Contains(run.Stderr(), "careful plays live") })
	run.Signal(os.Kill)
	run.Wait()
	u.Write("mood", "")
	u.equalsLive(decode(u.Run("resume", "--sandbox", "off", "--format", "json")), "dicearena.db", "careful")
}

func TestRemote(t *testing.T) {
	url := pgtest.Schema(t)
	u := newUser(t, "pairs=bot.py", "careful=bot.py:careful", "--rules", "pointy,players=1", "--matches", "400")
	clitest.NewUser(t).Start("worker", "--db", url, "--workers", "1", "--sandbox", "off")
	u.equalsLive(decode(u.Run(u.with("--tabulate", "--remote", "--db", url)...)), url, "careful")
}
