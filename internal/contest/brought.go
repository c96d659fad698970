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

// cameAs reports whether an entry was made from the same files under the same name in a download.
func (s submission) cameAs(r *record.Contest, e record.Entry) bool {
	if !s.isIn(e) {
		return false
	}
	sameItem := func(item string) bool { return path.Base(item) == path.Base(s.Record.Items[0]) }
	sameName := func(other student.Student) bool { return student.SameName(other.Name, s.By.Name) }
	// A platform's names say whose the files are. A list may give one path to several.
	holder := r.Entrant(e.Entrant)
	sameOwner := s.Record.Platform != "" || holder.Who.Team == s.By.Name || slices.ContainsFunc(studentsOf(*holder), sameName)
	return sameOwner && slices.ContainsFunc(manifestOf(e).Items, sameItem)
}

// twin gives the latest entry, of any entrant, that the same submission made.
func (s submission) twin(r *record.Contest) (record.Entry, bool) {
	for _, e := range slices.Backward(r.Entries) {
		if s.cameAs(r, e) {
			return e, true
		}
	}
	return record.Entry{}, false
}

// addsTo reports whether the submission is newer work than an entrant's entries, which come the earliest first.
func (s submission) addsTo(r *record.Contest, entries []record.Entry) bool {
	if len(entries) == 0 {
		return true
	}
	last := entries[len(entries)-1]
	if twin, ok := s.twin(r); ok && twin.Entrant != last.Entrant && twin.Entered.Before(last.Entered) {
		return false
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
