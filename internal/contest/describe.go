package contest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// A describer puts a reading into the terms that people are shown.
type describer struct {
	*reading
	ranked *ranking
	// fillsTable is false if too few bots are ready for any to have a table.
	fillsTable bool
}

func (r *reading) describer() (describer, error) {
	ranked, err := r.ranking()
	return describer{r, ranked, planner{r}.fillsTable(r.lineup.playing())}, err
}

func (r *reading) describe() (State, error) {
	d, err := r.describer()
	if err != nil {
		return State{}, err
	}
	s := d.withoutTables()
	s.Tables = d.ranked.shown()
	return s, nil
}

// withoutTables gives the rest of the state. In a large contest the tables are nearly all the work.
func (d describer) withoutTables() State {
	r := d.reading
	scale := r.scale().WithDefaults()
	s := State{
		Name:            r.Name,
		Title:           r.Settings.Title,
		Rules:           r.Settings.Rules,
		NoSolver:        r.Settings.NoSolver,
		Exact:           r.Settings.Exact,
		PublicNames:     r.Settings.PublicNames,
		Points:          scale.Points,
		PassPoints:      *scale.PassPoints,
		Precision:       scale.Precision,
		Settings:        r.Settings,
		MatchesPerTable: emptyPlan(r.Settings, r.rules).MatchesPerTable(),
		Deadline:        timeOf(r.Deadline),
		DeadlineText:    r.Deadline.Text,
		Zone:            Zone{r.zone},
		Closed:          r.Closed,
		Commitment:      commitment(r.Secret),
		EarlierCloses:   r.earlierCloses(),
		Standings:       append([]results.Standing{}, d.ranked.standings...),
		Entrants:        []Entrant{},
		Faults:          d.faults(),
		Log:             slices.Clone(r.Log),
		Playing:         r.isPlaying(),
	}
	for i := range s.Log {
		s.Log[i].Time = s.Log[i].Time.Truncate(time.Second)
	}
	if r.Revealed {
		s.Secret = &r.Secret
		s.Seed = new(planner{r}.finalSeed())
	}
	if r.final != nil {
		s.Final = new(int64(r.final.ID))
	}
	if r.Revealed && r.final != nil {
		s.Seed = &r.final.Seed
	}
	for _, id := range entrantsOf(r.Contest) {
		s.Entrants = append(s.Entrants, d.entrant(id))
	}
	slices.SortFunc(s.Entrants, func(a, b Entrant) int { return strings.Compare(a.Bot, b.Bot) })
	d.noteLikenesses(s.Entrants)
	return s
}

// earlierCloses gives each that was undone, with its last final.
func (r *reading) earlierCloses() []EarlierClose {
	closes := []EarlierClose{}
	var since record.ChangeID
	for _, ended := range r.Amendments.Secrets {
		undone := EarlierClose{Commitment: commitment(ended.Secret), Secret: ended.Secret}
		undone.Reopened = r.Log[ended.Until-1].Time.Truncate(time.Second)
		for _, t := range r.Tournaments {
			if t.Stage == record.Final && since <= t.AsOf && t.AsOf < ended.Until {
				undone.Final = new(int64(t.ID))
				undone.Seed = &t.Seed
			}
		}
		closes = append(closes, undone)
		since = ended.Until
	}
	return closes
}

func (d describer) entrant(id entrantID) Entrant {
	who := d.Entrant(id)
	e := Entrant{Bot: who.Name, Alias: who.Alias, Status: Missing, SameAs: []string{}, Extension: timeOf(who.Extension), id: id}
	e.Students = student.ToPrint(studentsOf(*who))
	e.entry = d.lineup.described(id)
	if e.entry == noEntry {
		return e
	}
	v := d.version(e.entry)
	e.Version = &v.Version
	e.Entered = &v.Entered
	e.Status = v.Status
	e.Late = manifestOf(d.Entry(e.entry)).Late
	if v.Status == Rated && v.Result != nil {
		e.Share = v.Result.Share
		e.Mark = v.Result.Mark
		e.MarkLow = v.Result.MarkLow
		e.MarkHigh = v.Result.MarkHigh
	}
	reasons := []string{v.Reason, d.whyAnotherIsRanked(e), d.whyNotTheLast(v)}
	if s := d.scoreOf(d.lineup.current(id)); s != nil && s.matches < s.planned {
		e.FewMatches = true
		few := fmt.Sprintf("its rank rests on %s of %s", text.Count(s.matches), text.Plural(s.planned, "match"))
		reasons = append(reasons, few)
	}
	reasons = slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" })
	if len(reasons) > 0 {
		e.Reason = new(strings.Join(reasons, "\n"))
	}
	return e
}

// scoreOf gives that of an entry's bot, or nil if it is not ranked.
func (d describer) scoreOf(entry entryID) *score {
	if entry == noEntry {
		return nil
	}
	return d.ranked.scores[d.entries.botOf(entry)]
}

func (d describer) whyAnotherIsRanked(e Entrant) string {
	current := d.lineup.current(e.id)
	if current == noEntry || d.entries.botOf(current) == d.entries.botOf(e.entry) {
		return ""
	}
	version := short(d.entries.versionOf(current))
	if d.lineup.unranked(e.entry) {
		return fmt.Sprintf("version %s is ranked in its place", version)
	}
	return fmt.Sprintf("version %s is rated until this one has played", version)
}

