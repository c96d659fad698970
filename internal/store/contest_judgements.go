package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Judgements keeps what has been found of the versions in contests.
type Judgements struct{ store *Store }

// Save stores a judgement with its details, unless one that is as late is settled already.
func (s Judgements) Save(ctx context.Context, contest record.ContestID, key record.JudgementKey, j *record.Judgement, d record.Details) error {
	return s.store.transact(ctx, writing, s.store.contestDeleted(), func(t *Tx) error {
		if err := t.lockContest(contest); err != nil {
			return err
		}
		return t.saveJudgement(contest, key, j, d)
	})
}

func (t *Tx) saveJudgement(contest record.ContestID, key record.JudgementKey, j *record.Judgement, d record.Details) error {
	const (
		into = `contest_judgements (contest, version, occasion, as_of, revision, settled,
			fingerprint, optimal, summary, mistakes, answers)`
		orReplace = `ON CONFLICT (contest, version, occasion) DO UPDATE SET as_of = excluded.as_of,
			revision = contest_judgements.revision + 1, settled = excluded.settled, fingerprint = excluded.fingerprint,
			optimal = excluded.optimal, summary = excluded.summary, mistakes = excluded.mistakes, answers = excluded.answers
			WHERE contest_judgements.as_of < excluded.as_of
			OR (contest_judgements.as_of = excluded.as_of AND NOT contest_judgements.settled)`
	)
	row := Row{
		contest, key.Version, key.Occasion, j.AsOf, 1, j.Settled,
		j.Fingerprint, j.Optimal, j.Summary, d.Mistakes, d.Answers,
	}
	return t.insert(into, []Row{row}, orReplace)
}

// Details gives those that [Judgements.Save] stored, if any.
func (s Judgements) Details(ctx context.Context, contest record.ContestID, key record.JudgementKey) (d record.Details, err error) {
	err = s.store.Read(ctx, s.store.contestDeleted(), func(t *Tx) error {
		d, err = t.details(contest, key)
		return err
	})
	return d, err
}

func (t *Tx) details(contest record.ContestID, key record.JudgementKey) (d record.Details, err error) {
	const query = `SELECT mistakes, answers FROM contest_judgements WHERE contest = $1 AND version = $2 AND occasion = $3`
	err = t.One(query, Row{contest, key.Version, key.Occasion}, &d.Mistakes, &d.Answers)
	if errors.Is(err, sql.ErrNoRows) {
		return d, nil
	}
	return d, err
}

// judgements gives those of a contest. One that has not changed is the very one that is known.
func (t *Tx) judgements(contest record.ContestID, known record.Judgements) (record.Judgements, error) {
	const query = `SELECT version, occasion, as_of, revision, settled, fingerprint, optimal, summary
		FROM contest_judgements WHERE contest = $1`
	var key record.JudgementKey
	var j record.Judgement
	all := record.Judgements{}
	columns := Row{&key.Version, &key.Occasion, &j.AsOf, &j.Revision, &j.Settled, &j.Fingerprint, &j.Optimal, &j.Summary}
	err := t.Each(query, Row{contest}, columns, func() error {
		all[key] = known[key]
		if all[key] == nil || all[key].Revision != j.Revision {
			all[key] = new(j)
		}
		return nil
	})
	return all, err
}

// copyJudgements gives a copy of a contest those that it lacks. They are made without any change to its log.
func copyJudgements(src, dst *Tx, contest record.ContestID) error {
	all, err := src.judgements(contest, nil)
	if err != nil {
		return err
	}
	for key, j := range all {
		d, err := src.details(contest, key)
		if err != nil {
			return err
		}
		if err := dst.saveJudgement(contest, key, j, d); err != nil {
			return err
		}
	}
	return nil
}
