package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
)

func (s *site) sit(setup string) answer { return s.post("/play", must(url.ParseQuery(setup))) }

func (a answer) dice() []string { return a.find(`name="keep" value="(\d)"`) }

func (a answer) gamePath() string { return "/play/" + a.find(`data-game="(\w+)"`)[0] }

func (a answer) over() bool { return strings.Contains(a.body, " data-over") }

func (s *site) move(a answer, action string, keep ...string) answer {
	return s.post(a.path, url.Values{"action": {action}, "keep": keep, "moves": a.find(`name="moves" value="(\d+)"`)})
}

// finish plays to the end, always holding the first two dice.
func (s *site) finish(a answer) answer {
	for a.expect(ok); a.status == ok && !a.over(); a.expect(ok) {
		a = s.move(a, "roll", a.dice()[:2]...)
	}
	return a
}

func TestGamesOfEveryKindEnd(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	for setup, want := range map[string][]string{
		"":                                    {"won the match", "reference rolled", "The holds that cost most", "best is to"},
		"game=pointy&seat=person&rounds=9":    {"You scored", "points on average", "data-alone"},
		"seat=bot:optimal&seat=person&ante=3": {"Chips:", "no hold takes the round more often"},
		"game=pointy&seat=person&name=<i>Ann&seat=person&house=dead-busts&house=aces-wild": {
			"&lt;i&gt;Ann rolled", "Player 2", "for the turn order", `data-rules="pointy,aces-wild"`,
		},
		"wins=1&house=roll-limit&seat=person" + strings.Repeat("&seat=bot:guide", 7): {"guide 7", "are estimates"},
	} {
		end := s.finish(s.sit(setup)).expect(ok, want...).without("<i>Ann")
		s.move(end, "stand").expect(http.StatusConflict)
		if again := s.move(end, "again").expect(ok); slices.Equal(again.find(`data-game="(\w+)"`), end.find(`data-game="(\w+)"`)) {
			t.Errorf("%s: playing again gave the same game", setup)
		}
	}
}

func TestABadSetupIsExplained(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	for setup, want := range map[string]string{
		"seat=person":                                "One player alone needs",
		"seat=&seat=":                                "needs a person or a bot",
		"wins=0":                                     "1 to 100",
		"seat=person&seat=bot:./mybot":               "has no bot",
		"wins=101":                                   "100",
		"game=pointy&seat=person&ante=2":             "ante",
		"name=" + strings.Repeat("x", 25):            "24 characters",
		"x=y" + strings.Repeat("&seat=person", 9):    "8 players at most",
		"seat=person&seat=bot:guide&wins=2,whatever": "unknown rule",
	} {
		problem := s.sit(setup).expect(http.StatusBadRequest).find(`role="alert">([^<]*)`)
		if len(problem) != 1 || !strings.Contains(strings.ToLower(problem[0]), strings.ToLower(want)) {
			t.Errorf("%s: the problem is %q, want %q", setup, problem, want)
		}
	}
}

func TestIllegalMovesChangeNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.sit("")
	dice := a.dice()
	absent := slices.DeleteFunc(strings.Split("123456", ""), func(face string) bool { return slices.Contains(dice, face) })
	for _, keep := range [][]string{absent[:1], {"7"}, {"x"}, {"-1", "0"}, append(a.dice(), dice[0])} {
		s.move(a, "roll", keep...).expect(http.StatusBadRequest, "only dice that you have")
	}
	s.move(a, "win").expect(http.StatusBadRequest)
	s.move(a, "continue").expect(http.StatusConflict)
	s.post("/play/nosuchgame", nil).expect(http.StatusNotFound, "start a new one")
	if now := s.get(a.path).dice(); !slices.Equal(now, dice) {
		t.Fatalf("the dice went from %v to %v", dice, now)
	}

	rolled := s.move(a, "roll", dice[1], dice[4]).expect(ok, "1 roll left")
	if held := rolled.find(`value="(\d)" checked`); !slices.Equal(held, []string{dice[1], dice[4]}) {
		t.Errorf("holding two of %v left %v held among %v", dice, held, rolled.dice())
	}
	// Another move in the position that has passed, as from a stale tab.
	s.move(a, "roll").expect(http.StatusConflict, "1 roll left", "That move was not made")
	s.get(a.path+"&hint&moves=0").expect(ok, "no hint for that roll").without(`id="advice"`)
}

