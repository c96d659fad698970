package text

import (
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
