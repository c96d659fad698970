-- +goose Up

-- JSON: the entrant's students with their IDs, and its team. NULL where only a name is known.
ALTER TABLE contest_entrants ADD COLUMN who BYTEA;
