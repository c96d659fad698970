package web

import (
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const heldDice = `[...document.querySelectorAll(".dice :checked")].map((die) => die.id).join()`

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
		won = strings.HasPrefix(b.until(`$("#position .verdict").innerText`), "You won")
		if !won {
			b.click("#again")
			b.until(`document.activeElement.id == "die1"`)
		}
	}
	b.sees("#log", "stand stood")
	b.sees("#position", "No hold gave away anything")
	want := fmt.Sprintf("You: won 1 of %d match", played)
	b.sees("#records", want)
	b.do(chromedp.Reload())
	b.sees("#records", want)
	b.open(s.url + s.finish(s.sit("wins=2&seat=person&seat=bot:stand")).gamePath()) // somebody else's
	b.sees("#records", want)
	b.do(chromedp.Navigate(s.url + "/play"))
	b.sees("#records", want)
	b.sees("#recent", "You won the match")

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
	b.run(`new MutationObserver(() => { window.shown += $("#showing").innerText })
		.observe($(".room"), { childList: true, subtree: true })`)
	b.run(`((wait) => window.setTimeout = (then, pause) => wait(then, pause / 10))(setTimeout.bind(window))`)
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
	b.keys(" " + kb.Tab + " 3")
	b.until(`$("#die1").checked && $("#die2").checked && $("#die3").checked && !$("#die4").checked`)
	b.moves(func() { b.keys("r") })
	b.until(`$("#announcer").textContent.includes("1 roll left")`)
	for !b.over() {
		b.moves(func() { b.keys("s") })
	}
	b.sees("#records", "best score to beat "+b.until(`$("data").value`))
}

// idle fails if the page has sent a move since it showed this many.
func (b tab) idle(moves int) {
	b.t.Helper()
	b.is(fmt.Sprintf(`$("main").ariaBusy != "true" && $("[name=moves]").value == %d`, moves))
}

func pressTwice(b tab, s *site) {
	b.open(s.url + s.deal("seat=person&name=Ann&seat=person&name=Bo", "1"))
	x, y := b.click("#die1")
	b.clickAgain(x+1, y, 150*time.Millisecond)
	b.keys("2")
	b.keysAgain("2", 150*time.Millisecond)
	b.keysAgain("3", 50*time.Millisecond)
	b.is(heldDice + ` == "die1,die2,die3"`)
	// Each second press comes once the page has the next position, and would act on it.
	b.moves(func() { x, y = b.click("#roll") })
	b.clickAgain(x+3, y-2, 400*time.Millisecond)
	b.idle(1)
	b.moves(func() { x, y = b.click("#stand") })
	b.clickAgain(x, y, 50*time.Millisecond)
	b.idle(2)
	b.sees("#position .turn", "Bo to play")
	b.moves(func() { b.keys("r") })
	b.keysAgain("r", 400*time.Millisecond)
	b.idle(3)
	b.moves(func() { b.keysAgain("r", 200*time.Millisecond) })
	b.idle(4)
}

func pressPastTheEnd(b tab, s *site) {
	path := s.deal("wins=1&seat=person&seat=bot:optimal", "7")
	b.open(s.url + path)
	b.run(`window.setTimeout = () => 0`) // the bot's turn waits for Skip
	b.keys("s")
	b.until(`document.activeElement.id == "skip"`)
	b.keys(kb.Enter)
	b.until(`$("#again").offsetParent`)
	b.keysAgain(kb.Enter, 100*time.Millisecond)
	b.keys(kb.Enter)
	b.is(fmt.Sprintf(`location.pathname == %q && document.activeElement.id == "table"`, path))

	b.click("#again")
	b.until(`document.activeElement.id == "die1"`)
	b.click(`nav a[href="/play"]`)
	b.sees("#recent", "A match in progress")
	b.sees("#recent", "optimal won the match")
	b.click("#recent .primary")
	b.until(`document.activeElement.id == "die1"`) // the page has scrolled to its dice
	b.click("#before")
	b.sees("#position .verdict", "optimal won the match")
	b.click("#review")
	b.sees(".steps", "Step 2 of")
}

