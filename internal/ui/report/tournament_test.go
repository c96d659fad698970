package report

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

// sample is a finished tournament in which each bot is 40 Elo above the next.
func sample(players int, names ...string) results.Tournament {
	t := results.Tournament{Summary: results.Summary{
		ID: 12, Rules: "standard", Status: results.Finished, Seed: new("7"),
		Matches: 30000, PlannedMatches: 30000, Seconds: 0.25, Bots: len(names), Players: players,
	}}
	for i, name := range names {
		elo := 1580 - 40*float64(i)
		s := results.Standing{
			Rank: i + 1, Bot: name, Version: fmt.Sprintf("%d%063d", i%10, 0), Matches: 24000, Separated: i != 1,
			Rating: &results.Rating{Elo: elo, EloLow: elo - 5.5, EloHigh: elo + 5.5, Anchored: true},
		}
		for seat := range players {
			s.SeatWins = append(s.SeatWins, int64((26000+2000*seat-100*i)/players/players))
			s.Wins += s.SeatWins[seat]
		}
		t.Standings = append(t.Standings, s)
		for j, other := range names[:i] {
			lead := int64(20 * (i - j))
			t.Tables = append(t.Tables, results.Table{Bots: []string{other, name}, Matches: 10000, Wins: []int64{5000 + lead, 5000 - lead}})
		}
	}
	return t
}

func withPointsAndChips(t results.Tournament) results.Tournament {
	for i := range t.Standings {
		t.Standings[i].Points = &results.Points{MeanPoints: 19.25, MeanPointsLow: 19.2, MeanPointsHigh: 19.3, BestPoints: 42}
		t.Standings[i].Chips = new(int64(36000 * (1 - i)))
	}
	return t
}

