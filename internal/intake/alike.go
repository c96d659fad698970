package intake

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.mau.fi/util/confusable"
	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/builtin"
)

// Alike reports whether a reader could take one name for the other. Two names in
// ASCII may differ by as little as bot1 and botl do, since anyone can type both.
func Alike(a, b string) bool {
	if visible(a) == visible(b) {
		return true
	}
	return skeleton(a) == skeleton(b) && !isASCII(a+b)
}

// skeleton is the same for names that are confusable under Unicode's UTS #39.
func skeleton(name string) string { return confusable.Skeleton(visible(name)) }

// visible gives what is seen of a name, in one normal form and with single spaces.
func visible(name string) string {
	name = strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, name)
	return strings.Join(strings.Fields(norm.NFKC.String(name)), " ")
}

func isInvisible(r rune) bool {
	const blankBraille = '\u2800'
	return r == blankBraille || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func isASCII(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
}

// withoutStrayInvisibles removes the invisible characters that change nothing in
// what precedes them. Those that Persian, Indic scripts and emoji need stay.
func withoutStrayInvisibles(name string) string {
	last := ' '
	return strings.Map(func(r rune) rune {
		keycap := r == '\ufe0f' && strings.ContainsRune("0123456789#*", last)
		switch {
		case !isInvisible(r):
			last = r
		case !keycap && (last < utf8.RuneSelf || unicode.In(last, unicode.Latin, unicode.Greek, unicode.Cyrillic)):
			return -1
		}
		return r
	}, name)
}

// builtinLike gives the built-in whose name this one could be taken for, or "".
func builtinLike(name string) string {
	shape := skeleton(name)
	for _, other := range builtin.Names() {
		if skeleton(other) == shape {
			return other
		}
	}
	return ""
}

// A nameSet holds names by their skeletons.
type nameSet map[string][]string

func (s nameSet) add(name string) { s[skeleton(name)] = append(s[skeleton(name)], name) }

// like gives a name in the set that is [Alike] this one, or "".
func (s nameSet) like(name string) string {
	for _, other := range s[skeleton(name)] {
		if Alike(name, other) {
			return other
		}
	}
	return ""
}
