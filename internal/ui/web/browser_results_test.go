package web

import (
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func stepAReplay(b tab, s *site) {
	s.run("", "standard", 5, "random", "stand")
	b.do(chromedp.Navigate(s.url + "/tournaments/1"))
	b.click(".tables a")
	b.until(`$("#auto").offsetParent`)
	b.sees(".steps", "Step 2 of")
	b.click("#next")
	b.sees(".steps", "Step 3 of")
	b.keys(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft + kb.ArrowRight + kb.ArrowRight)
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
	defer must(s.store.Tournaments.MarkRunning(b.t.Context(), plan.ID))()
	b.do(chromedp.Navigate(s.url + "/tournaments/1"))
	b.until(`window.sameLoad = true`)
	b.sees(".progress", "0.0%")
	s.play(plan, 1)
	b.sees(".progress", "33.3%")
	b.click(".faults summary")
	b.until(`$(".faults pre").scrollTop = 99`)
	const place = `Math.round($(".faults pre").getBoundingClientRect().top) + " " + $(".faults pre").scrollTop`
	b.until(`$(".faults pre").scrollIntoView() ?? true`)
	before := b.until(place)

	s.stop()
	b.sees("#notice", "The server is not answering")
	b.is(`!document.body.innerText.includes("running")`)
	s.serve()
	b.sees(".hero", "running")
	b.is(`$("#notice").hidden`)

	s.play(plan, 3)
	b.sees(".hero", "finished")
	b.sees(".faults", "printed <script>")
	if after := b.until(place); after != before {
		b.t.Errorf("the open traceback's top and scroll went from %s to %s", before, after)
	}
	b.until(`window.sameLoad && document.querySelectorAll(".standings tbody tr").length == 3`)
	b.click(".matches a:last-child")
	b.sees("#fault", "printed <script>")
}

func watchALadder(b tab, s *site) {
	b.do(chromedp.EmulateViewport(360, 700), chromedp.Navigate(s.url))
	defer b.do(chromedp.EmulateReset())
	b.sees("main", "No bot is rated")
	s.run("", "standard", 5, "cs101-2026-team-01", "cs101-2026-team-02", "cs101-2026-team-03", "李明")
	b.sees(".standings", "cs101-2026-team-03")
	b.is(`document.documentElement.scrollWidth <= 360`)
	// No name is cut off or turned over, and the columns have the rows' numbers.
	b.is(`[...document.querySelectorAll("main bdi")].every((name) => {
		const own = name.getBoundingClientRect(), room = name.closest("th, li").getBoundingClientRect();
		return own.right <= room.right + 1 && own.top >= room.top - 1 && own.bottom <= room.bottom + 1 &&
			[name, name.parentElement].every((e) => getComputedStyle(e).rotate == "none");
	})`)
	b.is(`["thead", "tbody"].map((part) => [...document.querySelectorAll(".cross " + part + " small")].map((n) => n.innerText).join())
		.every((numbers, _, both) => numbers.length == 7 && numbers == both[0])`)
}
