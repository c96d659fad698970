package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a page of headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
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
		disable-component-update disable-sync disable-dev-shm-usage disable-background-timer-throttling`) {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	// The limit only turns a hang into a failure.
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	tab{t, ctx}.do()
	return ctx
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// click waits until the mouse can reach an element, and clicks it. It goes by
// place, since a page may replace the element at any moment.
func (b tab) click(selector string) {
	b.t.Helper()
	var x, y float64
	must(fmt.Sscan(b.until(fmt.Sprintf(`((e) => {
		e.scrollIntoView({ block: "center", behavior: "instant" });
		const box = e.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
		return e.contains(document.elementFromPoint(x, y)) && x + " " + y;
	})($(%q))`, selector)), &x, &y))
	b.do(chromedp.MouseClickXY(x, y))
}

func (b tab) press(selector, key string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.readyState == "complete" && ($(%q).focus(), true)`, selector))
	b.do(chromedp.KeyEvent(key))
}

// until waits for an expression to be truthy, across page loads, and gives it as text.
func (b tab) until(expression string) string {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`{ const $ = (s) => document.querySelector(s); String((`+expression+`) || "") }`))
		if err == nil && value != "" {
			return value
		}
	}
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body.innerText`))
	b.t.Fatalf("never true: %s\n%s %v", expression, text, err)
	return ""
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
	b.until(fmt.Sprintf(`$("[name=moves]").value != %s && ($("#showing").hidden || void $("#skip").click())`, before))
	b.until(`$("#position").contains(document.activeElement)`)
}

func (b tab) over() bool { return b.until(`$("#again") ? "over" : "on"`) == "over" }

func TestInABrowser(t *testing.T) {
	ctx := startBrowser(t)
	for name, test := range map[string]func(tab, *site){
		"a match by clicking": clickThroughAMatch, "solitaire by keyboard on a phone": typeThroughSolitaire,
		"a replay": stepAReplay, "a running tournament": watchATournament,
	} {
		t.Run(name, func(t *testing.T) { test(tab{t, ctx}, newSite(t, Options{})) })
	}
}

func clickThroughAMatch(b tab, s *site) {
	b.do(chromedp.Navigate(s.url))
	b.click(`nav a[href="/play"]`)
	b.until(`$("#start")`)
	b.until(`($("#seat2").value = "bot:stand") && ($("[name=wins]").value = 2)`)
	b.click("#start")
	b.until(`document.activeElement.id == "die1"`)
	played := 0
	for won := false; !won; {
		for !b.over() {
			b.until(`!$("#advice") && !$("#position").hidden`)
			b.click("#hint")
			b.until(`$("#advice") && document.activeElement.id == "hint"`)
			b.moves(func() { b.click(b.until(`$("#roll").disabled ? "#stand" : "#roll"`)) })
		}
		played++
		if won = strings.HasPrefix(b.until(`$("#position .verdict").innerText`), "You won"); !won {
			b.moves(func() { b.click("#again") })
		}
	}
	b.sees("#log", "stand stood")
	b.sees("#position", "No hold gave away anything")
	want := fmt.Sprintf("You: won 1 of %d match", played)
	b.sees("#records", want)
	b.do(chromedp.Reload())
	b.sees("#records", want)
	b.do(chromedp.Navigate(s.url + "/play"))
	b.sees("#records", want)

	// Dice are held and released by a tap, and the bot's turn plays out unasked.
	b.do(chromedp.Navigate(s.url + "/play?seat=person&seat=bot:stand"))
	b.click("#start")
	b.until(`document.activeElement.id == "die1"`)
	for _, die := range []string{"#die1", "#die5", "#die1"} {
		b.click(die)
	}
	kept := b.until(`$("#die5").value`)
	b.moves(func() { b.click("#roll") })
	b.sees("#log", "You held "+kept+".")
	b.until(`new MutationObserver(() => { window.shown += $("#showing").innerText })
		.observe($(".room"), { childList: true, subtree: true }) ?? true`)
	b.click("#stand")
	b.until(`window.shown.includes("stand stood") && $("#showing").hidden`)
	b.sees("#position", "Round 2")
}

func typeThroughSolitaire(b tab, s *site) {
	b.do(chromedp.EmulateViewport(360, 700), chromedp.Navigate(s.url+"/play?game=pointy&rounds=2&seat=person"))
	defer b.do(chromedp.EmulateReset())
	b.press("#cards", " ")
	b.press("#start", kb.Enter)
	b.until(`document.activeElement.id == "die1"`)
	b.until(`/^Hold die 1:\s+(9|10|J|Q|K|A)$/.test($("#die1").labels[0].innerText.trim())`)
	b.until(`document.documentElement.scrollWidth <= 360`)
	b.do(chromedp.KeyEvent(" " + kb.Tab + " 3"))
	b.until(`$("#die1").checked && $("#die2").checked && $("#die3").checked && !$("#die4").checked`)
	b.moves(func() { b.do(chromedp.KeyEvent("r")) })
	b.until(`$("#announcer").textContent.includes("1 roll left")`)
	for !b.over() {
		b.moves(func() { b.do(chromedp.KeyEvent("s")) })
	}
	b.sees("#records", "best score to beat "+b.until(`$("data").value`))
}

func stepAReplay(b tab, s *site) {
	s.run("", "standard", 5, "random", "stand")
	b.do(chromedp.Navigate(s.url + "/tournaments/1"))
	b.click(".tables a")
	b.until(`$("#auto").offsetParent`)
	b.sees(".steps", "Step 2 of")
	b.click("#next")
	b.sees(".steps", "Step 3 of")
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft + kb.ArrowRight + kb.ArrowRight))
	b.sees(".steps", "Step 6 of")
	b.click("#costly")
	b.sees(".costly", "best is to")
	b.click("#last")
	b.sees(".verdict", "won the match")
	b.do(chromedp.Reload())
	b.sees(".verdict", "won the match")
}

func watchATournament(b tab, s *site) {
	plan := s.plan("Live", "standard", 10, "reference", "guide", "faulty")
	defer must(s.store.MarkRunning(b.t.Context(), plan.ID))()
	b.do(chromedp.Navigate(s.url + "/tournaments/1"))
	b.until(`window.sameLoad = true`)
	b.sees(".progress", "0.0%")
	s.play(plan, 1)
	b.sees(".progress", "33.3%")
	b.click(".faults summary")
	s.play(plan, 3)
	b.sees(".hero", "finished")
	b.sees(".faults", botOutput)
	b.until(`window.sameLoad && document.querySelectorAll(".standings tbody tr").length == 3`)
}
