package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/text"
)

const (
	redrawEvery  = 100 * time.Millisecond
	widestBar    = 30
	narrowestBar = 5
	// statusWidth is the room that a bar leaves for the words of [Progress.Status].
	statusWidth = 68
)

// Progress shows how far some matches have come, on a terminal only. It is safe
// for concurrent use.
type Progress struct {
	w   io.Writer
	now func() time.Time

	mu    sync.Mutex
	width int    // of the terminal; 0 where there is none, and once closed
	shown string // the bar that is on the screen
	drawn time.Time
	// The first update, from which the rate is measured: a resumed tournament
	// does not start at zero.
	started time.Time
	base    int64
}

// NewProgress starts a bar that draws nothing until it is updated.
func NewProgress(w io.Writer) *Progress {
	p := &Progress{w: w, now: time.Now}
	if width, ok := terminalWidth(w); ok {
		p.width = width
	}
	return p
}

// Update says how many matches are done. It is cheap enough to call often.
func (p *Progress) Update(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width == 0 || total <= 0 {
		return
	}
	now := p.now()
	if p.started.IsZero() || done < p.base {
		p.started = now
		p.base = done
	}
	if now.Sub(p.drawn) < redrawEvery && done < total {
		return
	}
	if width, ok := terminalWidth(p.w); ok {
		p.width = width
	}
	p.drawn = now
	p.draw(p.bar(min(done, total), total, now.Sub(p.started)))
}

// Status shows a share of some other work than matches, and what has come of it.
func (p *Progress) Status(share float64, words string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	if p.width == 0 || now.Sub(p.drawn) < redrawEvery {
		return
	}
	p.drawn = now
	share = min(share, 1)
	line := fmt.Sprintf("%3d%%  %s", int(100*share), text.Clean(words))
	if size := min(widestBar, p.width-statusWidth); size >= narrowestBar {
		line = bracketed(share, size) + line
	}
	p.draw(text.Shorten(line, p.width-3))
}

func bracketed(share float64, size int) string {
	filled := shareBar(share, size)
	return "[" + filled + strings.Repeat(" ", max(0, size-text.Width(filled))) + "] "
}

// Surveyed shows how many bots have been asked for all their answers.
func (p *Progress) Surveyed(done, bots int) {
	p.Status(float64(done)/float64(bots), fmt.Sprintf("%s of %s asked every position", text.Count(done), text.Plural(bots, "bot")))
}

func (p *Progress) bar(done, total int64, elapsed time.Duration) string {
	share := float64(done) / float64(total)
	line := fmt.Sprintf("%3d%%  %s of %s", int(100*share), text.Count(done), text.Plural(total, "match"))
	eta := ""
	if done > p.base && done < total {
		const century = 100 * 365 * 24 * time.Hour
		left := float64(elapsed) * float64(total-done) / float64(done-p.base)
		eta = "  ETA " + text.Duration(time.Duration(min(left, float64(century))))
	}
	// The bar keeps its size as the text grows, and stays clear of the last column.
	size := min(widestBar, p.width-len(fmt.Sprintf("[] 100%%  %s of %[1]s matches  ETA 59 min 59 s^C ", text.Count(total))))
	if size < narrowestBar {
		return text.Shorten(fmt.Sprintf("%d%%%s", int(100*share), eta), p.width-1)
	}
	return bracketed(share, size) + line + eta
}

// draw overwrites the bar with spaces, which even the plainest terminal understands.
func (p *Progress) draw(bar string) {
	if bar == p.shown {
		return
	}
	line := "\r" + bar + strings.Repeat(" ", max(0, text.Width(p.shown)-text.Width(bar)))
	if bar == "" {
		// The whole line goes, with any ^C that the terminal has put after the bar.
		line = "\r" + strings.Repeat(" ", p.width-1) + "\r"
	}
	fmt.Fprint(p.w, line)
	p.shown = bar
}

// Notice prints some lines above the bar, whether or not there is a terminal.
func (p *Progress) Notice(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	bar := p.shown
	p.draw("")
	fmt.Fprintln(p.w, strings.TrimRight(text.CleanLines(line), "\n"))
	p.draw(bar)
}

// Close takes the bar off the screen for good. Notices still print.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw("")
	p.width = 0
}
