package web

import (
	"fmt"
	"html/template"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/sdk"
)

func functions() template.FuncMap {
	return template.FuncMap{
		"count":        text.Count[int64],
		"plural":       text.Plural[int],
		"plural64":     text.Plural[int64],
		"percent":      percent,
		"smallPercent": text.SmallPercent,
		"matchesOf":    standing.Matches,
		"missed":       standing.Missed,
		"winsOf":       standing.Wins,
		"forfeitsOf":   standing.Forfeits,
		"signed":       signed,
		"duration":     func(seconds float64) string { return text.Duration(time.Duration(seconds * float64(time.Second))) },
		"short":        standing.ShortVersion,
		"next":         func(n int) int { return n + 1 },
		"at":           func(x float64) string { return fmt.Sprintf("%.2f%%", x) },
		"date":         date,
		"fixed":        func(digits int, x float64) string { return strconv.FormatFloat(x, 'f', digits, 64) },
		"mark":         mark.Format,
		"mebibytes":    func(bytes int) string { return fmt.Sprintf("%d MiB", bytes>>20) },
		"contestURL":   ContestPath,
		"card":         play.Cards.Face,
		"capital":      text.Capital,
		"next64":       func(n int64) int64 { return n + 1 },
		"handName":     func(h sdk.Hand) string { return play.HandName(sdk.Rules{}, h) },
		"title":        play.Title,
		"terms":        terms,
		"describe":     describe,
		"estimated":    estimated,
		"ranking":      play.Ranking,
		"hasPoints":    func(rules sdk.Rules) bool { return hand.Rules(rules).HasPoints() },
		"breakable":    breakable,
		"faultLabel":   faultLabel,
		"botURL":       botURL,
		"ladderURL":    ladderURL,
	}
}

// faultLabel words a fault's reason for students. Only Go calls an uncaught error a panic.
func faultLabel(reason string) string {
	if reason == process.Panic {
		return "error"
	}
	return reason
}

func date(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

func percent(part, whole int64) string {
	if whole == 0 {
		return "–"
	}
	return text.Percent(float64(part) / float64(whole))
}

func signed(n int) string {
	if n == 0 {
		return "0"
	}
	return strings.Replace(fmt.Sprintf("%+d", n), "-", "−", 1)
}

// breakable lets a name wrap after an underscore, as it does after a hyphen, and so not within a word.
func breakable(name string) template.HTML {
	return template.HTML(strings.ReplaceAll(template.HTMLEscapeString(name), "_", "_<wbr>"))
}

// A name travels in the query, where no browser takes ".." for a folder.
func botURL(name string) string { return "/bot?name=" + url.QueryEscape(name) }

func ladderURL(rules string) string {
	if rules == (sdk.Rules{}).String() {
		return "/"
	}
	return "/?rules=" + url.QueryEscape(rules)
}

// describe gives all the rules in words.
func describe(rules sdk.Rules) string { return play.Title(rules) + " · " + terms(rules) }

func terms(rules sdk.Rules) string { return strings.Join(play.Terms(rules), " · ") }

// sentence dresses an error's message for a page.
func sentence(line string) string {
	if !strings.HasSuffix(line, "?") && !strings.HasSuffix(line, ".") {
		line += "."
	}
	return text.Capital(line)
}
