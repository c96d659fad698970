-- +goose Up

-- Who sits at each table: the entrants of table 0, then of table 1, and so on,
-- as little-endian 16-bit numbers. A tournament of schema 1 has no row.
CREATE TABLE seatings (
    tournament BIGINT PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    entrants   BYTEA
);
