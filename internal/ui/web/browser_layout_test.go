package web

import (
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/dicearena/dicearena/internal/store/record"
)

// cramped lists what a narrow page hides or breaks. Only the cross table and code may scroll sideways.
const cramped = `(() => {
	const found = [];
	for (const box of document.querySelectorAll("html, .card, .felt, .scroll:not(#cross-scroll)")) {
		if (box.scrollWidth > box.clientWidth + 1) found.push("too wide: " + box.innerText.slice(0, 40));
	}
	const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
	for (let text; (text = texts.nextNode()); ) {
		if (text.parentElement.closest("pre, .unseen")) continue;
		for (const word of text.data.matchAll(/(?<![A-Za-z0-9])[A-Za-z]{2,14}(?![A-Za-z0-9])/g)) {
			const range = new Range();
			range.setStart(text, word.index);
			range.setEnd(text, word.index + word[0].length);
			if (range.getClientRects().length > 1) found.push("broken: " + word[0] + " in " + text.parentElement.parentElement.className);
		}
	}
	return found.join("; ") || "nothing";
})()`

// contrast declares behind(element), the colours under its text from the page's up, and contrast of two such piles.
const contrast = `
	const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
	const linear = (c) => (c <= 10 ? c / 3294 : (c / 269 + 0.052) ** 2.4);
	const light = (colours) => {
		for (pixel.fillStyle of colours) pixel.fillRect(0, 0, 1, 1);
		const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map(linear);
		return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
	};
	const contrast = (a, b) => Math.max(light(a) / light(b), light(b) / light(a));
	const behind = (e) => (e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : []);`

// faint gives the first text in a card whose contrast is below 4.5, or the first cell of the
// cross table that can hardly be told from one with no score. Otherwise it gives "none".
const faint = `(() => {` + contrast + `
	const hasText = (e) => [...e.childNodes].some((node) => node.nodeType == Node.TEXT_NODE && node.data.trim());
	const isFaint = (e) => contrast([...behind(e), getComputedStyle(e).color], behind(e)) < 4.5;
	const blendsIn = (cell) => contrast(behind(cell), behind(cell.closest(".card"))) < 1.25;
	const text = [...document.querySelectorAll(".card *")].filter(hasText).find(isFaint);
	const cell = [...document.querySelectorAll(".cross td[title]")].find(blendsIn);
	return (text ?? cell)?.outerHTML ?? "none";
})()`

// fits fails if the page is cramped.
func (b tab) fits() {
	b.t.Helper()
	b.until(`document.readyState == "complete"`)
	if found := b.until(cramped); found != "nothing" {
		b.t.Errorf("%s: %s", b.until(`location.href`), found)
	}
}

func (b tab) nothingIsFaint() {
	b.t.Helper()
	if found := b.until(faint); found != "none" {
		b.t.Errorf("hard to read: %s", found)
	}
}

// readsInTheDark fails unless the page fits, and its cards can be read in dark mode.
func (b tab) readsInTheDark() {
	b.t.Helper()
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, dark))
	defer func() { must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})) }()
	b.until(`matchMedia("(prefers-color-scheme: dark)").matches`)
	b.fits()
	b.nothingIsFaint()
}

func readOnTheNarrowestPhone(b tab, s *site) {
	s.run("Autumn qualifiers", "standard", 30, "reference", "faulty", "Konstantinos Papadopoulos@largest-group",
		"Maximiliane Featherstone", "cs101-2026-team-01@random", "the_unbeatable_dice_machine@stand")
	s.run("", "pointy,ante=2", 5, "reference", "faulty", "Wolfeschlegel")
	plan := s.plan("Championship", "standard", 5, "faulty@second", "reference", "stand")
	check(s.store.Entrants.Disqualify(b.t.Context(), plan.ID, 0, record.Disqualification{Reason: "timeout"}))
	s.play(plan, plan.TableCount())
	b.do(chromedp.EmulateViewport(320, 600))
	defer b.do(chromedp.EmulateReset())

	b.do(chromedp.Navigate(s.url + botURL("faulty")))
	b.readsInTheDark()
	b.sees("#disqualified", "second , was disqualified in Championship")
	b.sees(".versions", "Forfeits")
	b.sees("main", "Against each rival, under pointy,ante=2")
	b.sees("main", "Wolfeschlegel")
	game := s.deal("game=pointy&ante=10&seat=person&name=Maximiliane&seat=bot:largest-group&seat=bot:reference", "7")
	ended := s.finish(s.sit("wins=1&ante=10&seat=person&name=Maximiliane&seat=bot:reference")).gamePath()
	for _, path := range []string{
		"/tournaments", "/tournaments/1", "/tournaments/3", "/tournaments/1/replay?match=1", ladderURL("pointy,ante=2"),
		"/play", game + "?hint", ended, "/",
	} {
		b.do(chromedp.Navigate(s.url + path))
		b.fits()
	}
	b.sees(".standings", "forfeits: 300")
	// Long names leave room for every cell of the cross table.
	b.is(`$(".cross tbody td:last-child").getBoundingClientRect().right <= $("#cross-scroll").getBoundingClientRect().right`)
	b.until(`[...document.querySelectorAll(".cross td[title]")].map((cell, i) => cell.className = "h" + i % 13)`) // every shade
	b.nothingIsFaint()
	b.readsInTheDark()
}
