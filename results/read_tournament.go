package results

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Tournaments lists the tournaments that are no contest's, the highest number first.
func (db *DB) Tournaments(ctx context.Context) (summaries []Summary, err error) {
	summaries = []Summary{}
	err = store.Of(db).Read(ctx, nil, func(t *store.Tx) error {
		summaries, err = readSummaries(t, `contest IS NULL`)
		return err
	})
	return summaries, err
}

// Summary describes one tournament. It is cheap enough to poll for progress.
func (db *DB) Summary(ctx context.Context, id int64) (summary Summary, err error) {
	s := store.Of(db)
	err = s.Read(ctx, s.NoTournament(record.TournamentID(id)), func(t *store.Tx) error {
		summary, err = readSummary(t, id)
		return err
	})
	return summary, err
}

// Tournament gives a tournament's results: so far, if it is not finished.
func (db *DB) Tournament(ctx context.Context, id int64) (tournament Tournament, err error) {
	s := store.Of(db)
	err = s.Read(ctx, s.NoTournament(record.TournamentID(id)), func(t *store.Tx) error {
		tournament, err = readTournament(t, id)
		return err
	})
	return tournament, err
}

func readSummary(t *store.Tx, id int64) (Summary, error) {
	found, err := readSummaries(t, `id = $1`, id)
	if err != nil {
		return Summary{}, err
	}
	if len(found) == 0 {
		return Summary{}, t.Store().NoTournament(record.TournamentID(id))
	}
	return found[0], nil
}

const summaryColumns = `id, title, started, rules, seed, matches, planned_matches, decisions,
	playing_ns, bots, players, replays, remote, finished, exact_tables,
	CASE WHEN tabulate THEN asked ELSE decisions END,
	coalesce((SELECT bot FROM standings WHERE tournament = id AND rank = 1), ''),
	coalesce((SELECT name FROM contests WHERE contests.id = contest), ''),
	coalesce((SELECT revealed OR as_of < reopened FROM contests WHERE contests.id = contest), TRUE)`

func readSummaries(t *store.Tx, where string, args ...any) ([]Summary, error) {
	// The locks are read first. A process unlocks only after it has finished, so a
	// tournament that ends meanwhile is seldom taken for an interrupted one.
	running, err := t.Running()
	if err != nil {
		return nil, err
	}
	var (
		summaries = []Summary{}
		s         Summary
		seed      string
		playing   time.Duration
		finished  bool
		revealed  bool
	)
	into := store.Row{
		&s.ID, &s.Title, &s.Started, &s.Rules, &seed, &s.Matches, &s.PlannedMatches, &s.Decisions,
		&playing, &s.Bots, &s.Players, &s.Replays, &s.Remote, &finished, &s.ExactTables,
		&s.Asked, &s.Leader, &s.Contest, &revealed,
	}
	err = t.Each(`SELECT `+summaryColumns+` FROM tournaments WHERE `+where+` ORDER BY id DESC`, args, into, func() error {
		s.Started = s.Started.UTC().Truncate(time.Second)
		s.Seconds = float64(playing.Microseconds()) / 1e6
		s.Seed = nil
		switch {
		case finished && !revealed:
			s.Status = Finished
		case finished:
			s.Status = Finished
			s.Seed = new(seed)
		case running[record.TournamentID(s.ID)], s.Remote && t.Store().IsPostgres(): // no worker reaches a copy in a file
			s.Status = Running
		default:
			s.Status = Interrupted
		}
		summaries = append(summaries, s)
		return nil
	})
	return summaries, err
}

func readTournament(t *store.Tx, id int64) (Tournament, error) {
	summary, err := readSummary(t, id)
	if err != nil {
		return Tournament{}, err
	}
	plan, err := t.Plan(record.TournamentID(id))
	if err != nil {
		return Tournament{}, err
	}
	result := Tournament{Summary: summary, Gauntlets: plan.Gauntlets, Why: plan.WhyPlayed()}
	ranked, err := t.Standings(plan)
	if err != nil {
		return Tournament{}, err
	}
	result.Standings = standingsOf(ranked)
	if plan.Finished && len(ranked) > 0 {
		result.Leader = ranked[0].Name // a contest's standings are not stored
	}
	result.noteEntrants(plan)
	result.Faults, err = readFaults(t, plan, result.Standings)
	if err != nil {
		return Tournament{}, err
	}
	result.Tables, err = readTables(t, plan, summary.ExactTables)
	return result, err
}

