package text

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë 骰子 👩\u200d🔬":       "Zoë 骰子 👩\u200d🔬",
		"a\x1b[2Jb\r\n\t":       `a\x1b[2Jb\r\n\t`,
		"\u202eabc\u2066\u061c": `\u202eabc\u2066\u061c`,
		"\u009b\x7f\u2028":      `\u009b\x7f\u2028`,
		"\xff\x9b\ufffd":        `\xff\x9b` + "\ufffd",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
	got := CleanLines("a\r\n\tb\rc")
	want := "a\n    b\\rc"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":               {""},
		"one two three":  {"one two", "three"},
		"abcdefghij k":   {"abcdefg", "hij k"},
		"骰子骰子骰":          {"骰子骰", "子骰"},
		"abcdefe\u0301x": {"abcdefe\u0301", "x"},
	} {
		if got := Wrap(text, 7); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAbbreviatedNamesStillDiffer(t *testing.T) {
	names := []string{"short", "cs101-2026-spring-team-01", "cs101-2026-spring-team-02", "the-class-of-ana-final-version", "the-class-of-bo-final-version", "骰子骰子骰子骰子骰子"}
	want := []string{"short", "cs101-…am-01", "cs101-…am-02", "the-…-of-an…", "the-…-of-bo…", "骰子骰…骰子"}
	if got := Abbreviate(names, 12); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add("\x1b]0;x\a 骰 \u202e\xff", 5)
	f.Add("  a  b ", 0)
	f.Fuzz(func(t *testing.T, text string, width int) {
		clean := Clean(text)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, Hidden) || Clean(clean) != clean {
			t.Fatalf("Clean(%q) = %q", text, clean)
		}
		if lines := Wrap(clean, width%100); strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(clean, " ", "") {
			t.Fatalf("wrapping %q gave %q", clean, lines)
		}
	})
}

func TestFigures(t *testing.T) {
	for i, c := range [][2]string{
		{Rounded(37449*time.Nanosecond, 2), "37µs"}, {Rounded(1250*time.Millisecond, 4), "1.25s"}, {Capital("élan"), "Élan"},
		{Plural(1, "match"), "1 match"}, {Plural(2000, "match"), "2,000 matches"}, {Plural(0, "bot"), "0 bots"},
		{Series([]string{"a", "b", "c"}, "or"), "a, b or c"}, {Series(nil, "or"), ""}, {Shorten("骰子骰子", 6), "骰子…"},
		{Duration(20 * time.Millisecond), "0.02 s"}, {Duration(59600 * time.Millisecond), "1 min 0 s"},
		{Duration(150 * time.Minute), "2 h 30 min"}, {Duration(100 * time.Hour), "4 days"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}
