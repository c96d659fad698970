package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Create stores a new tournament and sets the plan's ID.
func (s Tournaments) Create(ctx context.Context, plan *record.Plan) error {
	// Dice follow from the seed and the names, so these must be stored exactly.
	if AsText(plan.Seed) != plan.Seed {
		return errors.New("the seed is not UTF-8 text")
	}
	for _, e := range plan.Entrants {
		if AsText(e.Name) != e.Name {
			return fmt.Errorf("the name %q is not UTF-8 text; give another with NAME=PATH", e.Name)
		}
	}
	started := plan.Started
	if started.IsZero() {
		started = time.Now()
	}
	gauntlets, _ := json.Marshal(plan.Gauntlets) // a list of strings always encodes
	var id record.TournamentID
	uid := rand.Text()
	err := s.store.transact(ctx, creating, nil, func(t *Tx) error {
		last, err := t.lockArena()
		if err != nil {
			return err
		}
		// An earlier try may have been committed though its answer was lost.
		if err := t.One(`SELECT id FROM tournaments WHERE uid = $1`, Row{uid}, &id); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if plan.Contest != "" {
			if err := t.lockContest(plan.Contest); err != nil {
				return err
			}
		}
		id = last + 1
		if err := t.exec(`UPDATE arena SET last_tournament = $1`, id); err != nil {
			return err
		}
		const into = `tournaments (id, uid, title, started, rules, players, seed,
			gauntlets, sets, replays,
			move_time_ns, start_time_ns, memory_bytes, tabulate, exact, remote,
			bots, planned_matches,
			contest, stage, as_of, lenient)`
		row := Row{
			id, uid, AsText(plan.Title), started.UTC().Truncate(time.Microsecond), plan.Rules, plan.Players, plan.Seed,
			string(gauntlets), plan.Sets, plan.Replays,
			int64(plan.MoveTime), int64(plan.StartTime), plan.Memory, plan.Tabulate, plan.Exact, plan.Remote,
			len(plan.Entrants), plan.PlannedMatches(),
			sql.NullString{String: string(plan.Contest), Valid: plan.Contest != ""}, string(plan.Stage), plan.AsOf, plan.Lenient,
		}
		if err := t.insert(into, []Row{row}, ""); err != nil {
			return err
		}
		if err := t.insertSeating(id, plan.Seating); err != nil {
			return err
		}
		return t.insertEntrants(id, plan.Entrants)
	})
	if err == nil {
		plan.ID = id
	}
	return err
}

// Plan loads a tournament with its current disqualifications.
// ID 0 means the latest that is not finished, and no contest's.
func (s Tournaments) Plan(ctx context.Context, id record.TournamentID) (plan *record.Plan, err error) {
	missing := s.store.NoTournament(id)
	if id == 0 {
		missing = s.store.NotFound("unfinished tournament")
	}
	err = s.store.transact(ctx, reading, missing, func(t *Tx) error {
		chosen := id
		if id == 0 {
			if err := t.One(`SELECT coalesce(max(id), 0) FROM tournaments WHERE NOT finished AND contest IS NULL`, nil, &chosen); err != nil {
				return err
			}
			if chosen == 0 {
				return missing
			}
		}
		plan, err = t.Plan(chosen)
		return err
	})
	return plan, err
}

// Plan loads a tournament with its current disqualifications.
func (t *Tx) Plan(id record.TournamentID) (*record.Plan, error) {
	p := &record.Plan{ID: id}
	var gauntlets string
	err := t.One(`SELECT title, started, rules, players, seed, gauntlets, sets, replays,
		move_time_ns, start_time_ns, memory_bytes, tabulate, exact, computed, remote, finished,
		coalesce(contest, ''), stage, as_of, lenient
		FROM tournaments WHERE id = $1`, Row{id},
		&p.Title, &p.Started, &p.Rules, &p.Players, &p.Seed, &gauntlets, &p.Sets, &p.Replays,
		&p.MoveTime, &p.StartTime, &p.Memory, &p.Tabulate, &p.Exact, &p.Computed,
		&p.Remote, &p.Finished, &p.Contest, &p.Stage, &p.AsOf, &p.Lenient)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, t.store.NoTournament(id)
	} else if err != nil {
		return nil, err
	}
	p.Started = p.Started.UTC()
	if err := json.Unmarshal([]byte(gauntlets), &p.Gauntlets); err != nil {
		return nil, err
	}
	p.Entrants, err = t.entrants(id)
	if err != nil {
		return nil, err
	}
	return p, t.readSeating(p)
}
