package results

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

var (
	_ record.Ledger = (*store)(nil)
	_ record.Depot  = (*store)(nil)
)

func (s *store) Create(ctx context.Context, plan *record.Plan) error {
	// Dice follow from the seed and the names, so these must be stored exactly.
	if asText(plan.Seed) != plan.Seed {
		return errors.New("the seed is not UTF-8 text")
	}
	for _, e := range plan.Entrants {
		if asText(e.Name) != e.Name {
			return fmt.Errorf("the name %q is not UTF-8 text; give another with NAME=PATH", e.Name)
		}
	}
	started := plan.Started
	if started.IsZero() {
		started = time.Now()
	}
	var id int64
	uid := rand.Text()
	err := s.transact(ctx, creating, nil, func(t *tx) error {
		last, err := t.lockArena()
		if err != nil {
			return err
		}
		// An earlier try may have been committed though its answer was lost.
		if err := t.one(`SELECT id FROM tournaments WHERE uid = $1`, row{uid}, &id); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		id = last + 1
		if err := t.exec(`UPDATE arena SET last_tournament = $1`, id); err != nil {
			return err
		}
		if err := t.insert(`tournaments (id, uid, title, started, rules, players, seed, gauntlet, sets, replays,
			move_time_ns, start_time_ns, memory_bytes, remote, bots, planned_matches)`, []row{{
			id, uid, asText(plan.Title), started.UTC().Truncate(time.Microsecond), plan.Rules, plan.Players, plan.Seed, plan.Gauntlet, plan.Sets, plan.Replays,
			int64(plan.MoveTime), int64(plan.StartTime), plan.Memory, plan.Remote, len(plan.Entrants), plannedMatches(plan),
		}}, ""); err != nil {
			return err
		}
		rows := make([]row, len(plan.Entrants))
		for i, e := range plan.Entrants {
			var reason sql.NullString
			var detail string
			if why := e.Disqualified; why != nil {
				reason, detail = sql.NullString{String: why.Reason, Valid: true}, asText(why.Detail)
			}
			rows[i] = row{id, i, e.Name, e.Version, []byte(e.Origin), e.ChunkSets, e.Strikes, reason, detail}
		}
		return t.insert(`entrants (tournament, entrant, bot, version, origin, chunk_sets, strikes, disqualified, detail)`, rows, "")
	})
	if err == nil {
		plan.ID = id
	}
	return err
}

// plannedMatches counts the matches of the tables that count.
func plannedMatches(plan *record.Plan) int64 {
	left := record.Plan{Players: plan.Players, Gauntlet: plan.Gauntlet}
	for _, e := range plan.Entrants {
		if e.Disqualified == nil {
			left.Entrants = append(left.Entrants, e)
		} else if e.Name == plan.Gauntlet {
			return 0
		}
	}
	return int64(left.TableCount()) * plan.MatchesPerTable()
}

func (s *store) Plan(ctx context.Context, id int64) (plan *record.Plan, err error) {
	missing := s.noTournament(id)
	if id == 0 {
		missing = s.lacks("unfinished tournament")
	}
	err = s.transact(ctx, reading, missing, func(t *tx) error {
		chosen := id
		if id == 0 {
			if err := t.one(`SELECT coalesce(max(id), 0) FROM tournaments WHERE NOT finished`, nil, &chosen); err != nil {
				return err
			}
			if chosen == 0 {
				return missing
			}
		}
		plan, err = t.plan(chosen)
		return err
	})
	return plan, err
}

func (t *tx) plan(id int64) (*record.Plan, error) {
	p := &record.Plan{ID: id}
	err := t.one(`SELECT title, started, rules, players, seed, gauntlet, sets, replays,
		move_time_ns, start_time_ns, memory_bytes, remote, finished FROM tournaments WHERE id = $1`, row{id},
		&p.Title, &p.Started, &p.Rules, &p.Players, &p.Seed, &p.Gauntlet, &p.Sets, &p.Replays,
		&p.MoveTime, &p.StartTime, &p.Memory, &p.Remote, &p.Finished)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, t.store.noTournament(id)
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
	err = t.each(`SELECT bot, version, origin, chunk_sets, strikes, disqualified, detail
		FROM entrants WHERE tournament = $1 ORDER BY entrant`, row{id},
		row{&e.Name, &e.Version, &origin, &e.ChunkSets, &e.Strikes, &reason, &detail}, func() error {
			e.Origin, e.Disqualified = string(origin), nil
			if reason.Valid {
				e.Disqualified = &record.Disqualification{Reason: reason.String, Detail: detail}
			}
			p.Entrants = append(p.Entrants, e)
			return nil
		})
	return p, err
}

func (s *store) Attend(ctx context.Context, id int64) (leave func(), err error) {
	err = s.retry(ctx, s.patience, func() error {
		leave, err = s.engine.attend(ctx, id)
		return err
	})
	return leave, err
}

func (s *store) deleted(id int64) error {
	return refusal{fmt.Sprintf("tournament %d has been deleted from %s", id, s.location), ErrNotFound}
}

// amend runs work with a tournament locked, unless it is finished.
func (s *store) amend(ctx context.Context, id int64, withArena bool, work func(*tx) error) error {
	return s.transact(ctx, writing, s.deleted(id), func(t *tx) error {
		if withArena {
			if _, err := t.lockArena(); err != nil {
				return err
			}
		}
		var finished bool
		err := t.one(`UPDATE tournaments SET finished = finished WHERE id = $1 RETURNING finished`, row{id}, &finished)
		if errors.Is(err, sql.ErrNoRows) {
			return s.deleted(id)
		} else if err != nil || finished {
			return err
		}
		return work(t)
	})
}

func (s *store) Disqualify(ctx context.Context, id int64, bot int, why record.Disqualification) error {
	return s.amend(ctx, id, false, func(t *tx) error {
		if err := t.exec(`UPDATE entrants SET disqualified = $3, detail = $4
			WHERE tournament = $1 AND entrant = $2 AND disqualified IS NULL`, id, bot, why.Reason, asText(why.Detail)); err != nil {
			return err
		}
		plan, err := t.plan(id)
		if err != nil {
			return err
		}
		var matches, decisions int64
		if err := t.eachTable(plan, func(_ int, sums *totals) {
			matches += sums.matches()
			decisions += sums.decisions
		}); err != nil {
			return err
		}
		return t.exec(`UPDATE tournaments SET planned_matches = $2, matches = $3, decisions = $4 WHERE id = $1`,
			id, plannedMatches(plan), matches, decisions)
	})
}
