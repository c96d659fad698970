package web

import (
	"fmt"
	"path"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const codeShown = `$("#code").shadowRoot.querySelector(".cm-content")`

func (b tab) seesCode(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`%s.innerText.includes(%q)`, codeShown, text))
}

// typeAtTop types into the editor, before all that it holds.
func (b tab) typeAtTop(keys string) {
	b.t.Helper()
	b.until(`(` + codeShown + `.focus(), true)`)
	b.keys(kb.PageUp + kb.PageUp + kb.Home + keys)
}

func writeABotOnAPhone(b tab, s *site) {
	needPython(b.t)
	c := s.contestUnder(quickRules, "ana", "bo")
	c.schedule()
	ana := s.url + c.links["ana"]
	b.do(chromedp.EmulateViewport(320, 700), chromedp.Navigate(ana))
	defer b.do(chromedp.EmulateReset())
	b.seesCode("dicearena.serve(decide)")
	b.is(`getComputedStyle(` + codeShown + `).whiteSpace == "break-spaces"`) // the policy lets its styles through

	// Tab passes through, until something is typed, and again after Escape.
	b.press("#game", kb.Tab+kb.Tab+kb.Tab+kb.Tab+kb.Tab)
	b.is(`document.activeElement.id == "code"`)
	b.keys(kb.Tab)
	b.is(`document.activeElement.id == "try"`)
	b.typeAtTop("oops" + kb.Enter + kb.Escape + kb.Tab + kb.Enter)
	b.sees("#trial", "line 1")
	b.is(`$("#code").shadowRoot.querySelector(".failed").innerText == "oops"`)

	// The draft outlasts the server and a reload, and is this link's alone.
	s.stop()
	b.typeAtTop("# ")
	b.press("#enter", kb.Enter)
	b.sees("#receipt", "Nothing was handed in")
	s.serve()
	b.do(chromedp.Navigate(s.url + c.links["bo"]))
	b.sees("#saved", "This is the starter")
	b.is(fmt.Sprintf(`!%s.innerText.includes("oops") && !JSON.stringify(localStorage).includes(%q)`, codeShown, path.Base(ana)))
	b.do(chromedp.Navigate(ana))
	b.seesCode("# oops")
	b.click("#try")
	b.sees("#trial", "Costliest mistakes")
	b.sees("#progress", "The latest mark")
	b.readsInTheDark()

	// An entry that the editor cannot show is not displaced unasked.
	c.upload(c.links["ana"], "all.zip", zipped(map[string]string{"bot.py": pythonBot(keepPairs), "notes.txt": "mine"})).expect(ok)
	b.run(`window.confirm = (question) => (window.asked = question, false)`)
	b.press("#enter", kb.Enter)
	b.sees("#receipt", "Nothing was handed in.")
	b.is(`asked.includes("all.zip")`)
	b.run(`window.confirm = () => true`)
	b.press("#enter", kb.Enter)
	b.sees("#receipt", "Received bot.py")
	b.sees("#saved", "the code that you handed in")
	if n := c.entries(); n != 2 {
		b.t.Errorf("%d entries are stored, want the archive and the editor's", n)
	}
	editInTwoTabs(b, ana)
}

func editInTwoTabs(first tab, address string) {
	ctx, closeTab := chromedp.NewContext(first.ctx)
	defer closeTab()
	check(chromedp.Do(ctx))
	second := first
	second.ctx = ctx
	second.do(chromedp.Navigate(address))
	second.seesCode("# oops")
	second.typeAtTop("# second" + kb.Enter)
	first.seesCode("# second")

	// What is replaced in one tab can be brought back in the other.
	second.run(`$("#open-starter").click()`)
	first.until(`!` + codeShown + `.innerText.includes("# second")`)
	first.until(`$("#shelf button")`)
	first.run(`$("#shelf button").click()`)
	second.seesCode("# second")
}
