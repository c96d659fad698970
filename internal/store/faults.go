package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// forfeitsHeld is how many of a bot's forfeited matches are stored until the
// tournament ends. Its rivals may yet be disqualified, and then the matches of
// later tables move up among those that are kept.
const forfeitsHeld = 10 * record.ForfeitsKept

// faultColumns are those that the tables faults, forfeits and strikes share.
const faultColumns = `entrant, match_number, seat, reason, detail, view_line, moves`

func faultRow(f record.MatchFault) Row {
	return Row{f.Bot, f.Match, f.Seat, f.Reason, AsText(f.Detail), f.View, f.Moves}
}

func faultFields(f *record.MatchFault) Row {
	return Row{&f.Bot, &f.Match, &f.Seat, &f.Reason, &f.Detail, &f.View, &f.Moves}
}

// faultCounts adds up faults by table, bot and reason.
type faultCounts map[faultKey]record.FaultCount

type faultKey struct {
	table, bot int
	reason     string
}

func (counts faultCounts) add(table int, f record.FaultCount) {
	key := faultKey{table, f.Bot, f.Reason}
	sum := counts[key]
	sum.Add(f)
	counts[key] = sum
}

// storeFaults stores the strikes, faults and forfeited matches of new chunks.
func (t *Tx) storeFaults(plan *record.Plan, chunks []*record.Chunk) error {
	faults := faultCounts{}
	forfeits := map[int][]record.MatchFault{}
	var struck []record.MatchFault
	for _, c := range chunks {
		for _, f := range c.Faults {
			faults.add(c.Table, f)
		}
		for _, f := range c.Forfeited {
			forfeits[f.Bot] = append(forfeits[f.Bot], f)
		}
		struck = append(struck, c.Struck...)
	}
	if err := t.insertStrikes(plan.ID, struck); err != nil {
		return err
	}
	for bot, offered := range forfeits {
		if err := t.keepForfeits(plan, bot, offered, forfeitsHeld); err != nil {
			return err
		}
	}
	var rows []Row
	for key, f := range faults {
		rows = append(rows, append(faultRow(f.MatchFault), plan.ID, key.table, f.Count, f.Strikes))
	}
	update := `forfeits = faults.forfeits + excluded.forfeits, strikes = faults.strikes + excluded.strikes`
	for _, column := range [...]string{"match_number", "seat", "detail", "view_line", "moves"} {
		update += fmt.Sprintf(`, %s = CASE WHEN excluded.match_number < faults.match_number THEN excluded.%[1]s ELSE faults.%[1]s END`, column)
	}
	return t.insert(`faults (`+faultColumns+`, tournament, table_number, forfeits, strikes)`, rows,
		`ON CONFLICT (tournament, table_number, entrant, reason) DO UPDATE SET `+update)
}

// forfeitsToKeep chooses the lowest-numbered of a bot's forfeited matches, and at one
// table no more than are kept in the end. At a table that does not count, only those
// of a disqualified bot are worth a look.
func forfeitsToKeep(plan *record.Plan, bot int, matches []int64, limit int) map[int64]bool {
	isOut := plan.Entrants[bot].Disqualified != nil
	keep := map[int64]bool{}
	keptAt := map[int]int{} // by table
	for _, match := range slices.Sorted(slices.Values(matches)) {
		if len(keep) == limit {
			break
		}
		table, _, _, _ := plan.Locate(match)
		if keptAt[table] == record.ForfeitsKept {
			continue
		}
		if isOut || plan.Counts(plan.BotsAt(table)) {
			keep[match] = true
			keptAt[table]++
		}
	}
	return keep
}

// keepForfeits leaves stored what [forfeitsToKeep] chooses of a bot's stored and offered forfeits.
func (t *Tx) keepForfeits(plan *record.Plan, bot int, offered []record.MatchFault, limit int) error {
	stored, err := column[int64](t, `SELECT match_number FROM forfeits WHERE tournament = $1 AND entrant = $2`, plan.ID, bot)
	if err != nil {
		return err
	}
	all := slices.Clone(stored)
	for _, f := range offered {
		all = append(all, f.Match)
	}
	keep := forfeitsToKeep(plan, bot, all, limit)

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
			rows = append(rows, append(faultRow(f), plan.ID))
		}
	}
	return t.insert(`forfeits (`+faultColumns+`, tournament)`, rows, `ON CONFLICT DO NOTHING`)
}

// Faults sums by bot and reason the faults of the tables that count.
func (t *Tx) Faults(plan *record.Plan) ([]record.FaultCount, error) {
	var (
		counts = faultCounts{}
		table  int
		f      record.FaultCount
	)
	err := t.Each(`SELECT `+faultColumns+`, table_number, forfeits, strikes FROM faults WHERE tournament = $1`,
		Row{plan.ID}, append(faultFields(&f.MatchFault), &table, &f.Count, &f.Strikes), func() error {
			if plan.Counts(plan.BotsAt(table)) {
				counts.add(0, f) // as if all were at one table
			}
			return nil
		})
	return slices.SortedFunc(maps.Values(counts), func(a, b record.FaultCount) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
	}), err
}
