package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
)

// CreateContest stores a new contest, whose name must be free.
func (s *Store) CreateContest(ctx context.Context, c *record.Contest) error {
	return s.transact(ctx, creating, nil, func(t *Tx) error {
		if _, err := t.lockArena(); err != nil {
			return err
		}
		switch id, err := t.contestNamed(c.Name); {
		case err != nil || id == c.ID: // an earlier try was committed
			return err
		case id != "":
			return userError{message: fmt.Sprintf("%s already has a contest named %q; see it with: dicearena contest show %s%s",
				s.location, c.Name, text.ShellWord(c.Name), s.DBFlag())}
		}
		if err := t.insert(`contests (id, name, created, secret, settings, deadline_text, closed, revealed)`,
			[]Row{{c.ID, c.Name, c.Created, c.Secret, []byte("{}"), "", false, false}}, ""); err != nil {
			return err
		}
		return t.writeContest(&record.Contest{}, c, rand.Text())
	})
}

// contestNamed gives the ID of a contest, or "".
func (t *Tx) contestNamed(name string) (id string, err error) {
	err = t.One(`SELECT coalesce(max(id), '') FROM contests WHERE name = $1`, Row{AsText(name)}, &id)
	return id, err
}

// FindContest gives the ID of the contest with a name, or an error that wraps [ErrNotFound].
func (s *Store) FindContest(ctx context.Context, name string) (id string, err error) {
	missing := s.NotFound("contest named %q; list them with: dicearena contest list%s", name, s.DBFlag())
	err = s.Read(ctx, missing, func(t *Tx) error {
		id, err = t.contestNamed(name)
		if err == nil && id == "" {
			return missing
		}
		return err
	})
	return id, err
}

// Contests reads them all, the latest first.
func (s *Store) Contests(ctx context.Context) (contests []*record.Contest, err error) {
	err = s.Read(ctx, nil, func(t *Tx) error {
		ids, err := column[string](t, `SELECT id FROM contests ORDER BY created DESC, name`)
		contests = make([]*record.Contest, len(ids))
		for i := 0; i < len(ids) && err == nil; i++ {
			contests[i], err = t.contest(ids[i])
		}
		return err
	})
	return contests, err
}

func (s *Store) contestDeleted() error {
	return userError{"the contest has been deleted from " + s.location, ErrNotFound}
}

// ChangeContest reads a contest, has change edit it, and stores the difference,
// while no other change is made. Change may be called more than once. It must add
// to the log if it changes anything, and an error of its own is returned as it is.
func (s *Store) ChangeContest(ctx context.Context, id string, change func(*record.Contest) error) error {
	uid := rand.Text()
	return s.transact(ctx, writing, s.contestDeleted(), func(t *Tx) error {
		t.exactText = true
		if _, err := t.lockArena(); err != nil {
			return err
		}
		var done bool // an earlier try may have been committed though its answer was lost
		if err := t.One(`SELECT EXISTS (SELECT 1 FROM contest_changes WHERE contest = $1 AND uid = $2)`, Row{id, uid}, &done); err != nil || done {
			return err
		}
		before, err := t.contest(id)
		if err != nil {
			return err
		}
		after := *before
		after.Entrants = slices.Clone(before.Entrants)
		if err := change(&after); err != nil {
			return userError{err.Error(), err}
		}
		return t.writeContest(before, &after, uid)
	})
}

