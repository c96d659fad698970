package report

import (
	"errors"
	"io"
	"math"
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
	if got, want := CleanLines("a\r\n\tb\rc"), "a\n    b\\rc"; got != want {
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

func FuzzTextStaysText(f *testing.F) {
	f.Add("\x1b]0;x\a 骰 \u202e\xff", 5)
	f.Add("  a  b ", 0)
	f.Fuzz(func(t *testing.T, text string, width int) {
		clean := Clean(text)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, hidden) || Clean(clean) != clean {
			t.Fatalf("Clean(%q) = %q", text, clean)
		}
		if lines := Wrap(clean, width%100); strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(clean, " ", "") {
			t.Fatalf("wrapping %q gave %q", clean, lines)
		}
	})
}

func TestFigures(t *testing.T) {
	for i, c := range [][2]string{
		{Bar(0, 4), ""}, {Bar(math.NaN(), 4), ""}, {Bar(1e-9, 4), "▏"}, {Bar(0.625, 4), "██▌"}, {Bar(7, 4), "████"},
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

func TestFormats(t *testing.T) {
	var f Format
	if err := f.Set(" JSON"); err != nil || f != JSON {
		t.Errorf("got %v, %v", f, err)
	}
	if err := f.Set("html"); err == nil || !strings.Contains(err.Error(), "table, json, csv or markdown") || f != JSON {
		t.Errorf("got %v, %v", f, err)
	}
	var page FormatOrHTML
	if err := page.Set("html"); err != nil || page.Format != HTML {
		t.Errorf("got %v, %v", page, err)
	}
}

func TestSpreadsheetsRunNothing(t *testing.T) {
	type item struct {
		Name  string `json:"name"`
		Chips int    `json:"chips"`
	}
	var list []item
	for _, name := range []string{"=1+1", "+1", "-1", "@a", "\t=1", "\r=1", " =1", "a=1"} {
		list = append(list, item{name, -1})
	}
	want := "name,chips\n'=1+1,-1\n'+1,-1\n'-1,-1\n'@a,-1\n'    =1,-1\n\\r=1,-1\n' =1,-1\na=1,-1\n"
	if got := printed(t, func(w io.Writer) error { return WriteCSV(w, list) }); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, format := range []Format{Table, JSON, CSV, Markdown} {
		if err := Tournament(fullDisk{}, format, sample(2, "a", "b")); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