func (d describer) whyNotTheLast(v Version) string {
	last := d.version(d.entries.of(d.Entry(v.entry).Entrant)[0])
	if last.entry == v.entry || last.Status != Disqualified {
		return ""
	}
	return fmt.Sprintf("version %s stays, since the later %s is disqualified: %s", short(v.Version), short(last.Version), last.Reason)
}

func (d describer) version(entry entryID) Version {
	e := d.Entry(entry)
	first := d.Entry(d.entries.original(entry))
	v := Version{Version: e.Version, Entered: first.Entered.Truncate(time.Second), File: e.File, entry: entry}
	if e.File != "" {
		v.Warnings = manifestOf(e).Warnings
	}
	if d.noteDisqualification(&v) {
		return v
	}
	v.judgement = d.lineup.measure(entry)
	v.Result = d.resultOf(entry, v.judgement)
	switch entry {
	case d.lineup.newest(e.Entrant):
		v.Counts = true
		v.Status, v.Reason = d.statusOf(entry)
	case d.lineup.current(e.Entrant):
		v.Status = Rated
	default:
		v.Status = Replaced
	}
	if v.Status != Waiting && d.lineup.unranked(entry) {
		out := d.lineup.ejection(entry)
		v.Unranked = true
		v.Reason = "this version keeps its mark, but loses its rank: " + out.Detail
		v.noteWhere(out)
	}
	return v
}

// noteDisqualification reports whether a version is disqualified, and then says why.
func (d describer) noteDisqualification(v *Version) bool {
	e := d.Entry(v.entry)
	out := d.lineup.ejection(v.entry)
	against := d.lineup.against(v.entry)
	switch {
	case e.Refused != "":
		v.Reason = e.Refused + ": " + e.Detail
	case against != nil && !d.lineup.isFixed(v.entry):
		v.Reason = reasonOf(against.Judgement)
		v.View = against.Faults[0].View
		v.judgement = against
		v.Result = d.resultOf(v.entry, against)
	case out != nil && !out.amongRivals && !e.Forced:
		v.Reason = out.Reason + ": " + out.Detail
		v.noteWhere(out)
	default:
		return false
	}
	v.Status = Disqualified
	return true
}

// noteWhere gives a version the view and the match at which it was stopped.
func (v *Version) noteWhere(out *stop) {
	v.View = out.View
	if out.Match != 0 {
		v.Tournament = int64(out.tournament)
		v.Match = out.Match
	}
}

// reasonOf adds what the bot printed as it failed.
func reasonOf(j mark.Judgement) string {
	if j.Status != mark.Disqualified || j.Faults[0].Output == "" {
		return j.Reason
	}
	return j.Reason + "\nIts last output:\n" + j.Faults[0].Output
}

// resultOf gives an entry's judgement as the mark command would, or nil for none.
func (r *reading) resultOf(entry entryID, j *judgement) *mark.Result {
	if j == nil {
		return nil
	}
	e := r.Entry(entry)
	who := r.Entrant(e.Entrant)
	bot := manifest.Manifest{Name: who.Name, Version: e.Version, Record: manifestOf(e), By: personOf(*who)}
	return new(j.Result(bot, r.scale()))
}

// statusOf gives that of an entry which is to count, with its reason.
func (d describer) statusOf(entry entryID) (Status, string) {
	l := d.lineup
	isRanked := d.scoreOf(entry) != nil
	if occasion, lacking := l.lacks(entry); lacking {
		attempt := l.found(entry, occasion)
		neverJudged := l.found(entry, record.HandIn) == nil && attempt == nil
		switch {
		case isRanked && (neverJudged || l.isFixed(entry)):
			return Rated, "" // it has played under a release that judged no entry
		case attempt != nil && !attempt.stored.Settled:
			return Waiting, attempt.Reason
		case l.stall(entry) != nil:
			return Waiting, l.stall(entry).Detail
		}
		return Waiting, ""
	}
	measure := l.measure(entry)
	switch {
	case measure.Status != mark.Rated && l.isFixed(entry):
		return Rated, "it has no mark: " + reasonOf(measure.Judgement)
	case measure.Status != mark.Rated:
		return Waiting, measure.Reason
	case l.unranked(entry):
		return Rated, ""
	case l.ejection(entry) != nil:
		return Rated, "it counts by the organiser's choice, but has no rank: " + l.ejection(entry).Detail
	case isRanked:
		return Rated, ""
	case l.stall(entry) != nil:
		return Waiting, l.stall(entry).Detail
	case !d.awaitsRank(entry):
		return Rated, ""
	case l.speedOf(entry) == slow:
		return Rated, "it is slow, so its rank is yet to come"
	}
	return Waiting, ""
}

// awaitsRank reports whether a table is to come for an entry that has none.
func (d describer) awaitsRank(entry entryID) bool {
	if !d.Revealed {
		return d.fillsTable
	}
	return d.final != nil && !d.lineup.inFinal(entry)
}
