package store

import (
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/dicearena/dicearena/internal/store/record"
)

// contestNamed gives the ID of a contest, or "".
func (t *Tx) contestNamed(name string) (id record.ContestID, err error) {
	err = t.One(`SELECT coalesce(max(id), '') FROM contests WHERE name = $1`, Row{AsText(name)}, &id)
	return id, err
}

func (t *Tx) contest(id record.ContestID) (*record.Contest, error) {
	c := &record.Contest{ID: id}
	var settings, amendments []byte
	var deadline sql.NullTime
	const query = `SELECT name, created, secret, settings, deadline, deadline_text, closed, revealed, reopened, amendments
		FROM contests WHERE id = $1`
	err := t.One(query, Row{id},
		&c.Name, &c.Created, &c.Secret, &settings, &deadline, &c.Deadline.Text, &c.Closed, &c.Revealed, &c.Reopened, &amendments)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, t.store.contestDeleted()
	}
	if err != nil {
		return nil, err
	}
	c.Created = c.Created.UTC()
	c.Deadline.Time = deadline.Time.UTC()
	if err := json.Unmarshal(settings, &c.Settings); err != nil {
		return nil, err
	}
	if len(amendments) > 0 {
		if err := json.Unmarshal(amendments, &c.Amendments); err != nil {
			return nil, err
		}
	}
	if err := t.readContestEntrants(c); err != nil {
		return nil, err
	}
	if err := t.readEntries(c); err != nil {
		return nil, err
	}
	return c, t.readContestLog(c)
}

func (t *Tx) readContestEntrants(c *record.Contest) error {
	const query = `SELECT bot, alias, link, extension, extension_text, removed, who FROM contest_entrants WHERE contest = $1 ORDER BY entrant`
	var e record.ContestEntrant
	var extension sql.NullTime
	var who []byte
	columns := Row{&e.Name, &e.Alias, &e.Link, &extension, &e.Extension.Text, &e.Removed, &who}
	return t.Each(query, Row{c.ID}, columns, func() error {
		e.Extension.Time = extension.Time.UTC()
		e.Who = record.Who{}
		if len(who) > 0 {
			if err := json.Unmarshal(who, &e.Who); err != nil {
				return err
			}
		}
		c.Entrants = append(c.Entrants, e)
		return nil
	})
}

func (t *Tx) readEntries(c *record.Contest) error {
	const query = `SELECT entrant, entered, file, version, origin, hash, size, raw, refused, detail, repeats, forced
		FROM contest_entries WHERE contest = $1 ORDER BY entry`
	var e record.Entry
	var file, origin, detail []byte
	columns := Row{
		&e.Entrant, &e.Entered, &file, &e.Version, &origin,
		&e.Hash, &e.Size, &e.Raw, &e.Refused, &detail, &e.Repeats, &e.Forced,
	}
	return t.Each(query, Row{c.ID}, columns, func() error {
		e.Entered = e.Entered.UTC()
		e.File = string(file)
		e.Origin = string(origin)
		e.Detail = string(detail)
		c.Entries = append(c.Entries, e)
		return nil
	})
}

func (t *Tx) readContestLog(c *record.Contest) error {
	const query = `SELECT made, what, private FROM contest_changes WHERE contest = $1 ORDER BY change`
	var change record.Change
	return t.Each(query, Row{c.ID}, Row{&change.Time, &change.What, &change.Private}, func() error {
		change.Time = change.Time.UTC()
		c.Log = append(c.Log, change)
		return nil
	})
}
