package grades

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/student"
)

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"Zoë, \"Z\"": "Zoë, \"Z\"", "1041": "1041", "May": "May", "3 dice": "3 dice",
		"+SUM(A1)": "'+SUM(A1)", "-1": "'-1", "007": "'007", "1-2": "'1-2", "1e5": "'1e5", "TRUE": "'TRUE", "March1": "'March1",
	} {
		sheet, err := sheetOf([]contest.Grade{{Bot: name, SameAs: []string{name}, Share: new(-0.25), Reason: new("=1\r\n2")}})
		if err != nil {
			t.Fatal(err)
		}
		content, marked := strings.CutPrefix(string(sheet), "\ufeff")
		rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		if err != nil || !marked {
			t.Fatalf("%v in %q", err, sheet)
		}
		for column, want := range map[string]string{"bot": want, "same_as": want, "share": "-0.25", "reason": "'=1 2", "rank": ""} {
			if got := rows[1][slices.Index(rows[0], column)]; got != want {
				t.Errorf("%s is %q, want %q", column, got, want)
			}
		}
	}
}

func TestEachStudentHasARowThatEndsInTheMarks(t *testing.T) {
	team := contest.Grade{Bot: "Team 1", Late: true, Mark: new(7.4981), MarkLow: new(7.2549), MarkHigh: new(7.7451)}
	team.Students = []student.Printed{{ID: new("0041"), Email: new("=ana@x")}, {ID: new("42")}}
	sheet, err := sheetOf([]contest.Grade{team, {Bot: "absent"}})
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(sheet)), "\n")
	ends := []string{",id,email,late,mark,mark_low,mark_high", ",0041,'=ana@x,true,7.5,7.25,7.75", ",42,,true,7.5,7.25,7.75", ",,,false,,,"}
	if !slices.EqualFunc(lines, ends, strings.HasSuffix) {
		t.Errorf("got\n%s", sheet)
	}
}

func TestAReportReplacesNothingElse(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "entries"), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := Write(t.Context(), dir, contest.Report{}, nil); err == nil || !strings.Contains(err.Error(), "already has entries") {
		t.Errorf("got %v", err)
	}
}
