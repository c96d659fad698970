package store

import (
	"database/sql"
	"encoding/json"
	"io"
	"reflect"

	"github.com/dicearena/dicearena/internal/store/record"
)

// writeContest stores what has changed in a contest. The uid names the transaction in the log.
func (t *Tx) writeContest(before, c *record.Contest, uid string) error {
	settings, err := json.Marshal(c.Settings)
	if err != nil {
		return err
	}
	amendments, err := json.Marshal(c.Amendments)
	if err != nil {
		return err
	}
	const update = `UPDATE contests SET settings = $2, deadline = $3, deadline_text = $4, closed = $5, revealed = $6,
		secret = $7, reopened = $8, amendments = $9 WHERE id = $1`
	err = t.exec(update, c.ID, settings, timeOf(c.Deadline), c.Deadline.Text, c.Closed, c.Revealed,
		c.Secret, c.Reopened, amendments)
	if err != nil {
		return err
	}
	if err := t.writeContestEntrants(before, c); err != nil {
		return err
	}
	if err := t.writeEntries(before, c); err != nil {
		return err
	}
	var changes []Row
	for i := len(before.Log); i < len(c.Log); i++ {
		change := c.Log[i]
		changes = append(changes, Row{c.ID, i + 1, uid, change.Time, change.What, change.Private})
	}
	return t.insert(`contest_changes (contest, change, uid, made, what, private)`, changes, "")
}

func (t *Tx) writeContestEntrants(before, c *record.Contest) error {
	var rows []Row
	for i, e := range c.Entrants {
		if i < len(before.Entrants) && reflect.DeepEqual(e, before.Entrants[i]) {
			continue
		}
		who, err := json.Marshal(e.Who)
		if err != nil {
			return err
		}
		rows = append(rows, Row{c.ID, i + 1, e.Name, e.Alias, e.Link, timeOf(e.Extension), e.Extension.Text, e.Removed, who})
	}
	return t.insert(`contest_entrants (contest, entrant, bot, alias, link, extension, extension_text, removed, who)`, rows,
		`ON CONFLICT (contest, entrant) DO UPDATE SET bot = excluded.bot, alias = excluded.alias, link = excluded.link,
		extension = excluded.extension, extension_text = excluded.extension_text, removed = excluded.removed, who = excluded.who`)
}

func (t *Tx) writeEntries(before, c *record.Contest) error {
	var rows []Row
	for i := len(before.Entries); i < len(c.Entries); i++ {
		e := c.Entries[i]
		if err := t.putFiles(e.Files); err != nil {
			return err
		}
		rows = append(rows, Row{
			c.ID, i + 1, e.Entrant, e.Entered, []byte(e.File), e.Version, []byte(e.Origin),
			e.Hash, e.Size, e.Raw, e.Refused, []byte(e.Detail), e.Repeats, e.Forced,
		})
	}
	return t.insert(`contest_entries (contest, entry, entrant, entered, file, version, origin,
		hash, size, raw, refused, detail, repeats, forced)`, rows, "")
}

// putFiles reads an entry's files only if they are not stored yet.
func (t *Tx) putFiles(files record.Files) error {
	stored, err := t.hasBot(files.Hash)
	if err != nil || stored {
		return err
	}
	content := make([]byte, files.Size)
	if _, err := io.ReadFull(io.NewSectionReader(files.Content, 0, files.Size), content); err != nil {
		return err
	}
	return t.putBot(files.Hash, content)
}

func timeOf(d record.Deadline) sql.NullTime {
	return sql.NullTime{Time: d.Time, Valid: !d.Time.IsZero()}
}
