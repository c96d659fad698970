package web

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func handInOnAPhone(b tab, s *site) {
	needPython(b.t)
	c := s.contest("cs101-2026-team-01")
	check(c.SetAliasOf(b.t.Context(), "cs101-2026-team-01", "Crimson Kingfisher")) // as wide as any that is drawn
	choose := func(name, content string) {
		path := filepath.Join(b.t.TempDir(), name)
		check(os.WriteFile(path, []byte(content), 0o600))
		b.do(chromedp.SetUploadFiles("#bot", []string{path}))
	}
	b.do(chromedp.EmulateViewport(320, 700), chromedp.Navigate(s.url+c.links["cs101-2026-team-01"]))
	defer b.do(chromedp.EmulateReset())
	b.sees("#hand-in", "17:00 UTC")
	choose("empty.py", "")
	b.until(`$("#bot").validationMessage.startsWith("The file is empty")`)
	choose("bot.py", markedBot("team"))
	b.click("#send")
	b.sees("#taken", "Received bot.py")
	b.sees("#state", "waiting")

	// The page updates itself, and keeps the file that is chosen meanwhile.
	choose("notes.pdf", "%PDF-1.4")
	c.excuse("cs101-2026-team-01")
	c.playLadder()
	b.sees("#rank", "of 1")
	b.sees("#faults", "output-of-team")
	b.sees("#faults", "% of its matches against reference")
	b.is(`$("#marking").innerText.includes("= " + parseFloat($("#mark dd").innerText) + ".")`)
	b.is(`!/[-−]\d[\d.]*%|[-−]0\.0+ /.test($("main").innerText)`)
	b.click("#send")
	b.sees("#state", "goes on counting")
	b.readsInTheDark()

	b.click("#faults .matches a")
	b.sees("#fault", "output-of-team")
	b.click(`nav a[href="/contests"]`)
	b.sees(".standings", must(c.State(b.t.Context())).Entrants[0].Alias)
	b.is(`document.referrer == ""`)
	b.readsInTheDark()
}

func presentTheShow(b tab, s *site) {
	c := s.contest()
	var bots []string
	for i := range 8 {
		bots = append(bots, fmt.Sprintf("bot%d=%s", i, []string{"guide", "stand"}[i%2]))
	}
	c.close(bots...)
	for i := range bots {
		check(c.SetAliasOf(b.t.Context(), fmt.Sprint("bot", i), fmt.Sprint("The Winner Of Many Wagers, No. ", i+2)))
	}
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(s.url+"/contests/spring"))
	defer b.do(chromedp.EmulateReset())
	b.is(`$("#show") && !document.body.textContent.includes("Wagers")`)
	const fits = `document.documentElement.scrollHeight <= 720 && parseFloat(getComputedStyle($("#stage h2")).fontSize) >= 30`
	const readable = `parseFloat(getComputedStyle($(".tie bdi")).fontSize) >= 15 && $(".tie bdi").scrollHeight <= $(".tie p").clientHeight`
	const lowestTie = `$(".bracket ol li:last-child > .tie").getBoundingClientRect()`
	b.click("#show")
	b.until(`document.readyState == "complete" && $(".bracket")`)
	b.is(fits + ` && !$("#champion")`)
	b.is(readable)
	b.is(lowestTie + `.bottom <= $(".controls").getBoundingClientRect().top`)

	b.keys(" ")
	b.until(`location.search.includes("step=1")`)
	b.keysAgain(" ", 300*time.Millisecond)
	b.is(`$("main").ariaBusy != "true" && location.search.includes("step=1")`)
	b.keysAgain(" ", 300*time.Millisecond) // a third press is no slip
	b.sees(".caption", "rolled")
	b.is(fits)

	b.do(chromedp.Navigate(s.url + "/contests/spring/final?tie=6&step=1"))
	for _, next := range []string{"Next: Final", "wins the exhibition"} {
		b.click("#last")
		b.sees(".verdict", "won the match")
		b.is(fits)
		b.keys(kb.PageDown)
		b.sees("#stage h2", next)
		b.keys(kb.ArrowRight)
	}
	b.keys(kb.ArrowLeft)
	b.sees(".verdict", "won the match")
}
