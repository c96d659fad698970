package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/dustin/go-humanize"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Clean makes text safe as part of one line on a terminal: control characters,
// those that reorder text and invalid UTF-8 become visible escapes.
func Clean(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, hidden) {
		return text
	}
	var clean strings.Builder
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		if hidden(c) || c == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			clean.WriteString(quoted[1 : len(quoted)-1])
		} else {
			clean.WriteRune(c)
		}
		text = text[size:]
	}
	return clean.String()
}

// CleanLines is [Clean] for text of several lines. Tabs become spaces.
func CleanLines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = Clean(line)
	}
	return strings.Join(lines, "\n")
}

func hidden(c rune) bool {
	return unicode.IsControl(c) || c >= 0x600 && unicode.In(c, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// EscapeMarkdown is [Clean] for a line or a table cell of Markdown.
func EscapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, c := range Clean(text) {
		switch {
		case c == '<':
			escaped.WriteString("&lt;")
		case strings.ContainsRune("\\`*_[]>|~&$#", c):
			escaped.WriteString(`\` + string(c))
		default:
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}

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
		lines, text = append(lines, head), strings.TrimLeft(text[len(head):], " ")
		if text == "" {
			return lines
		}
	}
}

// fitting gives the longest start of the text that fits, and at least one character.
func fitting(text string, width int) string {
	for characters := graphemes.FromString(text); characters.Next(); {
		if width -= Width(characters.Value()); width < 0 && characters.Start() > 0 {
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

// Bar draws a share from 0 to 1 of this many columns, to an eighth of one.
func Bar(share float64, width int) string {
	if share <= 0 || math.IsNaN(share) {
		return ""
	}
	eighths := max(1, int(math.Round(min(share, 1)*float64(8*width))))
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Count writes a number with commas between its thousands.
func Count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Plural counts things, as in "1 match" and "2,000 matches".
func Plural[N int | int64](n N, thing string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(thing, "ch"):
		thing += "es"
	default:
		thing += "s"
	}
	return Count(n) + " " + thing
}

// Percent writes a chance to a tenth of a percent.
func Percent(chance float64) string { return fmt.Sprintf("%.1f%%", 100*chance) }

// Series lists words as a sentence does: "a, b or c".
func Series(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Duration writes a time to the precision that a person cares about.
func Duration(d time.Duration) string {
	seconds := int64(d.Round(time.Second) / time.Second)
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d < 10*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case seconds < 60:
		return fmt.Sprintf("%d s", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	case seconds < 48*3600:
		return fmt.Sprintf("%d h %d min", seconds/3600, seconds/60%60)
	}
	return Plural(seconds/(24*3600), "day")
}
