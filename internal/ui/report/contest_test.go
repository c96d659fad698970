package report

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/results"
)

func TestAContestOffersOnlyMatchesThatWerePlayed(t *testing.T) {
	s := contest.State{Name: "spring"}
	s.Faults = []contest.EntryFault{
		{Tournament: 2, Fault: results.Fault{Bot: "ana", Reason: "illegal", Positions: 5, Chance: new(0.01)}},
		{Tournament: 3, Fault: results.Fault{Bot: "bo", Reason: "crash", Count: 1, Match: 17}},
	}
	var printed strings.Builder
	if err := Contest(&printed, Table, s, ContestOptions{}); err != nil {
		t.Fatal(err)
	}
	if got := printed.String(); strings.Contains(got, "replay 2") || !strings.Contains(got, "replay 3 17") {
		t.Errorf("printed:\n%s", got)
	}
}
