package web

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// display says how results are to be shown.
type display struct {
	alone bool // as a file, with no server behind it
	query url.Values
}

func (f display) allVersions() bool { return f.query.Get("versions") == "all" }

// block gives the place, from 0, at which the cross table's rows or columns begin.
func (f display) block(side string, bots int) int {
	place, _ := strconv.Atoi(f.query.Get(side))
	return min(max(place, 0), bots-1) / crossSpan * crossSpan
}

func (f display) blockURL(rows, columns int) string {
	query := url.Values{}
	maps.Copy(query, f.query)
	query.Set("rows", strconv.Itoa(rows))
	query.Set("columns", strconv.Itoa(columns))
	return "?" + query.Encode() + "#heat"
}

// standings are the rows of a ladder or a tournament, with their plot.
type standings struct {
	Rows   []standingsRow
	Scale  scale
	Anchor float64 // where reference stands on the scale, or 0
	Linked bool
	BySeat bool // there is room for a rate from each seat

	Solitaire, HasPoints, Ante                     bool
	Forfeits, Strikes, Close, Unanchored, AnyPrior bool
	AnyExact, AnyPlayed                            bool // among the bots' tables

	list []results.Standing
}

type standingsRow struct {
	results.Standing
	score
	Label       string   // the name, and the version where names repeat
	Short       string   // Label, cut to fit the cross table
	Plot        interval // percent of the scale
	ChipsAMatch string
	InDoubt     bool // luck may have put it above the next
}

// A score is the figure that ranks a bot: its Elo, or its mean points in solitaire.
type score struct {
	interval
	Value, Margin, Range string
}

func scoreOf(s results.Standing) score {
	var v interval
	decimals := 0
	switch {
	case s.Rating != nil:
		v = interval{s.EloLow, s.Elo, s.EloHigh}
		if v.High > v.Low && v.High-v.Low < 2 {
			decimals = 1
		}
	case s.Points != nil:
		v = interval{s.MeanPointsLow, s.MeanPoints, s.MeanPointsHigh}
		decimals = 2
	}
	shown := score{
		interval: v,
		Value:    fmt.Sprintf("%.*f", decimals, v.Mid),
		Margin:   fmt.Sprintf("±%.*f", decimals, max(v.High-v.Mid, v.Mid-v.Low)),
		Range:    fmt.Sprintf("%.*f to %.*f", decimals, v.Low, decimals, v.High),
	}
	if s.Exact && v.Low == v.High {
		shown.Value = fmt.Sprintf("%.*f", max(decimals, 1), v.Mid)
		shown.Margin = "exact"
		shown.Range = shown.Value + " exactly"
	}
	if isAnchor(s) {
		shown.Margin = "anchor"
		shown.Range = shown.Value + " by definition"
	}
	return shown
}

func isAnchor(s results.Standing) bool {
	return s.Bot == builtin.Anchor && s.Rating != nil && s.EloLow == s.EloHigh
}

// newStandings is nil without standings.
func newStandings(rules sdk.Rules, list []results.Standing, f display) *standings {
	if len(list) == 0 {
		return nil
	}
	b := &standings{
		Linked:    !f.alone,
		BySeat:    rules.Players() <= 3,
		Solitaire: rules.Players() == 1,
		HasPoints: hand.Rules(rules).HasPoints(),
		Ante:      rules.Ante() > 0,
		list:      list,
	}
	intervals := make([]interval, len(list))
	for i, s := range list {
		intervals[i] = scoreOf(s).interval
	}
	b.Scale = scaleOf(intervals)
	labels := standing.Labels(list)
	shortLabels := text.Abbreviate(labels, crossName)
	for i, s := range list {
		row := standingsRow{
			Standing: s, score: scoreOf(s), Label: labels[i], Short: shortLabels[i],
			Plot: b.Scale.place(intervals[i]), ChipsAMatch: standing.Chips(s), InDoubt: standing.InDoubt(list, i),
		}
		if isAnchor(s) {
			b.Anchor = row.Plot.Mid
		}
		b.Forfeits = b.Forfeits || row.EverForfeits()
		b.AnyExact = b.AnyExact || s.Chances != nil
		b.AnyPlayed = b.AnyPlayed || !s.Exact
		b.Strikes = b.Strikes || s.Strikes > 0
		b.Close = b.Close || row.InDoubt
		b.Unanchored = b.Unanchored || s.Rating != nil && !s.Anchored
		b.AnyPrior = b.AnyPrior || s.Rating != nil && s.Prior
		b.Rows = append(b.Rows, row)
	}
	return b
}

// A podiumPlace is one of the three best. Bots that the data cannot separate share a place.
type podiumPlace struct {
	standingsRow
	Place int
	Close string // a neighbour from which it is not separated
}

// Podium is the three best, where there is a field behind them. A bot that takes no rank has no place on it.
func (b *standings) Podium() (podium []podiumPlace) {
	const places = 3
	if len(b.Rows) <= places {
		return nil
	}
	separated := true // from the last on the podium
	for i, row := range b.Rows {
		if row.Rank == 0 || len(podium) == places {
			separated = separated || row.Separated
			continue
		}
		place := podiumPlace{standingsRow: row, Place: len(podium) + 1}
		if !separated {
			place.Place = podium[len(podium)-1].Place
		}
		if i > 0 && b.Rows[i-1].InDoubt {
			place.Close = b.Rows[i-1].Label
		} else if row.InDoubt {
			place.Close = b.Rows[i+1].Label
		}
		podium = append(podium, place)
		separated = row.Separated
	}
	return podium
}

// EverForfeits reports whether the bot has forfeited a match, or has a chance to.
func (r standingsRow) EverForfeits() bool {
	return r.Forfeits > 0 || r.Chances != nil && r.ForfeitChance > 0
}

// SeatRates gives the share of matches won from each seat.
func (r standingsRow) SeatRates() string {
	rates := make([]string, len(r.SeatWins))
	for seat := range rates {
		rates[seat] = fmt.Sprintf("%.0f", 100*standing.SeatShare(r.Standing, seat))
	}
	return strings.Join(rates, " · ")
}
