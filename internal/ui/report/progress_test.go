package report

import (
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/text"
)

// screen gives the lines that a terminal shows after this output.
func screen(output string) string {
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		var shown []rune
		for pass := range strings.SplitSeq(line, "\r") {
			over := []rune(pass)
			shown = append(over, shown[min(len(over), len(shown)):]...)
		}
		lines[i] = strings.TrimRight(string(shown), " ")
	}
	return strings.Join(lines, "\n")
}

func TestProgressOnATerminal(t *testing.T) {
	var out strings.Builder
	now := time.Unix(1, 0)
	p := &Progress{w: &out, width: 62, now: func() time.Time { return now }}
	shows := func(want string) {
		t.Helper()
		if got := screen(out.String()); got != want {
			t.Errorf("the screen is\n%s\nwant\n%s", got, want)
		}
	}
	p.Update(400, 1000) // resumed
	now = now.Add(10 * time.Second)
	p.Update(500, 1000)
	const bar = "[█████▌     ]  50%  500 of 1,000 matches  ETA 50 s"
	shows(bar)
	p.Update(501, 1000) // too soon to draw
	p.Notice("x\x1b[2J")
	shows(`x\x1b[2J` + "\n" + bar)
	p.Close()
	p.Update(1000, 1000)
	shows(`x\x1b[2J` + "\n")
}

func TestProgressNeverWraps(t *testing.T) {
	for width := 10; width < 130; width++ {
		p := &Progress{width: width}
		for _, total := range []int64{1, 1000, 1e12} {
			for _, done := range []int64{0, 1, total / 2, total} {
				if bar := p.bar(done, total, 3599*time.Second); text.Width(bar) >= width {
					t.Fatalf("at %d columns: %s", width, bar)
				}
			}
		}
	}
}

func TestProgressElsewherePrintsOnlyNotices(t *testing.T) {
	var out strings.Builder
	p := NewProgress(&out)
	p.Update(1, 2)
	p.Notice("building")
	p.Close()
	if out.String() != "building\n" {
		t.Errorf("got %q", out.String())
	}
}
