-- +goose Up

-- Schema 1 sent its text without naming the encoding. Where that mattered, it goes on so.
ALTER TABLE arena ADD COLUMN raw_text BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE arena SET raw_text = last_tournament > 0;

-- Who sits at each table: the entrants of table 0, then of table 1, and so on,
-- as little-endian 16-bit numbers. A tournament of schema 1 has no row.
CREATE TABLE seatings (
    tournament BIGINT PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    entrants   BYTEA
);

ALTER TABLE tournaments ADD COLUMN gauntlets TEXT NOT NULL DEFAULT 'null'; -- a JSON list, of which gauntlet is the first
ALTER TABLE tournaments ADD COLUMN tabulate BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE tournaments ADD COLUMN asked BIGINT NOT NULL DEFAULT 0; -- counted only where tabulate is set

-- entrants.strikes is now set when the bot is disqualified or the tournament ends.
ALTER TABLE entrants ADD COLUMN old_strikes BIGINT NOT NULL DEFAULT 0; -- those that schema 1 counted, without their matches
UPDATE entrants SET old_strikes = strikes;
ALTER TABLE entrants ADD COLUMN view_line TEXT NOT NULL DEFAULT ''; -- of the disqualification
ALTER TABLE entrants ADD COLUMN match_number BIGINT NOT NULL DEFAULT 0; -- likewise
ALTER TABLE entrants ADD COLUMN live TEXT NOT NULL DEFAULT ''; -- why it is not tabulated

CREATE TABLE strikes (
    tournament   BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    entrant      INTEGER NOT NULL,
    match_number BIGINT NOT NULL,
    strikes      BIGINT NOT NULL, -- in that match; the rest describes the last
    seat         INTEGER NOT NULL,
    reason       TEXT NOT NULL,
    detail       TEXT NOT NULL,
    view_line    TEXT NOT NULL,
    moves        BYTEA,
    PRIMARY KEY (tournament, entrant, match_number)
);
DROP TABLE last_strikes;

ALTER TABLE forfeits ADD COLUMN view_line TEXT NOT NULL DEFAULT '';
ALTER TABLE faults ADD COLUMN strikes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE faults ADD COLUMN seat INTEGER NOT NULL DEFAULT 0;
ALTER TABLE faults ADD COLUMN view_line TEXT NOT NULL DEFAULT '';
ALTER TABLE faults ADD COLUMN moves BYTEA;
UPDATE faults SET strikes = forfeits WHERE reason IN ('crash', 'timeout', 'memory');

ALTER TABLE ratings ADD COLUMN strikes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE standings ADD COLUMN strikes BIGINT NOT NULL DEFAULT 0;
UPDATE standings SET strikes = (SELECT strikes FROM entrants WHERE entrants.tournament = standings.tournament AND entrants.bot = standings.bot);

-- A table's totals say which sets are played, so a chunk that is given up needs no row.
DELETE FROM chunks WHERE split;
ALTER TABLE chunks DROP COLUMN split;

-- Jobs of edition 1 read the same.
UPDATE queues SET edition = 2 WHERE edition = 1;
