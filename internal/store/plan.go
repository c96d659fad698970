package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Create stores a new tournament and sets the plan's ID.
func (s *Store) Create(ctx context.Context, plan *record.Plan) error {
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
	var id int64
	uid := rand.Text()
	err := s.transact(ctx, creating, nil, func(t *Tx) error {
		last, err := t.lockArena()
		if err != nil {
			return err
		}
		// An earlier try may have been committed though its answer was lost.
		if err := t.One(`SELECT id FROM tournaments WHERE uid = $1`, Row{uid}, &id); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		id = last + 1
		if err := t.exec(`UPDATE arena SET last_tournament = $1`, id); err != nil {
			return err
		}
		if err := t.insert(`tournaments (id, uid, title, started, rules, players, seed, gauntlet, sets, replays,
			move_time_ns, start_time_ns, memory_bytes, remote, bots, planned_matches)`, []Row{{
			id, uid, AsText(plan.Title), started.UTC().Truncate(time.Microsecond), plan.Rules, plan.Players, plan.Seed, plan.Gauntlet, plan.Sets, plan.Replays,
			int64(plan.MoveTime), int64(plan.StartTime), plan.Memory, plan.Remote, len(plan.Entrants), plannedMatches(plan),
		}}, ""); err != nil {
			return err
		}
		if err := t.insertSeating(id, plan.Seating); err != nil {
			return err
		}
		rows := make([]Row, len(plan.Entrants))
		for i, e := range plan.Entrants {
			var reason sql.NullString
			var detail string
			if why := e.Disqualified; why != nil {
				reason, detail = sql.NullString{String: why.Reason, Valid: true}, AsText(why.Detail)
			}
			rows[i] = Row{id, i, e.Name, e.Version, []byte(e.Origin), e.ChunkSets, e.Strikes, reason, detail}
		}
		return t.insert(`entrants (tournament, entrant, bot, version, origin, chunk_sets, strikes, disqualified, detail)`, rows, "")
	})
	if err == nil {
		plan.ID = id
	}
	return err
}

// plannedMatches counts the matches of the tables that count.
func plannedMatches(plan *record.Plan) (matches int64) {
	for _, bots := range plan.Tables() {
		if plan.Counts(bots) {
			matches += plan.MatchesPerTable()
		}
	}
	return matches
}

// Plan loads a tournament with its current strikes and disqualifications.
// ID 0 means the latest that is not finished.
func (s *Store) Plan(ctx context.Context, id int64) (plan *record.Plan, err error) {
	missing := s.NoTournament(id)
	if id == 0 {
		missing = s.NotFound("unfinished tournament")
	}
	err = s.transact(ctx, reading, missing, func(t *Tx) error {
		chosen := id
		if id == 0 {
			if err := t.One(`SELECT coalesce(max(id), 0) FROM tournaments WHERE NOT finished`, nil, &chosen); err != nil {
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

// Plan loads a tournament with its current strikes and disqualifications.
func (t *Tx) Plan(id int64) (*record.Plan, error) {
	p := &record.Plan{ID: id}
	err := t.One(`SELECT title, started, rules, players, seed, gauntlet, sets, replays,
		move_time_ns, start_time_ns, memory_bytes, remote, finished FROM tournaments WHERE id = $1`, Row{id},
		&p.Title, &p.Started, &p.Rules, &p.Players, &p.Seed, &p.Gauntlet, &p.Sets, &p.Replays,
		&p.MoveTime, &p.StartTime, &p.Memory, &p.Remote, &p.Finished)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, t.store.NoTournament(id)
	} else if err != nil {
		return nil, err
	}
	p.Started = p.Started.UTC()

	var (
		e      record.Entrant
		origin []byte
		reason sql.NullString
		detail string
	)
	err = t.Each(`SELECT bot, version, origin, chunk_sets, strikes, disqualified, detail
		FROM entrants WHERE tournament = $1 ORDER BY entrant`, Row{id},
		Row{&e.Name, &e.Version, &origin, &e.ChunkSets, &e.Strikes, &reason, &detail}, func() error {
			e.Origin, e.Disqualified = string(origin), nil
			if reason.Valid {
				e.Disqualified = &record.Disqualification{Reason: reason.String, Detail: detail}
			}
			p.Entrants = append(p.Entrants, e)
			return nil
		})
	if err != nil {
		return nil, err
	}
	return p, t.readSeating(p)
}

// Disqualify takes an entrant out. The first reason given stands.
func (s *Store) Disqualify(ctx context.Context, id int64, bot int, why record.Disqualification) error {
	return s.update(ctx, id, false, func(t *Tx) error {
		if err := t.exec(`UPDATE entrants SET disqualified = $3, detail = $4
			WHERE tournament = $1 AND entrant = $2 AND disqualified IS NULL`, id, bot, why.Reason, AsText(why.Detail)); err != nil {
			return err
		}
		plan, err := t.Plan(id)
		if err != nil {
			return err
		}
		var matches, decisions int64
		if err := t.EachTable(plan, func(_ int, sums *Totals) {
			matches += sums.Matches()
			decisions += sums.decisions
		}); err != nil {
			return err
		}
		return t.exec(`UPDATE tournaments SET planned_matches = $2, matches = $3, decisions = $4 WHERE id = $1`,
			id, plannedMatches(plan), matches, decisions)
	})
}
