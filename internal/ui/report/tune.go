package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/analysis/tune"
	"github.com/dicearena/dicearena/internal/text"
)

const (
	plotBar      = 36
	skippedShown = 3
)

// Tuning prints the strongest options, and what each does. The trials are the main list.
func Tuning(w io.Writer, format Format, r tune.Result) error {
	return Print(w, format, r, r.Trials, func(p *Page) {
		p.Heading("The options of " + r.Bot)
		tried := text.Plural(len(r.Trials)+len(r.Skipped), "candidate")
		switch {
		case r.EveryCandidate:
			tried += ", which is all of them"
		case r.Interrupted:
			tried += ", until it was interrupted"
		}
		p.Textf("Rules %s; against %s; %s.", r.Rules, r.Against, tried)
		for _, e := range r.Effects {
			p.effect(e, r.EloLead == nil)
		}
		if slices.ContainsFunc(r.Effects, func(e tune.Effect) bool { return !e.None }) {
			p.Text(plotLegend(r))
		}
		p.skipped(r.Skipped)
		p.Heading("The strongest")
		p.Text(tunedStrength(r))
		p.Block(text.ShellWord(r.Argument))
	})
}

func (p *Page) effect(e tune.Effect, points bool) {
	if e.None {
		p.Textf("%s changes nothing: candidates that differed only in it were equally strong. Does the bot read --%[1]s?", e.Option)
		return
	}
	unit := "Elo"
	digits := 1
	if points {
		unit = "Points"
		digits = 2
	}
	byLead := func(a, b tune.Plotted) int { return cmp.Compare(a.Lead.Value(), b.Lead.Value()) }
	low := slices.MinFunc(e.Plot, byLead).Lead.Value()
	high := slices.MaxFunc(e.Plot, byLead).Lead.Value()
	rows := make([][]string, len(e.Plot))
	for i, row := range e.Plot {
		share := 1.0
		if high > low {
			share = 0.05 + 0.95*(row.Lead.Value()-low)/(high-low)
		}
		rows[i] = []string{row.Value, fmt.Sprintf("%+.*f", digits, row.Lead.Value()), shareBar(share, plotBar), ""}
		if row.Best {
			rows[i][3] = "← best"
		}
	}
	p.Grid([]Column{{Title: e.Option, Wraps: true}, {Title: unit, Right: true}, {}, {}}, rows)
}

func plotLegend(r tune.Result) string {
	legend := "Bars run from a plot's weakest row to its strongest."
	if len(r.Effects) > 1 {
		legend += " A row is the strongest candidate at or near that value, whatever its other options."
	}
	if slices.ContainsFunc(r.Trials, func(t tune.Trial) bool { return t.Matches > 0 }) {
		legend += " The figures are from the dice of the search, which flatter its winner."
	}
	return legend
}

func (p *Page) skipped(skipped []tune.Skipped) {
	if len(skipped) == 0 {
		return
	}
	p.Heading("Skipped for a fault: " + text.Plural(len(skipped), "candidate"))
	for _, s := range skipped[:min(len(skipped), skippedShown)] {
		p.Textf("%s failed (%s):", s.Argument, s.Reason)
		p.Block(shortDetail(s.Detail) + reproduce.SeeItWith(s.Command))
	}
	if len(skipped) > skippedShown {
		p.Text("--format json lists them all.")
	}
}

func tunedStrength(r tune.Result) string {
	lead := leadOf(r.EloLead, r.PointsLead)
	verb := "leads"
	if lead.mid < 0 {
		lead = lead.reversed()
		verb = "trails"
	}
	if r.Exact {
		return fmt.Sprintf("It %s %s by %s, exactly. Name it as:", verb, r.Against, lead.exact())
	}
	return fmt.Sprintf("It %s %s by %s, in %s on fresh dice. That is an estimate, since %s. Name it as:",
		verb, r.Against, lead.estimated(), text.Plural(r.Matches, "luck-adjusted match"), r.Why)
}