func TestAHintSetsTheBestHold(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.get(s.deal("", "7"))
	hinted := s.get(a.path+"?hint").expect(ok, "Chance to take the round")
	view := sdk.View{Dice: must(sdk.ParseDice(strings.Join(a.dice(), ""))), RollsUsed: 1, RollsLeft: 2, Round: 1, Rivals: []sdk.Rival{{Seat: 1}}}
	held := fmt.Sprint(hinted.find(`value="(\d)" checked`))
	want := fmt.Sprint(view.Dice.Kept(bots.Optimal(view)))
	if held != want {
		t.Errorf("the hint for %v holds %s, want %s", view.Dice, held, want)
	}
}

func TestANamedBotPlaysAndItsOutputStaysOnTheServer(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the bots are shell scripts")
	}
	var paths []string
	for name, reply := range map[string]string{"roller": "[]", "chatty": "private words"} {
		paths = append(paths, filepath.Join(t.TempDir(), name))
		check(os.WriteFile(paths[len(paths)-1], fmt.Appendf(nil, "#!/bin/sh\nwhile read -r view; do echo '%s'; done\n", reply), 0o755))
	}
	var notices strings.Builder
	s := newSite(t, Options{Bots: openBots(t, func(text string) { notices.WriteString(text) }, paths...)})
	s.finish(s.sit("wins=1&seat=person&seat=bot:roller")).expect(ok, "roller held nothing.")
	s.finish(s.sit("seat=person&seat=bot:chatty")).expect(ok, "chatty forfeited the match (illegal)", "You won").without("private words")
	if !strings.Contains(notices.String(), "private words") {
		t.Errorf("the server's notices lack the fault: %q", notices.String())
	}
}

func TestFiftyVisitorsPlayAtOnce(t *testing.T) {
	t.Parallel()
	offered := openBots(t, nil)
	s := newSite(t, Options{Bots: offered})
	s.run("", "standard", 10, "reference", "guide")
	var visitors sync.WaitGroup
	for i := range 50 {
		visitors.Go(func() {
			s.get("/").expect(ok, "guide")
			s.finish(s.sit(fmt.Sprintf("wins=2&ante=%d&seat=person&seat=bot:%s", i%2, offered.names()[i%5]))).expect(ok, "won the match.").without("forfeit")
			s.get("/tournaments/1/replay?match=1").expect(ok)
		})
	}
	visitors.Wait()
}

func TestAFullServerDropsOnlyIdleGames(t *testing.T) {
	games := gameFolder{t.TempDir(), 3}
	now := time.Now()
	ids := []string{rand.Text(), rand.Text(), rand.Text(), rand.Text()}
	for i, id := range ids[:3] {
		check(games.add(id, gameFile{}, now))
		check(os.Chtimes(games.path(id), now, now.Add(-time.Duration(i%2)*time.Minute)))
	}
	if err := games.add(ids[3], gameFile{}, now); err == nil {
		t.Fatal("a game in play made room for another")
	}
	check(games.add(ids[3], gameFile{}, now.Add(2*idleTime)))
	for i, id := range ids {
		if _, err := games.read(id); errors.Is(err, errNoGame) != (i == 1) {
			t.Errorf("reading game %d: %v; only the one longest without a move should have gone", i, err)
		}
	}
}

func TestOnlySoManyRulesAreSolved(t *testing.T) {
	var solved solvedRules
	for n := range mostSolved + 2 {
		ante := n%(mostSolved+1) + 1
		if got := solved.admit(must(sdk.ParseRules(fmt.Sprint("ante=", ante)))); got != (ante <= mostSolved) {
			t.Errorf("solving rule set %d: %v", ante, got)
		}
	}
}

