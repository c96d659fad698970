-- +goose Up

ALTER TABLE tournaments ADD COLUMN exact BOOLEAN NOT NULL DEFAULT FALSE; -- it was asked for
ALTER TABLE tournaments ADD COLUMN computed BOOLEAN NOT NULL DEFAULT FALSE; -- its odds are stored
ALTER TABLE tournaments ADD COLUMN exact_tables BIGINT NOT NULL DEFAULT 0; -- those that count

ALTER TABLE entrants ADD COLUMN answers TEXT NOT NULL DEFAULT ''; -- a hash, if its tables were computed

-- The results of the exact tables, many to a row: see exact.go.
CREATE TABLE odds (
    tournament BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    part       INTEGER NOT NULL,
    packed     BYTEA NOT NULL,
    PRIMARY KEY (tournament, part)
);

-- The positions in which an exact entrant fails, and the likeliest of them.
CREATE TABLE failings (
    tournament BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    entrant    INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    positions  INTEGER NOT NULL,
    share      DOUBLE PRECISION NOT NULL, -- of the entrant's forfeits
    detail     TEXT NOT NULL,
    view_line  TEXT NOT NULL,
    PRIMARY KEY (tournament, entrant, reason)
);

ALTER TABLE standings ADD COLUMN exact BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE standings ADD COLUMN chance DOUBLE PRECISION;
ALTER TABLE standings ADD COLUMN seat_chances TEXT; -- a JSON list
ALTER TABLE standings ADD COLUMN forfeit_chance DOUBLE PRECISION;

ALTER TABLE ratings ADD COLUMN exact BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE ratings ADD COLUMN chance DOUBLE PRECISION;
ALTER TABLE ratings ADD COLUMN seat_chances TEXT; -- a JSON list
ALTER TABLE ratings ADD COLUMN forfeit_chance DOUBLE PRECISION;