func (t *Tx) writeContest(before, c *record.Contest, uid string) error {
	settings, err := json.Marshal(c.Settings)
	if err != nil {
		return err
	}
	if err := t.exec(`UPDATE contests SET settings = $2, deadline = $3, deadline_text = $4, closed = $5, revealed = $6 WHERE id = $1`,
		c.ID, settings, timeOf(c.Deadline), c.Deadline.Text, c.Closed, c.Revealed); err != nil {
		return err
	}
	var entrants, entries, changes []Row
	for i, e := range c.Entrants {
		if i >= len(before.Entrants) || e != before.Entrants[i] {
			entrants = append(entrants, Row{c.ID, i + 1, e.Name, e.Link, timeOf(e.Extension), e.Extension.Text, e.Removed})
		}
	}
	for i := len(before.Entries); i < len(c.Entries); i++ {
		e := c.Entries[i]
		entries = append(entries, Row{c.ID, i + 1, e.Entrant, e.Entered, []byte(e.File), e.Version, []byte(e.Origin), e.Hash, e.Size, e.Raw, e.Refused, []byte(e.Detail)})
		if err := t.putBot(e.Hash, e.Files); err != nil {
			return err
		}
	}
	for i := len(before.Log); i < len(c.Log); i++ {
		changes = append(changes, Row{c.ID, i + 1, uid, c.Log[i].Time, c.Log[i].What, c.Log[i].Private})
	}
	if err := t.insert(`contest_entrants (contest, entrant, bot, link, extension, extension_text, removed)`, entrants,
		`ON CONFLICT (contest, entrant) DO UPDATE SET bot = excluded.bot, link = excluded.link,
		extension = excluded.extension, extension_text = excluded.extension_text, removed = excluded.removed`); err != nil {
		return err
	}
	if err := t.insert(`contest_entries (contest, entry, entrant, entered, file, version, origin, hash, size, raw, refused, detail)`, entries, ""); err != nil {
		return err
	}
	return t.insert(`contest_changes (contest, change, uid, made, what, private)`, changes, "")
}

func timeOf(d record.Deadline) sql.NullTime {
	return sql.NullTime{Time: d.Time, Valid: !d.Time.IsZero()}
}

func (t *Tx) contest(id string) (*record.Contest, error) {
	var (
		c                              = &record.Contest{ID: id}
		settings, file, origin, detail []byte
		deadline                       sql.NullTime
		entrant                        record.ContestEntrant
		e                              record.Entry
		change                         record.Change
	)
	err := t.One(`SELECT name, created, secret, settings, deadline, deadline_text, closed, revealed FROM contests WHERE id = $1`, Row{id},
		&c.Name, &c.Created, &c.Secret, &settings, &deadline, &c.Deadline.Text, &c.Closed, &c.Revealed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, t.store.contestDeleted()
	} else if err != nil {
		return nil, err
	}
	c.Created = c.Created.UTC()
	c.Deadline.Time = deadline.Time.UTC()
	if err := json.Unmarshal(settings, &c.Settings); err != nil {
		return nil, err
	}
	if err := t.Each(`SELECT bot, link, extension, extension_text, removed FROM contest_entrants WHERE contest = $1 ORDER BY entrant`, Row{id},
		Row{&entrant.Name, &entrant.Link, &deadline, &entrant.Extension.Text, &entrant.Removed}, func() error {
			entrant.Extension.Time = deadline.Time.UTC()
			c.Entrants = append(c.Entrants, entrant)
			return nil
		}); err != nil {
		return nil, err
	}
	if err := t.Each(`SELECT entrant, entered, file, version, origin, hash, size, raw, refused, detail FROM contest_entries WHERE contest = $1 ORDER BY entry`, Row{id},
		Row{&e.Entrant, &e.Entered, &file, &e.Version, &origin, &e.Hash, &e.Size, &e.Raw, &e.Refused, &detail}, func() error {
			e.Entered = e.Entered.UTC()
			e.File = string(file)
			e.Origin = string(origin)
			e.Detail = string(detail)
			c.Entries = append(c.Entries, e)
			return nil
		}); err != nil {
		return nil, err
	}
	return c, t.Each(`SELECT made, what, private FROM contest_changes WHERE contest = $1 ORDER BY change`, Row{id},
		Row{&change.Time, &change.What, &change.Private}, func() error {
			change.Time = change.Time.UTC()
			c.Log = append(c.Log, change)
			return nil
		})
}

// DeleteContest removes a contest with its entries and its tournaments. As
// [Tournaments.Delete] does, it refuses while a local process plays one of those.
func (s *Store) DeleteContest(ctx context.Context, id string) error {
	defer s.engine.removeStaleLocks()
	return s.transact(ctx, writing, s.contestDeleted(), func(t *Tx) error {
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