// readFaults joins those of the matches to the failing positions of the exact bots.
func readFaults(t *store.Tx, plan *record.Plan, standings []Standing) ([]Fault, error) {
	played, err := t.Faults(plan)
	if err != nil {
		return nil, err
	}
	faults := []Fault{}
	for _, f := range played {
		faults = append(faults, Fault{
			Bot: plan.Entrants[f.Bot].Name, Reason: f.Reason, Count: f.Count, Match: f.Match,
			Detail: f.Detail, View: orNil(f.View), Strikes: f.Strikes,
		})
	}
	failings, err := t.Failings(plan)
	for _, f := range failings {
		failing := Fault{Bot: plan.Entrants[f.Bot].Name, Reason: f.Reason, Detail: f.Detail, View: &f.View}
		rated := slices.IndexFunc(standings, func(s Standing) bool { return s.Bot == failing.Bot && s.Chances != nil })
		if rated < 0 {
			continue // it has no exact table
		}
		at, known := slices.BinarySearchFunc(faults, failing, func(a, b Fault) int {
			return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
		})
		if !known {
			faults = slices.Insert(faults, at, failing)
		}
		faults[at].Positions = f.Positions
		faults[at].Chance = new(f.Share * standings[rated].ForfeitChance)
	}
	return faults, err
}

// readTables gives the played tables and the exact ones, in the plan's order.
func readTables(t *store.Tx, plan *record.Plan, exactCount int64) ([]Table, error) {
	var played []Table
	err := t.EachTable(plan, func(number int, sums *store.Totals) {
		table := newTable(plan.Names(sums.Bots))
		table.FirstMatch = plan.FirstMatch(number)
		table.add(sums)
		played = append(played, table)
	})
	if err != nil {
		return nil, err
	}
	tables := make([]Table, 0, len(played)+int(exactCount))
	err = t.EachExact(plan, func(exact *store.ExactTable) {
		for len(played) > 0 && played[0].FirstMatch < plan.FirstMatch(exact.Number) {
			tables = append(tables, played[0])
			played = played[1:]
		}
		table := newTable(plan.Names(exact.Bots))
		table.setOdds(exact.Odds)
		tables = append(tables, table)
	})
	return append(tables, played...), err
}

// noteEntrants says which are tabulated, live, waiting or disqualified.
func (t *Tournament) noteEntrants(plan *record.Plan) {
	rated := map[string]*Standing{}
	for i := range t.Standings {
		rated[t.Standings[i].Bot] = &t.Standings[i]
	}
	t.Disqualified = []Disqualification{}
	for _, e := range plan.Entrants {
		why := e.Disqualified
		standing := rated[e.Name]
		switch {
		case why != nil && why.Reason == record.Waiting:
			t.Waiting = append(t.Waiting, Note{e.Name, e.Version, why.Detail})
		case why != nil:
			t.Disqualified = append(t.Disqualified, disqualificationOf(e.Name, e.Version, *why))
		case standing == nil:
			t.Waiting = append(t.Waiting, Note{e.Name, e.Version, "it has played no match that counts"})
		case e.Live != "":
			t.Live = append(t.Live, Note{e.Name, e.Version, e.Live})
		default:
			standing.Tabulated = plan.Tabulate
		}
	}
}

func disqualificationOf(bot, version string, why record.Disqualification) Disqualification {
	return Disqualification{bot, why.Reason, why.Detail, orNil(why.View), orNil(why.Match), version, why.Strikes}
}

func orNil[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

func newTable(bots []string) Table {
	return Table{Bots: bots, Wins: make([]int64, len(bots)), FirstSeatWins: make([]int64, len(bots))}
}

func (t *Table) setOdds(odds []elo.Odds) {
	t.Exact = true
	t.Chances = make([]float64, len(odds))
	for i, o := range odds {
		t.Chances[i] = o.Win
	}
}

func (t *Table) add(sums *store.Totals) {
	t.Matches += sums.Matches()
	for i, tally := range sums.Tallies {
		t.Wins[i] += tally.Wins()
		t.FirstSeatWins[i] += tally.SeatWins[0]
	}
}
