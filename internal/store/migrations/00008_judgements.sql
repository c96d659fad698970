-- +goose Up

ALTER TABLE tournaments ADD COLUMN lenient BOOLEAN NOT NULL DEFAULT FALSE; -- it allows a contest's number of strikes

-- A contest's changes are numbered from 1. Something is "as of" the last change that was made before it began.
ALTER TABLE tournaments ADD COLUMN as_of INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contests ADD COLUMN reopened INTEGER NOT NULL DEFAULT 0; -- the change that last did so
ALTER TABLE contests ADD COLUMN amendments BYTEA; -- JSON: which changes made what stale, and the earlier secrets

ALTER TABLE contest_entrants ADD COLUMN alias TEXT NOT NULL DEFAULT '';
ALTER TABLE contest_entries ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0; -- the entry to which this one goes back
ALTER TABLE contest_entries ADD COLUMN forced BOOLEAN NOT NULL DEFAULT FALSE; -- it counts however often it forfeits

CREATE TABLE contest_judgements (
    contest     TEXT NOT NULL REFERENCES contests ON DELETE CASCADE,
    version     TEXT NOT NULL,
    occasion    TEXT NOT NULL, -- hand-in, again or closing
    as_of       INTEGER NOT NULL,
    revision    INTEGER NOT NULL, -- how often the row has been written
    settled     BOOLEAN NOT NULL, -- only a later change can undo it
    fingerprint TEXT NOT NULL, -- of its answers, or '' if they depend on more than the position
    optimal     BOOLEAN NOT NULL,
    summary     BYTEA, -- JSON
    mistakes    BYTEA, -- JSON
    answers     BYTEA, -- of an exact one, as the cache has them; without them the bot is asked again
    PRIMARY KEY (contest, version, occasion)
);
INSERT INTO contest_judgements (contest, version, occasion, as_of, revision, settled, fingerprint, optimal)
    SELECT contest, version, 'hand-in', 0, 1, FALSE, fingerprint, optimal FROM contest_findings;
DROP TABLE contest_findings;

-- What names an entrant is for the organiser alone.
UPDATE contest_changes SET private = TRUE
    WHERE what NOT LIKE 'created, with the commitment %' AND what NOT LIKE 'the deadline is %'
    AND what NOT LIKE 'the final is over, and the secret is %' AND what NOT IN ('there is no deadline', 'entry is closed');

-- Contestants may be granted this table. A contest's standings follow from its tables whenever they are read.
DELETE FROM standings WHERE tournament IN (SELECT id FROM tournaments WHERE contest IS NOT NULL);