func loseTheServer(b tab, s *site) {
	// A number that is out of range does not block the form once it is hidden.
	b.do(chromedp.Navigate(s.url + "/play?wins=0"))
	b.click("#pointy")
	b.click("#start")
	b.until(`document.activeElement.id == "die1"`)
	b.sees("h1", "Pointy Poker Dice, most points in 5 rounds")
	path := b.until(`location.pathname`)

	s.stop()
	b.click("#die1")
	b.click("#roll")
	b.sees("#notice", "did not answer")
	s.serve()
	b.run(`((send) => window.fetch = (...all) => new Promise((go) => window.go = go).then(() => (window.fetch = send)(...all)))(fetch.bind(window))`)
	b.moves(func() {
		b.click("#roll")
		b.sees("#notice", "Waiting for the server")
		b.run(`go()`)
	})
	b.is(`$("#notice").hidden && $("#die1").checked`)

	// The move arrives, and its reply does not.
	b.run(`((send) => window.fetch = (...all) => (window.fetch = send)(...all).then(() => Promise.reject()))(fetch.bind(window))`)
	b.click("#stand")
	b.sees("#notice", "did not answer")
	b.moves(func() { b.click("#stand") })
	b.is(`$("#notice").hidden && !$("#stale")`)
	b.sees("#position .round", "Round 2 of 5")

	s.move(s.get(path), "stand").expect(ok)
	b.moves(func() { b.click("#roll") })
	b.sees("#stale", "That move was not made")
	b.sees("#position .turn", "2 rolls left")
	b.sees("#position .last", "Points this round: You")

	_, _ = b.evaluate(`history.back()`) // the page may be gone before it answers
	b.sees("#recent", "Round 3 of 5")
}

func meetTheRollLimit(b tab, s *site) {
	const why = "Ann stood on the first roll, so under roll-limit nobody else gets a second."
	b.open(s.url + s.deal("house=roll-limit&seat=person&name=Ann&seat=person&name=Bo", "7"))
	b.run(`window.setTimeout = () => 0`) // the first board waits for Skip
	b.click("#stand")
	b.sees("#showing .caption", why)
	b.click("#skip")
	b.sees("#position .last", why)
	b.sees("#log", why)
}

func followThePot(b tab, s *site) {
	b.open(s.url + s.deal("ante=10&seat=person&seat=bot:stand", "7"))
	b.sees(".hero", "an ante of 10 chips")
	b.sees(".pot", "Pot 20")
	b.click("#ranking summary")
	b.sees("#ranking", "full house")
	// The boards stay at the round's end.
	b.run(`((wait) => window.setTimeout = (then) => $("#showing .why") ? 0 : wait(then))(setTimeout.bind(window))`)
	b.click("#stand")
	b.sees("#showing .why", "Two pair beats high card")
	b.sees("#showing .taken", "You took the pot of 20 chips.")
	b.sees("#showing .winner .stake", "+10")

	s.run("", "ante=10,wins=1", 2, "guide", "stand")
	b.do(chromedp.Navigate(s.url + "/tournaments/1/replay?match=1&step=9999"))
	b.click("#previous")
	b.sees(".why", " beat")
	b.sees(".taken", "took the pot")
	b.sees(".winner .stake", "+")
}

func hintAtThreeSeats(b tab, s *site) {
	b.do(chromedp.EmulateViewport(360, 700))
	defer b.do(chromedp.EmulateReset())
	b.open(s.url + s.deal("seat=person&seat=bot:guide&seat=bot:stand", "7")) // 2 4 4 4 6
	b.is(`((name) => name.innerText == "three of a kind" && getComputedStyle(name).clipPath == "none")($(".seat small"))`)
	b.click("#die3")
	b.click("#die5")
	b.click("#hint")
	b.sees("#advice", "by estimate")
	b.is(heldDice + ` == "die3,die5"`)
	b.click(`[data-keep="444"]`)
	b.is(heldDice + ` == "die2,die3,die4" && document.documentElement.scrollWidth <= 360`)
}

func watchBots(b tab, s *site) {
	b.do(chromedp.Navigate(s.url + "/play?seat=bot:guide&seat=bot:stand"))
	b.click("#start")
	b.sees("#log", "guide rolled")
	x, y := b.click("#auto")
	b.clickAgain(x, y, 100*time.Millisecond)
	b.is(`$("#auto").innerText == "Play" && !document.body.innerText.includes("won the match")`)
	b.click(`nav a[href="/play"]`)
	b.sees("#recent", "guide v stand")
	b.is(`!$("#recent").innerText.includes("won")`)
	b.click("#recent a")
	b.sees("#auto", "Pause")
	b.click("#last")
	b.sees(".verdict", "won the match")
}
