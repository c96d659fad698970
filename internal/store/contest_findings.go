package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Findings keeps what is known of the answers of contests' entries.
type Findings struct{ store *Store }

// Save stores what is known of a version, with coaching unless that is nil.
func (s Findings) Save(ctx context.Context, contest record.ContestID, version string, f record.Finding, coaching []byte) error {
	onConflict := `ON CONFLICT DO NOTHING`
	var stored any // NULL
	if coaching != nil {
		stored = coaching
		onConflict = `ON CONFLICT (contest, version) DO UPDATE
			SET fingerprint = excluded.fingerprint, optimal = excluded.optimal, coaching = excluded.coaching`
	}
	row := Row{contest, version, f.Fingerprint, f.Optimal, stored}
	return s.store.transact(ctx, writing, s.store.contestDeleted(), func(t *Tx) error {
		return t.insert(`contest_findings (contest, version, fingerprint, optimal, coaching)`, []Row{row}, onConflict)
	})
}

// Coaching gives what [Findings.Save] stored, or nil.
func (s Findings) Coaching(ctx context.Context, contest record.ContestID, version string) (coaching []byte, err error) {
	err = s.store.Read(ctx, s.store.contestDeleted(), func(t *Tx) error {
		err := t.One(`SELECT coaching FROM contest_findings WHERE contest = $1 AND version = $2`, Row{contest, version}, &coaching)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return err
	})
	return coaching, err
}

// findings gives those of a contest, by version.
func (t *Tx) findings(contest record.ContestID) (map[string]record.Finding, error) {
	const query = `SELECT version, fingerprint, optimal, coaching IS NOT NULL FROM contest_findings WHERE contest = $1`
	var version string
	var f record.Finding
	all := map[string]record.Finding{}
	err := t.Each(query, Row{contest}, Row{&version, &f.Fingerprint, &f.Optimal, &f.Coached}, func() error {
		all[version] = f
		return nil
	})
	return all, err
}
