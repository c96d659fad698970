package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/usage"
)

func columnsFlag(cmd *cobra.Command, columns *roster.Columns) {
	const help = "the headings of a sheet that is no known platform's, as in name=Vorname+Nachname,id=Matrikel,email=Mail,team=Gruppe"
	parsedFlag(cmd, columns, "columns", "COLUMNS", "", help, roster.ParseColumns)
}

// readRosters gives the entrants of some rosters, which are one class.
func readRosters(paths []string, columns roster.Columns, notice func(string)) ([]student.Entrant, error) {
	var rows []roster.Row
	for _, path := range paths {
		r, err := readRoster(path, columns)
		if err != nil {
			return nil, usage.Errorf("--roster %s: %v", path, err)
		}
		for _, note := range r.Notes() {
			notice(path + ": " + note)
		}
		rows = append(rows, r.Students...)
	}
	listed, notes, err := roster.Entrants(rows)
	if err != nil {
		return nil, usage.Errorf("--roster: %v", err)
	}
	for _, note := range notes {
		notice(note)
	}
	entrants := make([]student.Entrant, len(listed))
	for i, e := range listed {
		entrants[i] = e.Entrant
	}
	return entrants, nil
}

func readRoster(path string, columns roster.Columns) (*roster.Roster, error) {
	saved, err := sheet.Load(path)
	if err != nil {
		return nil, err
	}
	return roster.Parse(saved, columns)
}
