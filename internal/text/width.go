package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Width is the number of columns that clean text takes on a terminal.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return twwidth.Width(text)
		}
	}
	return len(text)
}

// Wrap breaks a line of clean text into lines of at most this width, at spaces
// where it can.
func Wrap(text string, width int) []string {
	var lines []string
	for {
		head := fitting(text, width)
		if head == text {
			return append(lines, text)
		}
		if space := strings.LastIndexByte(text[:len(head)+1], ' '); space > 0 {
			head = head[:space]
		}
		lines = append(lines, head)
		text = strings.TrimLeft(text[len(head):], " ")
		if text == "" {
			return lines
		}
	}
}

// fitting gives the longest start of the text that fits, and at least one character.
func fitting(text string, width int) string {
	for characters := graphemes.FromString(text); characters.Next(); {
		width -= Width(characters.Value())
		if width < 0 && characters.Start() > 0 {
			return text[:characters.Start()]
		}
	}
	return text
}

// Shorten cuts clean text to a width, and marks the cut.
func Shorten(text string, width int) string {
	if Width(text) <= width {
		return text
	}
	return fitting(text, width-1) + "…"
}

// Abbreviate cuts clean names to a width, so that they still differ: each keeps
// its start, and its end or else the part where it departs from the most similar name.
func Abbreviate(names []string, width int) []string {
	short := slices.Clone(names)
	taken := map[string]int{}
	for i, name := range names {
		if Width(name) > width {
			head := fitting(name, width/2)
			tail := name[len(head):]
			for Width(tail) >= width-Width(head) {
				tail = tail[len(fitting(tail, 0)):]
			}
			short[i] = head + "…" + tail
		}
		taken[short[i]]++
	}
	for i, name := range names {
		if taken[short[i]] == 1 || short[i] == name {
			continue
		}
		head := fitting(name, width/3)
		alike := len(head)
		for j, other := range names {
			for j != i && alike < len(name) && strings.HasPrefix(other, name[:alike+len(fitting(name[alike:], 0))]) {
				alike += len(fitting(name[alike:], 0))
			}
		}
		rest := name[len(head):]
		for Width(rest[:len(rest)-len(name[alike:])]) > width/3 {
			rest = rest[len(fitting(rest, 0)):]
		}
		short[i] = head + "…" + Shorten(rest, width-Width(head)-1)
	}
	return short
}
