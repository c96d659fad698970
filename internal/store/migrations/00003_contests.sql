-- +goose Up

CREATE TABLE contests (
    id            TEXT PRIMARY KEY, -- random, and the same in every copy
    name          TEXT NOT NULL UNIQUE,
    created       TIMESTAMP NOT NULL,
    secret        TEXT NOT NULL, -- all its dice follow from this
    settings      BYTEA NOT NULL, -- JSON
    deadline      TIMESTAMP,
    deadline_text TEXT NOT NULL, -- in the time zone that it was given in
    closed        BOOLEAN NOT NULL, -- entry has ended
    revealed      BOOLEAN NOT NULL -- the final is over, and the secret public
);

CREATE TABLE contest_entrants (
    contest        TEXT NOT NULL REFERENCES contests ON DELETE CASCADE,
    entrant        INTEGER NOT NULL, -- from 1
    bot            TEXT NOT NULL,
    link           TEXT NOT NULL, -- the SHA-256 of its token, or ''
    extension      TIMESTAMP,
    extension_text TEXT NOT NULL,
    removed        BOOLEAN NOT NULL,
    PRIMARY KEY (contest, entrant)
);

-- An entry never changes. What became of it is in the tournaments that it played in.
CREATE TABLE contest_entries (
    contest TEXT NOT NULL REFERENCES contests ON DELETE CASCADE,
    entry   INTEGER NOT NULL, -- from 1
    entrant INTEGER NOT NULL,
    entered TIMESTAMP NOT NULL,
    file    BYTEA, -- the name of an upload
    version TEXT NOT NULL,
    origin  BYTEA,
    hash    TEXT NOT NULL, -- of its files in bot_parts
    size    BIGINT NOT NULL,
    raw     BOOLEAN NOT NULL, -- those are the upload as it came, and no packed bot
    refused TEXT NOT NULL, -- the reason, or ''
    detail  BYTEA,
    PRIMARY KEY (contest, entry)
);

CREATE TABLE contest_changes (
    contest TEXT NOT NULL REFERENCES contests ON DELETE CASCADE,
    change  INTEGER NOT NULL, -- from 1
    uid     TEXT NOT NULL, -- of the transaction that made it
    made    TIMESTAMP NOT NULL,
    what    TEXT NOT NULL,
    private BOOLEAN NOT NULL,
    PRIMARY KEY (contest, change)
);

CREATE TABLE contest_findings (
    contest     TEXT NOT NULL REFERENCES contests ON DELETE CASCADE,
    version     TEXT NOT NULL,
    fingerprint TEXT NOT NULL, -- of its answers, or '' if they depend on more than the position
    optimal     BOOLEAN NOT NULL,
    coaching    BYTEA, -- JSON
    PRIMARY KEY (contest, version)
);

ALTER TABLE tournaments ADD COLUMN contest TEXT REFERENCES contests ON DELETE CASCADE;
ALTER TABLE tournaments ADD COLUMN stage TEXT NOT NULL DEFAULT ''; -- ladder, final or exhibition
CREATE INDEX tournaments_contest ON tournaments (contest);
ALTER TABLE entrants ADD COLUMN entry INTEGER NOT NULL DEFAULT 0; -- of the contest; 0 for its anchor
