package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"

	"github.com/dicearena/dicearena/internal/text"
)

const (
	usualWidth    = 80
	narrowestPage = 40
)

// A Page is a result for people to read, on a terminal or as Markdown. Its
// methods escape their text, and put a blank line between parts.
type Page struct {
	out      *bufio.Writer
	markdown bool
	colour   bool
	width    int

	begun  bool
	joined bool // on a terminal, the next part follows with no blank line
	err    error
}

// newPage starts a page in [Markdown], or else for a terminal. It must be flushed.
func newPage(w io.Writer, format Format) *Page {
	width, _ := terminalWidth(w)
	return &Page{out: bufio.NewWriter(w), markdown: format == Markdown, colour: Colour(w), width: max(width, narrowestPage)}
}

// terminalWidth gives the usual width and false if w is no terminal.
func terminalWidth(w io.Writer) (int, bool) {
	file, ok := w.(interface{ Fd() uintptr })
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return usualWidth, false
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(max(width, 0), usualWidth), true
}

// Colour reports whether w is a terminal that understands styles, and NO_COLOR is unset.
func Colour(w io.Writer) bool {
	_, terminal := terminalWidth(w)
	if runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" {
		return false
	}
	return terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// flush writes what is left of the page, and gives the first error in writing it.
func (p *Page) flush() error { return cmp.Or(p.out.Flush(), p.err) }

// Heading starts a section.
func (p *Page) Heading(words string) {
	p.part()
	p.joined = true
	if p.markdown {
		p.line("### " + escapeMarkdown(words))
		return
	}
	for _, line := range text.Wrap(text.Clean(words), p.width) {
		if p.colour {
			line = "\x1b[1m" + line + "\x1b[0m"
		}
		p.line(line)
	}
}

// Text adds a paragraph, in which each argument starts a line. Long ones are
// wrapped.
func (p *Page) Text(lines ...string) {
	if len(lines) == 0 {
		return
	}
	p.part()
	for i, words := range lines {
		if !p.markdown {
			p.line(strings.Join(text.Wrap(text.Clean(words), p.width), "\n"))
		} else if i < len(lines)-1 {
			p.line(escapeMarkdown(words) + "  ")
		} else {
			p.line(escapeMarkdown(words))
		}
	}
}

// Textf adds a paragraph of one formatted line.
func (p *Page) Textf(format string, args ...any) { p.Text(fmt.Sprintf(format, args...)) }

// Note adds a line that belongs to the part before it.
func (p *Page) Note(words string) {
	p.joined = true
	p.Text(words)
}

// Block adds text whose lines must stay whole, such as a command or a
// compiler's message. On a terminal it is indented under the part before it.
func (p *Page) Block(words string) {
	words = strings.Trim(text.CleanLines(words), "\n")
	if words == "" {
		return
	}
	if p.markdown {
		p.part()
		fence := "```"
		for strings.Contains(words, fence) {
			fence += fence
		}
		p.line(fence + "text\n" + words + "\n" + fence)
		return
	}
	p.begun = true
	p.joined = false
	for line := range strings.SplitSeq(words, "\n") {
		p.line(strings.TrimRight("    "+line, " "))
	}
}

func (p *Page) part() {
	if p.begun && (p.markdown || !p.joined) {
		p.line("")
	}
	p.begun = true
	p.joined = false
}

func (p *Page) line(words string) { fmt.Fprintln(p.out, words) }
