package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
)

// Contests keeps what organisers and entrants have done.
type Contests struct{ store *Store }

// Create stores a new contest, whose name must be free.
func (s Contests) Create(ctx context.Context, c *record.Contest) error {
	return s.store.transact(ctx, creating, nil, func(t *Tx) error {
		if _, err := t.lockArena(); err != nil {
			return err
		}
		id, err := t.contestNamed(c.Name)
		if err != nil {
			return err
		}
		if id == c.ID {
			return nil // an earlier try was committed
		}
		if id != "" {
			const taken = "%s already has a contest named %q; see it with: dicearena contest show %s%s"
			return userError{message: fmt.Sprintf(taken, s.store.location, c.Name, text.ShellWord(c.Name), s.store.DBFlag())}
		}
		row := Row{c.ID, c.Name, c.Created, c.Secret, []byte("{}"), "", false, false}
		if err := t.insert(`contests (id, name, created, secret, settings, deadline_text, closed, revealed)`, []Row{row}, ""); err != nil {
			return err
		}
		return t.writeContest(&record.Contest{}, c, rand.Text())
	})
}

// Find gives the ID of the contest with a name, or an error that wraps [ErrNotFound].
func (s Contests) Find(ctx context.Context, name string) (id record.ContestID, err error) {
	missing := s.store.NotFound("contest named %q; list them with: dicearena contest list%s", name, s.store.DBFlag())
	err = s.store.Read(ctx, missing, func(t *Tx) error {
		id, err = t.contestNamed(name)
		if err == nil && id == "" {
			return missing
		}
		return err
	})
	return id, err
}

// All reads every contest, the latest first.
func (s Contests) All(ctx context.Context) (contests []*record.Contest, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		ids, err := column[record.ContestID](t, `SELECT id FROM contests ORDER BY created DESC, name`)
		if err != nil {
			return err
		}
		contests = make([]*record.Contest, len(ids))
		for i, id := range ids {
			contests[i], err = t.contest(id)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return contests, err
}

// Change reads a contest, has edit change it, and stores the difference, while no
// other change is made. Edit may be called more than once. It must add to the log
// if it changes anything, and an error of its own is returned as it is.
func (s Contests) Change(ctx context.Context, id record.ContestID, edit func(*record.Contest) error) error {
	uid := rand.Text()
	return s.store.transact(ctx, writing, s.store.contestDeleted(), func(t *Tx) error {
		t.irreplaceable = true
		if _, err := t.lockArena(); err != nil {
			return err
		}
		var done bool // an earlier try may have been committed though its answer was lost
		err := t.One(`SELECT EXISTS (SELECT 1 FROM contest_changes WHERE contest = $1 AND uid = $2)`, Row{id, uid}, &done)
		if err != nil || done {
			return err
		}
		before, err := t.contest(id)
		if err != nil {
			return err
		}
		after := *before
		after.Entrants = slices.Clone(before.Entrants)
		if err := edit(&after); err != nil {
			return userError{err.Error(), err}
		}
		return t.writeContest(before, &after, uid)
	})
}

// Delete removes a contest with its entries and its tournaments. As
// [Tournaments.Delete] does, it refuses while a local process plays one of those.
func (s Contests) Delete(ctx context.Context, id record.ContestID) error {
	defer s.store.engine.removeStaleLocks()
	return s.store.transact(ctx, writing, s.store.contestDeleted(), func(t *Tx) error {
		if _, err := t.lockArena(); err != nil {
			return err
		}
		running, err := t.Running()
		if err != nil {
			return err
		}
		unfinished, err := column[record.TournamentID](t, `SELECT id FROM tournaments WHERE contest = $1 AND NOT finished AND NOT remote`, id)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(unfinished, func(id record.TournamentID) bool { return running[id] }) {
			return userError{message: "the contest is being played; stop that with Ctrl-C before deleting it"}
		}
		if err := t.exec(`DELETE FROM contests WHERE id = $1`, id); err != nil {
			return err
		}
		return t.removeUnneededBots()
	})
}

// lockContest keeps a contest from being deleted while something is added to it.
func (t *Tx) lockContest(id record.ContestID) error {
	err := t.One(`UPDATE contests SET closed = closed WHERE id = $1 RETURNING id`, Row{id}, &id)
	if errors.Is(err, sql.ErrNoRows) {
		return t.store.contestDeleted()
	}
	return err
}

func (s *Store) contestDeleted() error {
	return userError{"the contest has been deleted from " + s.location, ErrNotFound}
}
