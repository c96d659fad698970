package store

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// insertStrikes stores a row for each bot and match. Those of one are next to each other.
func (t *Tx) insertStrikes(id record.TournamentID, struck []record.MatchFault) error {
	var rows []Row
	count := 0
	for i, f := range struck {
		count++
		if i+1 == len(struck) || struck[i+1].Match != f.Match || struck[i+1].Bot != f.Bot {
			rows = append(rows, append(faultRow(f), id, count))
			count = 0
		}
	}
	return t.insert(`strikes (`+faultColumns+`, tournament, strikes)`, rows, "")
}

func (t *Tx) strikes(id record.TournamentID) (all []record.Strike, err error) {
	var s record.Strike
	err = t.Each(`SELECT entrant, match_number, strikes FROM strikes WHERE tournament = $1`, Row{id}, Row{&s.Bot, &s.Match, &s.Count}, func() error {
		all = append(all, s)
		return nil
	})
	return all, err
}

// Played gives, as of one moment, a tournament's status, the stored sets of each table that counts, and the strikes.
func (s Chunks) Played(ctx context.Context, plan *record.Plan) (status record.Status, played []record.Spans, strikes []record.Strike, err error) {
	err = s.store.transact(ctx, reading, s.store.deleted(plan.ID), func(t *Tx) error {
		status, err = t.status(plan.ID)
		if err != nil {
			return err
		}
		strikes, err = t.strikes(plan.ID)
		if err != nil {
			return err
		}
		current := *plan
		current.Entrants = status.Entrants
		played = make([]record.Spans, plan.TableCount())
		return t.EachTable(&current, func(table int, sums *Totals) { played[table] = slices.Clone(sums.played) })
	})
	return status, played, strikes, err
}
