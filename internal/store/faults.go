package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// forfeitsHeld is how many of a bot's forfeited matches are stored until the
// tournament ends. Its rivals may yet be disqualified, and then the matches of
// later tables move up among those that are kept.
const forfeitsHeld = 10 * record.ForfeitsKept

// faultSums adds up faults by bot and reason; the lowest match gives the detail.
type faultSums map[faultKey]record.Fault

type faultKey struct {
	table, bot int
	reason     string
}

func (sums faultSums) add(table int, f record.Fault) {
	key := faultKey{table, f.Bot, f.Reason}
	if old, ok := sums[key]; ok {
		f.Count += old.Count
		if old.Match < f.Match {
			f.Match, f.Detail = old.Match, old.Detail
		}
	}
	sums[key] = f
}

// storeFaults stores the strikes, faults and forfeited matches of new chunks.
func (t *Tx) storeFaults(plan *record.Plan, chunks []*record.Chunk) error {
	strikes, faults, forfeits := map[int]int64{}, faultSums{}, map[int][]record.Forfeit{}
	for _, c := range chunks {
		for i, tally := range c.Tallies {
			if tally.Strikes > 0 {
				strikes[c.Bots[i]] += tally.Strikes
			}
		}
		for _, f := range c.Faults {
			faults.add(c.Table, f)
		}
		for _, f := range c.Forfeited {
			forfeits[f.Bot] = append(forfeits[f.Bot], f)
		}
	}
	for bot, count := range strikes {
		if err := t.exec(`UPDATE entrants SET strikes = strikes + $3 WHERE tournament = $1 AND entrant = $2`, plan.ID, bot, count); err != nil {
			return err
		}
	}
	for bot, offered := range forfeits {
		if err := t.keepForfeits(plan, bot, offered, forfeitsHeld); err != nil {
			return err
		}
	}
	var rows []Row
	for key, f := range faults {
		rows = append(rows, Row{plan.ID, key.table, f.Bot, f.Reason, f.Count, f.Match, AsText(f.Detail)})
	}
	return t.insert(`faults (tournament, table_number, entrant, reason, forfeits, match_number, detail)`, rows,
		`ON CONFLICT (tournament, table_number, entrant, reason) DO UPDATE SET
			forfeits = faults.forfeits + excluded.forfeits,
			match_number = CASE WHEN excluded.match_number < faults.match_number THEN excluded.match_number ELSE faults.match_number END,
			detail = CASE WHEN excluded.match_number < faults.match_number THEN excluded.detail ELSE faults.detail END`)
}

// keepForfeits leaves stored the lowest-numbered of a bot's stored and offered
// forfeits. At a table that does not count, only those of disqualified bots
// are worth a look.
func (t *Tx) keepForfeits(plan *record.Plan, bot int, offered []record.Forfeit, limit int) error {
	stored, err := column[int64](t, `SELECT match_number FROM forfeits WHERE tournament = $1 AND entrant = $2`, plan.ID, bot)
	if err != nil {
		return err
	}
	all := slices.Clone(stored)
	for _, f := range offered {
		all = append(all, f.Match)
	}
	slices.Sort(all)
	keep := map[int64]bool{}
	table, room := -1, 0
	for _, match := range all {
		if at, _, _, _ := plan.Locate(match); at != table {
			table, room = at, 0
			if plan.Entrants[bot].Disqualified != nil || plan.Counts(plan.BotsAt(table)) {
				room = record.ForfeitsKept
			}
		}
		if room > 0 && len(keep) < limit {
			keep[match] = true
			room--
		}
	}

	var rows []Row
	for _, match := range stored {
		if !keep[match] {
			rows = append(rows, Row{plan.ID, bot, match})
		}
	}
	if len(rows) > 0 {
		if err := t.repeat(`DELETE FROM forfeits WHERE tournament = $1 AND entrant = $2 AND match_number = $3`, rows, 1); err != nil {
			return err
		}
	}
	rows = nil
	for _, f := range offered {
		if keep[f.Match] {
			rows = append(rows, Row{plan.ID, bot, f.Match, f.Seat, f.Reason, AsText(f.Detail), f.Moves})
		}
	}
	return t.insert(`forfeits (tournament, entrant, match_number, seat, reason, detail, moves)`, rows, `ON CONFLICT DO NOTHING`)
}

// Faults sums the faults of the tables that count, by bot and then reason.
func (t *Tx) Faults(plan *record.Plan) ([]record.Fault, error) {
	var (
		sums  = faultSums{}
		table int
		f     record.Fault
	)
	err := t.Each(`SELECT table_number, entrant, reason, forfeits, match_number, detail FROM faults WHERE tournament = $1`,
		Row{plan.ID}, Row{&table, &f.Bot, &f.Reason, &f.Count, &f.Match, &f.Detail}, func() error {
			if plan.Counts(plan.BotsAt(table)) {
				sums.add(0, f)
			}
			return nil
		})
	return slices.SortedFunc(maps.Values(sums), func(a, b record.Fault) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
	}), err
}

// Kept gives what is stored of one match: the Replays of the chunk that
// holds it, and its kept forfeits by seat. Either may be empty.
func (s *Store) Kept(ctx context.Context, plan *record.Plan, match int64) (replays []byte, forfeits []record.Forfeit, err error) {
	table, set, _, ok := plan.Locate(match)
	if !ok {
		return nil, nil, nil
	}
	err = s.transact(ctx, readingForUser, s.NoTournament(plan.ID), func(t *Tx) error {
		replays, forfeits = nil, nil
		err := t.One(`SELECT replays FROM chunks WHERE tournament = $1 AND table_number = $2
			AND first_set <= $3 AND first_set + sets > $3 AND NOT split ORDER BY first_set DESC LIMIT 1`, Row{plan.ID, table, set}, &replays)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		f := record.Forfeit{Match: match}
		return t.Each(`SELECT entrant, seat, reason, detail, moves FROM forfeits WHERE tournament = $1 AND match_number = $2 ORDER BY seat`,
			Row{plan.ID, match}, Row{&f.Bot, &f.Seat, &f.Reason, &f.Detail, &f.Moves}, func() error {
				forfeits = append(forfeits, f)
				return nil
			})
	})
	return replays, forfeits, err
}
