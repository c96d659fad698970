package contest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// Feedback is all that one entrant may see of itself. It says nothing of others but their public names and the scores.
type Feedback struct {
	Contest, Title, Rules string
	// Settings have the limits, the scale and the handout, and neither paths nor names.
	Settings Settings
	// Limits has the times and the memory that the contest allows.
	Limits process.Limits
	Zone   Zone
	// Entrant has no likenesses.
	Entrant  Entrant
	Standing *results.Standing // nil until it is ranked
	Of       int               // how many have a rank
	Final    bool              // the standing and the record are the final's
	Record   []Meeting         // in the order of the rivals' standings
	Versions []Version         // the latest first
	Faults   []EntryFault      // of the version that is ranked

	// Result is the judgement of the version by which the entrant is described, with its mistakes.
	// It is nil while there is none, and so is Command, which repeats it from the entrant's own file.
	Result  *mark.Result
	Command string

	DeadlineText string // the entrant's own, with its time zone, or ""
	Open         bool   // it may hand in now
	Busy         bool   // more is to come: an entry waits to be judged or played
}

// A Meeting is an entrant's score at one table. An exact one has a Chance to win, and no matches.
type Meeting struct {
	Rivals        []string
	Matches, Wins int64
	Exact         bool
	Chance        float64
}

// Feedback gives the page of a link. The error for a token that opens none is [ErrNoLink].
func (c *Contest) Feedback(ctx context.Context, token string) (Feedback, error) {
	r, err := c.read(ctx)
	if err != nil {
		return Feedback{}, err
	}
	entrant, err := linked(r.Contest, token)
	if err != nil {
		return Feedback{}, err
	}
	d, err := r.describer()
	if err != nil {
		return Feedback{}, err
	}
	return c.feedback(ctx, d, entrant)
}

func (c *Contest) feedback(ctx context.Context, d describer, entrant entrantID) (Feedback, error) {
	e := d.entrant(entrant)
	deadline := deadlineOf(d.Contest, entrant)
	f := Feedback{
		Contest: d.Name, Title: d.Settings.Title, Rules: d.Settings.Rules, Settings: publicSettings(d.Settings),
		Limits: process.Limits{PerBot: d.Settings.PerBot}, Zone: Zone{d.zone},
		Entrant: e, Final: d.final != nil,
		DeadlineText: deadline.Text, Open: !d.Closed && !passed(deadline, c.now()),
	}
	for _, standing := range d.ranked.standings {
		if standing.Bot == e.Bot {
			f.Standing = &standing
		}
		if standing.Rank > 0 {
			f.Of++
		}
	}
	if f.Standing != nil {
		f.Record = d.recordOf(d.lineup.current(entrant))
		f.Faults = slices.DeleteFunc(d.faults(), func(fault EntryFault) bool { return fault.Bot != e.Bot })
	}
	f.Versions = c.versionsOf(d, entrant, f.Open)
	if e.entry == noEntry {
		return f, nil
	}
	v := d.version(e.entry)
	unmarked := e.Status == Rated && v.Result == nil
	f.Busy = e.Status == Waiting || unmarked || !d.Revealed && d.isPlaying()
	if v.Result == nil {
		return f, nil
	}
	f.Result = v.Result
	f.Command = d.markCommand(v, d.fileOf(e.entry))
	mistakes, err := c.mistakesOf(ctx, v.judgement)
	f.Result.Mistakes = append(f.Result.Mistakes, mistakes...)
	return f, err
}

// recordOf gives the meetings of an entry that is ranked.
func (d describer) recordOf(entry entryID) (meetings []Meeting) {
	own := d.entries.botOf(entry)
	var tables []seatedTable
	for _, t := range d.ranked.tables {
		if slices.Contains(t.bots, own) {
			tables = append(tables, t)
		}
	}
	byRank := func(a, b botID) int {
		return cmp.Compare(d.ranked.scores[a].standing.Rank, d.ranked.scores[b].standing.Rank)
	}
	rivalsAt := func(t seatedTable) []botID {
		return slices.DeleteFunc(slices.Clone(t.bots), func(bot botID) bool { return bot == own })
	}
	slices.SortStableFunc(tables, func(a, b seatedTable) int { return slices.CompareFunc(rivalsAt(a), rivalsAt(b), byRank) })
	for _, t := range tables {
		shown := t.shown()
		seat := slices.Index(t.bots, own)
		m := Meeting{Matches: shown.Matches, Wins: shown.Wins[seat], Exact: shown.Exact}
		if m.Exact {
			m.Chance = shown.Chances[seat]
		}
		for _, rival := range rivalsAt(t) {
			m.Rivals = append(m.Rivals, d.publicNameOf(rival))
		}
		meetings = append(meetings, m)
	}
	return meetings
}

// publicNameOf gives the first public name of those who have a ranked bot.
func (d describer) publicNameOf(bot botID) string {
	var names []string
	for _, entry := range d.ranked.entries[bot] {
		names = append(names, d.entries.publicNameOf(entry))
	}
	return slices.Min(names)
}

// fileOf names an entry as its entrant has it.
func (r *reading) fileOf(entry entryID) string {
	e := r.Entry(entry)
	stored := manifestOf(e)
	if stored.Lone {
		return cmp.Or(e.File, stored.Entry)
	}
	return cmp.Or(e.File, "YOUR-BOT")
}

// markCommand gives the command that repeats the judgement of a version, which an argument names.
func (r *reading) markCommand(v Version, argument string) string {
	if strings.HasPrefix(argument, "-") {
		argument = "./" + argument
	}
	words := []string{"dicearena", "mark", argument, "--rules", r.Settings.Rules}
	if seed := v.judgement.Seed; seed != "" && seed != v.Version {
		words = append(words, "--seed", seed)
	}
	if !r.Settings.NoSolver {
		words = append(words, "--no-solver=false")
	}
	if v.judgement.AnyForfeits {
		words = append(words, "--any-forfeits")
	}
	words = append(words, limitFlags(r.Settings.PerBot)...)
	return commandLine(words, text.ShellWord) + r.scale().Flags()
}