func TestAMatchOutlivesTheServer(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.sit("game=pointy&ante=2&seat=person&name=Ann&seat=bot:guide&name=&seat=person&name=Bo")
	for range 7 {
		a = s.move(a, "roll", a.dice()[0]).expect(ok)
	}
	path, _, _ := strings.Cut(a.path, "?")
	before := s.get(path)
	s.stop()
	s.serve()
	if after := s.get(path).expect(ok, "guide "); after.body != before.body {
		t.Errorf("the page was\n%s\nand after a restart is\n%s", before.body, after.body)
	}
	s.finish(before).expect(ok, "won the match")
	if list := must(s.db.Tournaments(t.Context())); len(list) > 0 {
		t.Errorf("a game reached the results: %v", list)
	}
}

func TestOneFormMovesOnceHoweverOftenItIsSent(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.sit("")
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() { s.move(a, "roll").expect(ok, "1 roll left").without("not made") })
	}
	senders.Wait()
	s.get(a.path).expect(ok, `name="moves" value="1"`)
}

func TestAMoveSentAgainShowsWhatFollowedIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.get(s.deal("wins=1&seat=person&seat=bot:optimal", "7"))
	end := s.move(a, "stand").expect(ok, "won the match")
	if again := s.move(a, "stand"); again.body != end.body {
		t.Errorf("the first reply was\n%s\nand the second\n%s", end.body, again.body)
	}
	for _, moves := range []string{"-1", "1", "99", "x"} { // the second move was the bot's
		s.post(a.path, url.Values{"action": {"stand"}, "moves": {moves}}).expect(http.StatusConflict)
	}
}

func TestUnfinishedMatchesStayListed(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.client.Jar = must(cookiejar.New(nil))
	const quick = "game=pointy&rounds=1&seat=person"
	var left []string
	for range mostEnded + 2 {
		left = append(left, s.sit(quick).gamePath())
		s.move(s.sit(quick), "stand").expect(ok, "data-over data-own")
	}
	slices.Reverse(left)
	listed := s.get("/play").expect(ok, "Your last result").find(`(/play/\w+)">Continue`)
	if !slices.Equal(listed, left) {
		t.Errorf("the matches in progress are %v, want %v", listed, left)
	}

	// Another's match becomes the visitor's by a move, and not by a look.
	a := s.get(s.deal("seat=person&name=Zoe&seat=bot:stand", "1")).without("data-own")
	s.get("/play").without("Zoe")
	s.move(a, "roll").expect(ok, "data-own")
	s.get("/play").expect(ok, "Zoe")
}

func TestARollOffIsNoRound(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.get(s.deal("game=pointy&rounds=1&seat=person&seat=bot:stand", "2"))
	s.move(a, "stand").expect(ok, `<p class="last"><b>Roll-off</b>`).without("Round 2")
	s.get(a.path+"/replay?step=99").expect(ok, `<p class="last"><b>Roll-off</b>`).without("Round 2")
}

func TestAMatchWaitsForItsBot(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.get(s.deal("seat=person&seat=bot:mine", "1")).expect(http.StatusConflict, "is kept", "no bot &#34;mine&#34;")
}

func TestAHintInADecidedMatchGivesNoAdvice(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.get(s.deal("game=pointy&rounds=9&seat=person&seat=bot:optimal", "1"))
	for range 8 {
		a = s.move(a, "stand")
	}
	hinted := s.get(a.path+"&hint&keep="+a.dice()[4]).expect(ok, "The match is already lost").without("0.0%")
	if held := hinted.find(`value="(\d)" checked`); !slices.Equal(held, a.dice()[4:]) {
		t.Errorf("the hint left %v held", held)
	}
}

func TestBotsAloneAreWatchedWithNothingGivenAway(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	a := s.sit("wins=2&seat=bot:guide&seat=bot:stand").expect(ok, "data-auto", "Round 1").without("won the", "cost most", "Step 1 of")
	path, _, _ := strings.Cut(a.path, "?")
	s.get(path+"?step=9999").expect(ok, "won the match", "cost most").without("data-auto")
	s.get(s.deal("", "1")+"/replay").expect(ok, "Your turn")
}
