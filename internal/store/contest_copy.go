package store

import (
	"fmt"

	"github.com/dicearena/dicearena/internal/store/record"
)

// contestTables are those whose rows belong to one contest, its tournaments and judgements apart.
var contestTables = [...]string{"contest_entrants", "contest_entries", "contest_changes"}

// copyContests gives the target the contests that it lacks, and the later changes
// of those that it has. It leaves their tournaments to the caller.
func copyContests(src, dst *Tx) error {
	names, err := column[string](src, `SELECT name FROM contests ORDER BY created`)
	if err != nil {
		return err
	}
	for _, name := range names {
		id, err := src.contestNamed(name)
		if err != nil {
			return err
		}
		there, err := dst.contestNamed(name)
		switch {
		case err != nil:
		case there == "":
			err = copyContest(src, dst, id)
		case there != id:
			err = userError{message: fmt.Sprintf("%s has another contest named %q", dst.store.location, name)}
		default:
			err = catchUp(src, dst, id)
		}
		if err == nil {
			err = copyJudgements(src, dst, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyContest(src, dst *Tx, id record.ContestID) error {
	if err := copyRows(src, dst, "contests", "id", id, id); err != nil {
		return err
	}
	return copyContestRows(src, dst, id)
}

func copyContestRows(src, dst *Tx, id record.ContestID) error {
	for _, table := range contestTables {
		if err := copyRows(src, dst, table, "contest", id, id); err != nil {
			return err
		}
	}
	hashes, err := column[string](src, `SELECT DISTINCT hash FROM contest_entries WHERE contest = $1`, id)
	if err != nil {
		return err
	}
	return copyBots(src, dst, hashes)
}

// catchUp brings an earlier copy of a contest up to date. Two copies that have both
// changed number their entries differently, and cannot be joined.
func catchUp(src, dst *Tx, id record.ContestID) error {
	const query = `SELECT uid FROM contest_changes WHERE contest = $1 ORDER BY change`
	from, err := column[string](src, query, id)
	if err != nil {
		return err
	}
	to, err := column[string](dst, query, id)
	if err != nil {
		return err
	}
	c, err := src.contest(id)
	if err != nil {
		return err
	}
	last := min(len(from), len(to)) - 1 // every log begins with the contest's creation
	if from[last] != to[last] {
		const diverged = "the contest %q has been changed in both databases since it was copied; copy to an empty one, or delete it from one of them"
		return userError{message: fmt.Sprintf(diverged, c.Name)}
	}
	if len(to) >= len(from) {
		return nil
	}
	for _, table := range contestTables {
		if err := dst.exec(`DELETE FROM `+table+` WHERE contest = $1`, id); err != nil {
			return err
		}
	}
	if err := copyContestRows(src, dst, id); err != nil {
		return err
	}
	return dst.writeContest(c, c, "")
}
