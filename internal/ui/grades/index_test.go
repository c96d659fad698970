package grades

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
)

func TestTheSpreadCountsEachMarkOnce(t *testing.T) {
	r := contest.Report{State: contest.State{Points: 3, PassPoints: 1.8}}
	r.Grades = []contest.Grade{{Mark: new(3.0)}, {Mark: new(0.0)}, {}, {Mark: new(1.8)}, {Mark: new(1.9)}}
	s := newSpread(r)
	counts := map[int]int{}
	for i, b := range s.Bands {
		if b.Count > 0 {
			counts[i] = b.Count
		}
	}
	if !maps.Equal(counts, map[int]int{0: 1, 12: 2, 19: 1}) || s.Marked != 4 || mark.Format(s.Median) != "1.85" {
		t.Errorf("got %+v", s)
	}
	if s := newSpread(contest.Report{}); s != nil {
		t.Errorf("no marks give %+v", s)
	}
}

func TestWhoNeedsAttention(t *testing.T) {
	rated := func(bot string, share, forfeits float64, latest contest.Status) indexRow {
		row := indexRow{Grade: contest.Grade{Bot: bot, Status: contest.Rated, Mark: new(50.0), Share: &share}}
		row.Feedback.Result = &mark.Result{ForfeitChance: &forfeits}
		row.Feedback.Versions = []contest.Version{{Status: latest}}
		return row
	}
	rows := []indexRow{
		rated("fine", 0, 0, contest.Rated),
		rated("weak", -0.5, 0, contest.Rated),
		rated("faulty", 0.5, 0.01, contest.Rated),
		rated("typo", 0.5, 0, contest.Disqualified),
		{Grade: contest.Grade{Bot: "absent", Status: contest.Missing}},
		{Grade: contest.Grade{Bot: "broken", Status: contest.Disqualified}},
		{Grade: contest.Grade{Bot: "unjudged", Status: contest.Waiting}},
	}
	got := map[string]string{}
	for _, c := range concerns(rows) {
		for _, who := range c.Cases {
			got[who.Bot] += c.Heading
		}
	}
	want := map[string]string{
		"weak":     "Weaker than reference",
		"faulty":   "Loses matches by faults",
		"typo":     "The latest entry cannot play, so an earlier one is marked",
		"absent":   "Nothing handed in",
		"broken":   "Disqualified",
		"unjudged": "Handed in, but no mark yet",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheIndexSpellsOutWhatWouldReorderIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), IndexFile)
	page := indexPage{GradebookNotes: []string{"warning: Ana\u202e<b> matches no entry"}}
	if err := page.write(path); err != nil {
		t.Fatal(err)
	}
	written, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(written), `Ana\u202e&lt;b&gt; matches`) {
		t.Errorf("got %v and\n%s", err, written)
	}
}
