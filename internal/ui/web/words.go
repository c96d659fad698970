package web

import (
	"fmt"
	"html/template"
	"math"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

func functions() template.FuncMap {
	return template.FuncMap{
		"count":     humanize.Comma,
		"plural":    func(n int, one, many string) string { return plural(int64(n), one, many) },
		"plural64":  plural,
		"percent":   percent,
		"signed":    signed,
		"duration":  duration,
		"short":     shortVersion,
		"next":      func(n int) int { return n + 1 },
		"at":        func(x float64) string { return fmt.Sprintf("%.2f%%", x) },
		"date":      func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
		"card":      play.Cards.Face,
		"capital":   capital,
		"next64":    func(n int64) int64 { return n + 1 },
		"handName":  func(h sdk.Hand) string { return play.HandName(sdk.Rules{}, h) },
		"botURL":    botURL,
		"ladderURL": ladderURL,
	}
}

func plural(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(n) + " " + many
}

func percent(part, whole int64) string {
	if whole == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func signed(n int) string {
	if n == 0 {
		return "0"
	}
	return strings.Replace(fmt.Sprintf("%+d", n), "-", "−", 1)
}

func duration(seconds float64) string {
	if seconds < 60 {
		return fmt.Sprintf("%.2f s", seconds)
	}
	return (time.Duration(math.Round(seconds)) * time.Second).String()
}

func shortVersion(version string) string { return version[:min(len(version), 8)] }

// A name travels in the query, where no browser takes ".." for a folder.
func botURL(name string) string { return "/bot?name=" + url.QueryEscape(name) }

func ladderURL(rules string) string {
	if rules == (sdk.Rules{}).String() {
		return "/"
	}
	return "/?rules=" + url.QueryEscape(rules)
}

func gameName(rules sdk.Rules) string {
	if rules.Pointy() {
		return "Pointy Poker Dice"
	}
	return "Dice Poker"
}

// describe says in a line how a match is won.
func describe(rules sdk.Rules) string {
	text := fmt.Sprintf("%d players", rules.Players())
	if rules.Players() == 1 {
		text = "Solitaire"
	}
	if rules.Pointy() {
		text += ", most points in " + plural(int64(rules.Rounds()), "round", "rounds")
	} else {
		text += ", first to " + plural(int64(rules.Wins()), "round", "rounds")
	}
	if rules.Ante() > 0 {
		text += ", an ante of " + plural(int64(rules.Ante()), "chip", "chips")
	}
	return text
}

// capital raises a first letter.
func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence dresses an error's message for a page.
func sentence(text string) string {
	if !strings.HasSuffix(text, "?") && !strings.HasSuffix(text, ".") {
		text += "."
	}
	return capital(text)
}
