package contest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
)

// A describer puts a reading into the terms that people are shown.
type describer struct{ *reading }

func (d describer) describe() (State, error) {
	s := State{
		Name:            d.Name,
		Title:           d.Settings.Title,
		Rules:           d.Settings.Rules,
		NoSolver:        d.Settings.NoSolver,
		MatchesPerTable: emptyPlan(d.Settings, d.rules).MatchesPerTable(),
		Deadline:        timeOf(d.Deadline),
		DeadlineText:    d.Deadline.Text,
		Closed:          d.Closed,
		Commitment:      commitment(d.Secret),
		Entrants:        []Entrant{},
		Faults:          d.faults(),
		Log:             slices.Clone(d.Log),
		Playing:         slices.ContainsFunc(d.Tournaments, func(t *store.ContestTournament) bool { return !t.Finished }),
	}
	for i := range s.Log {
		s.Log[i].Time = s.Log[i].Time.Truncate(time.Second)
	}
	if d.Revealed {
		s.Secret = &d.Secret
		s.Seed = new(planner(d).finalSeed())
	}
	if d.final != nil {
		s.Final = new(int64(d.final.ID))
	}
	var err error
	s.Standings, s.Tables, err = d.standings()
	if err != nil {
		return State{}, err
	}
	for _, id := range entrantsOf(d.Contest) {
		ranked := s.StandingOf(d.Entrant(id).Name) != nil
		s.Entrants = append(s.Entrants, d.entrant(id, ranked))
	}
	slices.SortFunc(s.Entrants, func(a, b Entrant) int { return strings.Compare(a.Bot, b.Bot) })
	d.noteLikenesses(s.Entrants)
	return s, nil
}

func (d describer) entrant(id entrantID, ranked bool) Entrant {
	who := d.Entrant(id)
	e := Entrant{Bot: who.Name, Status: Missing, SameAs: []string{}, Extension: timeOf(who.Extension), id: id}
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
	var reasons []string
	if e.Status == Rated && !ranked {
		e.Status = Waiting
		reasons = append(reasons, "it has played no match that counts")
	} else if v.Reason != "" {
		reasons = append(reasons, v.Reason)
	}
	current := d.lineup.current(id)
	if current != noEntry && d.entries.botOf(current) != d.entries.botOf(e.entry) {
		rated := short(d.entries.versionOf(current))
		reasons = append(reasons, fmt.Sprintf("version %s is rated until this one has played", rated))
	}
	last := d.version(d.entries.of(id)[0])
	if last.entry != e.entry && last.Status == Disqualified {
		const stays = "version %s stays, since the later %s is disqualified: %s"
		reasons = append(reasons, fmt.Sprintf(stays, short(v.Version), short(last.Version), last.Reason))
	}
	if reasons != nil {
		e.Reason = new(strings.Join(reasons, "\n"))
	}
	return e
}

func (d describer) version(entry entryID) Version {
	e := d.Entry(entry)
	v := Version{Version: e.Version, Entered: e.Entered.Truncate(time.Second), File: e.File, entry: entry}
	why, judged := d.verdictOn(entry)
	leftOutOfFinal := judged && d.final != nil
	switch {
	case judged && why.Reason != record.Waiting:
		v.Status = Disqualified
		v.Reason = why.Reason + ": " + why.Detail
		v.View = why.View
		if why.Match != 0 {
			v.Tournament = int64(why.tournament)
			v.Match = why.Match
		}
	case entry == d.lineup.current(e.Entrant) && !leftOutOfFinal:
		v.Status = Rated
	case entry == d.lineup.described(e.Entrant):
		v.Status = Waiting
		v.Reason = why.Detail
	default:
		v.Status = Replaced
	}
	return v
}

// verdictOn gives the final's verdict on an entry that was in it, and the ladder's on any other.
func (d describer) verdictOn(entry entryID) (why verdict, judged bool) {
	entrant := d.Entry(entry).Entrant
	if d.final == nil || entry != d.lineup.current(entrant) {
		why, judged = d.ladder.verdicts[entry]
		return why, judged
	}
	out := d.lineup.finalist(entrant).Disqualified
	if out == nil {
		return verdict{}, false
	}
	return verdict{Disqualification: *out, tournament: d.final.ID}, true
}
