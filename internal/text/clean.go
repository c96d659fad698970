// Package text writes numbers, times and users' words for people to read, the
// same way in the terminal, on pages and in messages. It imports nothing of the
// arena, so any package may use it.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text safe as part of one line on a terminal: control characters,
// those that reorder text and invalid UTF-8 become visible escapes.
func Clean(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, Hidden) {
		return text
	}
	var clean strings.Builder
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		if Hidden(c) || c == utf8.RuneError && size == 1 {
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

// Hidden reports whether a character controls a terminal or reorders text, and is not shown itself.
func Hidden(c rune) bool {
	return unicode.IsControl(c) || c >= 0x600 && unicode.In(c, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
