package student

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Tidy gives a name with single spaces, and with its accents composed, which macOS leaves undone.
func Tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

// exactly gives the one spelling of a name that differs from it in case and spaces alone.
func exactly(name string) []string {
	if Tidy(name) == "" {
		return nil
	}
	return []string{strings.ToLower(Tidy(name))}
}

// loosely gives the letters of a name, with each of its words first in turn:
// Ana Ruiz is "Ruiz, Ana" in Canvas's gradebook, and ruizana in its download.
func loosely(name string) (spellings []string) {
	const mostWords = 12
	words := strings.FieldsFunc(name, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	for i := range min(len(words), mostWords) {
		rotated := slices.Concat(words[i:], words[:i])
		spelling := Letters(strings.Join(rotated, ""))
		if spelling != "" && !slices.Contains(spellings, spelling) {
			spellings = append(spellings, spelling)
		}
	}
	return spellings
}

// Letters gives the letters and digits of some text, in lower case and without accents.
func Letters(text string) string {
	return strings.Map(func(c rune) rune {
		isAccent := c >= '\u0300' && c <= '\u036f' // other marks are the vowels of their scripts
		if isAccent || !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFD.String(text))
}

// SameName reports whether two spellings could be of one name.
func SameName(a, b string) bool { return overlap(loosely(a), loosely(b)) }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(text string) bool { return slices.Contains(b, text) })
}