func printed(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func printedTournament(t *testing.T, format Format, tournament results.Tournament) string {
	t.Helper()
	return printed(t, func(w io.Writer) error { return Tournament(w, format, tournament, TournamentOptions{}) })
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != got {
		t.Errorf("%s (%v) differs from:\n%s", path, err, got)
	}
}

func TestTournamentPages(t *testing.T) {
	troubled := sample(2, "optimal", "a|b_<i>", "reference")
	troubled.Title = "Class \x1b[31m4B"
	troubled.Standings[0].Prior = true
	troubled.Faults = []results.Fault{{Bot: "a|b_<i>", Reason: "panic", Count: 3, Match: 17, Detail: "index out of range\n```\n"}}
	troubled.Disqualified = []results.Disqualification{{Bot: "y", Reason: "build", Detail: "y.go:3:2: undefined: x\n\thave ()\n"}}
	golden(t, "troubled.txt", printedTournament(t, Table, troubled))
	golden(t, "troubled.md", printedTournament(t, Markdown, troubled))

	large := withPointsAndChips(sample(8, strings.Repeat("long-", 12), strings.Repeat("骰子", 12), "c"))
	large.Status = results.Interrupted
	large.Seed = nil
	large.Matches = 100
	large.Standings[2].Anchored = false
	golden(t, "large.txt", printedTournament(t, Table, large))

	solitaire := withPointsAndChips(sample(1, "optimal", "guide", "stand"))
	for i := range solitaire.Standings {
		solitaire.Standings[i].Rating = nil
		solitaire.Standings[i].Chips = nil
	}
	golden(t, "solitaire.txt", printedTournament(t, Table, solitaire))
	golden(t, "solitaire.csv", printedTournament(t, CSV, solitaire))
}

func TestEveryTableFits80Columns(t *testing.T) {
	for _, stem := range []string{"b", strings.Repeat("x", 61), strings.Repeat("骰", 61), strings.Repeat("🎲e\u0301", 20)} {
		for players, bots := range map[int]int{2: 200, 3: 4, 8: 9} {
			names := make([]string, bots)
			for i := range names {
				names[i] = fmt.Sprint(stem, i)
			}
			tournament := withPointsAndChips(sample(players, names...))
			tournament.Standings[0].Matches = 1e12
			tournament.Standings[0].Forfeits = 1e9
			for line := range strings.Lines(printedTournament(t, Table, tournament)) {
				if text.Width(strings.TrimSuffix(line, "\n")) > 80 {
					t.Fatalf("%d seats, %d bots: too wide: %s", players, bots, line)
				}
			}
		}
	}
}

func TestLadder(t *testing.T) {
	s := sample(2, "a", "b", "b", "d", "e", "f", "g", "h", "i", "j", "k")
	ladder := results.Ladder{Rules: "standard", Standings: s.Standings, Tables: []results.Table{
		{Bots: []string{"a", "b"}, Versions: []string{s.Standings[0].Version, s.Standings[1].Version}, Wins: []int64{3, 1}},
		{Bots: []string{"b", "k"}, Versions: []string{s.Standings[2].Version, s.Standings[10].Version}, Wins: []int64{1, 0}},
	}}
	ladders := []results.LadderSummary{{Rules: "standard"}, {Rules: "pointy,players=3"}}
	golden(t, "ladder.txt", printed(t, func(w io.Writer) error { return Ladder(w, Table, "", ladder, ladders...) }))

	empty := printed(t, func(w io.Writer) error { return Ladder(w, Table, "", results.Ladder{Rules: "pointy"}) })
	if !strings.Contains(empty, "dicearena run --rules pointy") {
		t.Errorf("an empty ladder does not say what to run:\n%s", empty)
	}
}

func TestJSONAndCSVCarryTheSameStandings(t *testing.T) {
	tournament := withPointsAndChips(sample(2, "=cmd()", "a,\"b\"", "\u202ec\u009b"))
	text := printedTournament(t, JSON, tournament)
	var back results.Tournament
	if err := json.Unmarshal([]byte(text), &back); err != nil || !reflect.DeepEqual(back, tournament) {
		t.Errorf("JSON read back as %+v, %v", back, err)
	}
	if strings.ContainsAny(text, "\u202e\u009b") {
		t.Error("JSON holds raw control characters")
	}

	records, err := csv.NewReader(strings.NewReader(printedTournament(t, CSV, tournament))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[string][3]string{
		"bot": {"'=cmd()", `a,"b"`, `\u202ec\u009b`}, "elo": {"1580", "1540", "1500"},
		"chips": {"36000", "0", "-36000"}, "seat_wins": {"6500 7000", "6475 6975", "6450 6950"},
	} {
		var got [3]string
		for i, title := range records[0] {
			if title == column {
				got = [3]string{records[1][i], records[2][i], records[3][i]}
			}
		}
		if got != want {
			t.Errorf("column %s is %q, want %q", column, got, want)
		}
	}
}

func TestManyTablesAreWrittenAsAFewAre(t *testing.T) {
	names := []string{"\u202e\n  \"tables\": []"}
	for i := range 50 {
		names = append(names, fmt.Sprint("bot", i))
	}
	tournament := sample(2, names...)
	want := printed(t, func(w io.Writer) error { return writeJSON(w, tournament) })
	if got := printedTournament(t, JSON, tournament); got != want {
		t.Errorf("the JSON of %d tables differs, and begins:\n%.2000s", len(tournament.Tables), got)
	}
}

func TestNoTournaments(t *testing.T) {
	for format, want := range map[Format]string{JSON: "[]\n", CSV: "tournament,title,started,", Table: "No tournaments yet"} {
		if got := printed(t, func(w io.Writer) error { return Tournaments(w, format, "", nil) }); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want it to start %q", format, got, want)
		}
	}
}

func BenchmarkLadderOf200(b *testing.B) {
	names := make([]string, 200)
	for i := range names {
		names[i] = fmt.Sprint("student-", i)
	}
	s := sample(2, names...)
	for name, tables := range map[string][]results.Table{"ratings": nil, "cross": s.Tables} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := Ladder(io.Discard, Table, "", results.Ladder{Standings: s.Standings, Tables: tables}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
