package results

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Tournaments lists the tournaments, the highest number first.
func (db *DB) Tournaments(ctx context.Context) (summaries []Summary, err error) {
	summaries = []Summary{}
	err = db.store().transact(ctx, browsing, nil, func(t *tx) error {
		summaries, err = t.summaries(`TRUE`)
		return err
	})
	return summaries, err
}

// Summary describes one tournament. It is cheap enough to poll for progress.
func (db *DB) Summary(ctx context.Context, id int64) (summary Summary, err error) {
	s := db.store()
	err = s.transact(ctx, browsing, s.noTournament(id), func(t *tx) error {
		summary, err = t.summary(id)
		return err
	})
	return summary, err
}

// Tournament gives a tournament's results: so far, if it is not finished.
func (db *DB) Tournament(ctx context.Context, id int64) (tournament Tournament, err error) {
	s := db.store()
	err = s.transact(ctx, browsing, s.noTournament(id), func(t *tx) error {
		tournament, err = t.tournament(id)
		return err
	})
	return tournament, err
}

func (t *tx) summary(id int64) (Summary, error) {
	found, err := t.summaries(`id = $1`, id)
	if err != nil {
		return Summary{}, err
	}
	if len(found) == 0 {
		return Summary{}, t.store.noTournament(id)
	}
	return found[0], nil
}

func (t *tx) summaries(where string, args ...any) ([]Summary, error) {
	// Attendance is read first. A player leaves only after it has finished, so a
	// tournament that ends meanwhile is seldom taken for an interrupted one.
	attended, err := t.store.engine.attended(t)
	if err != nil {
		return nil, err
	}
	var (
		summaries = []Summary{}
		s         Summary
		seed      string
		playing   time.Duration
		finished  bool
	)
	err = t.each(`SELECT id, title, started, rules, seed, matches, planned_matches, decisions, playing_ns, bots, players, replays,
		remote, finished, coalesce((SELECT bot FROM standings WHERE tournament = id AND rank = 1), '')
		FROM tournaments WHERE `+where+` ORDER BY id DESC`, args,
		row{
			&s.ID, &s.Title, &s.Started, &s.Rules, &seed, &s.Matches, &s.PlannedMatches, &s.Decisions, &playing, &s.Bots, &s.Players, &s.Replays,
			&s.Remote, &finished, &s.Leader,
		}, func() error {
			s.Started, s.Seconds = s.Started.UTC().Truncate(time.Second), float64(playing.Microseconds())/1e6
			switch s.Seed = nil; {
			case finished:
				s.Status, s.Seed = Finished, new(seed)
			case attended[s.ID], s.Remote && t.store.url != "": // no worker reaches a copy in a file
				s.Status = Running
			default:
				s.Status = Interrupted
			}
			summaries = append(summaries, s)
			return nil
		})
	return summaries, err
}

func (t *tx) tournament(id int64) (Tournament, error) {
	summary, err := t.summary(id)
	if err != nil {
		return Tournament{}, err
	}
	plan, err := t.plan(id)
	if err != nil {
		return Tournament{}, err
	}
	result := Tournament{Summary: summary, Gauntlet: plan.Gauntlet, Tables: []Table{}, Disqualified: []Disqualification{}}
	for _, e := range plan.Entrants {
		if why := e.Disqualified; why != nil {
			result.Disqualified = append(result.Disqualified, Disqualification{e.Name, why.Reason, why.Detail})
		}
	}
	if result.Standings, err = t.standings(plan); err != nil {
		return Tournament{}, err
	}
	if result.Faults, err = t.faults(plan); err != nil {
		return Tournament{}, err
	}
	err = t.eachTable(plan, func(number int, sums *totals) {
		table := Table{Bots: plan.Names(sums.bots), FirstMatch: plan.FirstMatch(number)}
		table.add(sums)
		result.Tables = append(result.Tables, table)
	})
	return result, err
}

func (t *tx) standings(plan *record.Plan) ([]Standing, error) {
	if !plan.Finished {
		return t.rank(plan)
	}
	standings := []Standing{}
	err := t.eachStanding(`SELECT `+standingColumns+` FROM standings WHERE tournament = $1 ORDER BY rank`,
		row{plan.ID}, nil, func(s Standing) { standings = append(standings, s) })
	return standings, err
}

func (t *Table) add(sums *totals) {
	if t.Wins == nil {
		t.Wins, t.FirstSeatWins = make([]int64, len(t.Bots)), make([]int64, len(t.Bots))
	}
	t.Matches += sums.matches()
	for i, tally := range sums.tallies {
		t.Wins[i] += sum(tally.SeatWins)
		t.FirstSeatWins[i] += tally.SeatWins[0]
	}
}
