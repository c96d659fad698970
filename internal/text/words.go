package text

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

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

// SmallPercent is [Percent] for a chance that matters however small it is. It keeps two digits.
func SmallPercent(chance float64) string {
	const least = 1e-6
	switch {
	case chance == 0 || chance >= 0.01:
		return Percent(chance)
	case chance < least:
		return "<0.0001%"
	}
	decimals := 1 - int(math.Floor(math.Log10(100*chance)))
	return fmt.Sprintf("%.*f%%", decimals, 100*chance)
}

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

// Rounded writes a time as flags take it, such as "1.5s" or "37µs", to so many digits.
func Rounded(d time.Duration, digits int) string {
	unit := time.Duration(1)
	for float64(d/unit) >= math.Pow10(digits) {
		unit *= 10
	}
	return d.Round(unit).String()
}

// Capital raises a first letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
