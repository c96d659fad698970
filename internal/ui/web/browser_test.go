package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// patience only turns a hang into a failure.
const patience = time.Minute

// A tab is a page of headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
	// clock is the time that presses say they were made, whatever the machine's speed.
	clock *input.TimeSinceEpoch
}

func findChromium(t *testing.T) string {
	// The headless shell is Chromium without its own windows and services, which take most of the time.
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("DICEARENA_TEST_ALL") != "" {
		t.Fatal("DICEARENA_TEST_ALL is set, and there is no chromium on PATH")
	}
	t.Skip("there is no chromium on PATH")
	return ""
}

func startBrowser(t *testing.T) context.Context {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(findChromium(t)), chromedp.WindowSize(1280, 900)}
	for _, flag := range strings.Fields(`headless disable-gpu disable-quic no-first-run disable-background-networking
		disable-component-update disable-sync disable-dev-shm-usage disable-background-timer-throttling allow-pre-commit-input
		force-prefers-reduced-motion hide-scrollbars`) {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	// The limit only turns a hang into a failure.
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	check(chromedp.Do(ctx))
	return ctx
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// click waits until the mouse can reach an element, and clicks it. It goes by
// place, since a page may replace the element at any moment.
func (b tab) click(selector string) (x, y float64) {
	b.t.Helper()
	must(fmt.Sscan(b.until(fmt.Sprintf(`((e) => {
		e.scrollIntoView({ block: "center", behavior: "instant" });
		const box = e.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
		return e.contains(document.elementFromPoint(x, y)) && x + " " + y;
	})($(%q))`, selector)), &x, &y))
	b.clickAgain(x, y, b.later())
	return x, y
}

// later is the pause before a separate press. It keeps the clock from lagging, since
// a page takes all presses from before it was loaded for simultaneous.
func (b tab) later() time.Duration {
	return max(time.Second, time.Since(time.Unix(int64(*b.clock), 0)))
}

// clickAgain clicks a spot, so long after the last press.
func (b tab) clickAgain(x, y float64, after time.Duration) {
	b.t.Helper()
	*b.clock += input.TimeSinceEpoch(after.Seconds())
	b.do(chromedp.MouseClickXY(x, y, func(p *input.DispatchMouseEventParams) { p.Timestamp = *b.clock }))
}

func (b tab) keys(keys string) { b.t.Helper(); b.keysAgain(keys, b.later()) }

func (b tab) keysAgain(keys string, after time.Duration) {
	b.t.Helper()
	*b.clock += input.TimeSinceEpoch(after.Seconds())
	b.do(chromedp.KeyEvent(keys, func(p *input.DispatchKeyEventParams) { p.Timestamp = *b.clock }))
}

// is fails unless an expression is truthy now.
func (b tab) is(expression string) {
	b.t.Helper()
	if b.until(`(`+expression+`) ? "yes" : "no"`) != "yes" {
		b.t.Fatalf("false: %s\n%s", expression, b.until(`document.body.innerText`))
	}
}

// open shows a game, and waits until it takes moves.
func (b tab) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
	b.until(`$("#position").contains(document.activeElement)`)
}

func (b tab) press(selector, key string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.readyState == "complete" && ($(%q).focus(), true)`, selector))
	b.keys(key)
}

// run evaluates an expression once, for its effect.
func (b tab) run(expression string) {
	b.t.Helper()
	if _, err := b.evaluate(expression); err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
}

// until waits for an expression to be truthy, across page loads, and gives it as text.
// It may be evaluated again even after it was, so an effect that must not be repeated goes to [tab.run].
func (b tab) until(expression string) string {
	b.t.Helper()
	deadline := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; time.Now().Before(deadline); pause = min(2*pause, 80*time.Millisecond) {
		value, err := b.evaluate(expression)
		if err == nil && value != "" {
			return value
		}
		time.Sleep(pause)
	}
	text, err := b.evaluate(`document.body.innerText`)
	b.t.Fatalf("never true: %s\n%s %v", expression, text, err)
	return ""
}

// evaluate gives an expression $(selector), and skip(), which is never taken for a doubled press.
func (b tab) evaluate(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](`{
		const $ = (s) => document.querySelector(s);
		const skip = () => $("#skip").dispatchEvent(new MouseEvent("click", { clientX: -100 * performance.now() }));
		String((`+expression+`) || "")
	}`))
}

func (b tab) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`$(%q).innerText.includes(%q)`, selector, text))
}

// moves makes a move, and waits for the next position. A bot's turn passes by itself.
func (b tab) moves(move func()) {
	b.t.Helper()
	before := b.until(`$("[name=moves]").value`)
	move()
	b.until(fmt.Sprintf(`$("[name=moves]").value != %s && ($("#showing").hidden || void skip())`, before))
	b.until(`$("#position").contains(document.activeElement)`)
}

func (b tab) over() bool { return b.until(`$("#again") ? "over" : "on"`) == "over" }

// openWindow gives a window with cookies of its own, which acts as if it were in front.
func openWindow(browser context.Context, t *testing.T) tab {
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	t.Cleanup(cancel)
	check(chromedp.Do(ctx))
	must(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	return tab{t, ctx, new(input.TimeSinceEpoch(time.Now().Unix()))}
}

// visits are what people do in a browser, each at a site of its own. The longest are first.
var visits = []struct {
	name string
	test func(tab, *site)
}{
	{"writing a bot on a phone", writeABotOnAPhone},
	{"handing in on a phone", handInOnAPhone},
	{"a match by clicking", clickThroughAMatch},
	{"a running tournament", watchATournament},
	{"every page on the narrowest phone", readOnTheNarrowestPhone},
	{"the show", presentTheShow},
	{"a restart and a stale tab", loseTheServer},
	{"the end of a match", pressPastTheEnd},
	{"a replay", stepAReplay},
	{"solitaire by keyboard on a phone", typeThroughSolitaire},
	{"doubled presses", pressTwice},
	{"the pot and the verdict", followThePot},
	{"a turn that roll-limit cuts short", meetTheRollLimit},
	{"three seats on a phone", hintAtThreeSeats},
	{"bots alone", watchBots},
	{"a ladder of long names on a phone", watchALadder},
}

//test:unraced
func TestInABrowser(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	offered := openBots(t, nil)
	// Much of a visit is spent waiting for a page's timers, so several go on at once.
	windows := make(chan tab, 3)
	for range cap(windows) {
		windows <- openWindow(browser, t)
	}
	var visitors sync.WaitGroup
	for _, visit := range visits {
		b := <-windows
		visitors.Go(func() {
			defer func() { windows <- b }()
			t.Run(visit.name, func(t *testing.T) {
				defer failOnPanic(t)
				visit.test(tab{t, b.ctx, b.clock}, newSite(t, Options{Bots: offered}))
			})
		})
	}
	visitors.Wait()
}

// failOnPanic fails one visit alone. A panic would close the browser under the
// others, and their failures would then hide its cause.
func failOnPanic(t *testing.T) {
	if cause := recover(); cause != nil {
		t.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
