package contest

import (
	"path"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
)

// This file tells what is new in a download from what an earlier one brought.

// A submission is a bot of a class, with the entry that it would make.
type submission struct {
	manifest.Manifest
	entry record.Entry
}

// isIn reports whether an entry has the submission's files. The version of what is no bot does not show that.
func (s submission) isIn(e record.Entry) bool {
	return e.Version == s.entry.Version && (s.Problem() == "" || e.Hash == s.entry.Hash)
}

// arrivals has the entries that came in downloads, by the name of each of their items there, the earliest first.
type arrivals map[string][]record.Entry

func arrivalsIn(r *record.Contest) arrivals {
	byItem := arrivals{}
	for _, e := range r.Entries {
		if e.File != "" {
			continue
		}
		for _, item := range manifestOf(e).Items {
			byItem[path.Base(item)] = append(byItem[path.Base(item)], e)
		}
	}
	return byItem
}

// twin gives the latest entry, of any entrant, that was made from the same files under the same name.
func (a *addition) twin(s submission) (record.Entry, bool) {
	sameName := func(other student.Student) bool { return student.SameName(other.Name, s.By.Name) }
	for _, e := range slices.Backward(a.arrivals[path.Base(s.Record.Items[0])]) {
		if !s.isIn(e) {
			continue
		}
		// A platform's names say whose the files are. A list may give one path to several.
		holder := a.record.Entrant(e.Entrant)
		if s.Record.Platform != "" || holder.Who.Team == s.By.Name || slices.ContainsFunc(studentsOf(*holder), sameName) {
			return e, true
		}
	}
	return record.Entry{}, false
}

// isNew reports whether a submission is newer work than all that an entrant has.
func (a *addition) isNew(s submission, id entrantID) bool {
	entries := entriesOf(a.record, id)
	if len(entries) == 0 {
		return true
	}
	last := entries[len(entries)-1]
	twin, cameBefore := a.twin(s)
	if cameBefore && twin.Entrant != id && twin.Entered.Before(last.Entered) {
		return false // it was taken for another's then, and this entrant has handed in since
	}
	lastTime := ""
	var same []manifest.Record
	for _, e := range entries {
		stored := manifestOf(e)
		if stored.Platform == s.Record.Platform {
			lastTime = max(lastTime, stored.Time)
		}
		if s.isIn(e) {
			same = append(same, stored)
		}
	}
	areDated := s.Record.Time != "" && lastTime != ""
	switch {
	case areDated && s.Record.Time < lastTime:
		return false
	case len(same) == 0:
		return true
	case s.isIn(last):
		return s.changesLateness(same)
	}
	return areDated && s.Record.Time > lastTime // the student went back to earlier files
}

// changesLateness reports whether the platform now says otherwise of the same files, as after an extension.
func (s submission) changesLateness(same []manifest.Record) bool {
	agrees := func(stored manifest.Record) bool { return stored.Late == s.Record.Late }
	canTell := s.Record.Late || s.Record.Platform == same[len(same)-1].Platform
	return canTell && !slices.ContainsFunc(same, agrees)
}

// entriesOf gives an entrant's entries, the earliest first.
func entriesOf(r *record.Contest, id entrantID) (entries []record.Entry) {
	for _, e := range r.Entries {
		if e.Entrant == id {
			entries = append(entries, e)
		}
	}
	return entries
}
