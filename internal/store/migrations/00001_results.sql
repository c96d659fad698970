-- Both engines run this text. Times are UTC; durations are nanoseconds.

-- +goose Up

-- One row. Updating it is also the lock on the ladders and the stored bots.
CREATE TABLE arena (
    last_tournament BIGINT NOT NULL
);
INSERT INTO arena VALUES (0);

CREATE TABLE tournaments (
    id              BIGINT PRIMARY KEY,
    uid             TEXT NOT NULL UNIQUE, -- the same in every copy
    title           TEXT NOT NULL,
    started         TIMESTAMP NOT NULL,
    rules           TEXT NOT NULL,
    players         INTEGER NOT NULL,
    seed            TEXT NOT NULL,
    gauntlet        TEXT NOT NULL,
    sets            BIGINT NOT NULL, -- per table
    replays         BIGINT NOT NULL, -- per table
    move_time_ns    BIGINT NOT NULL,
    start_time_ns   BIGINT NOT NULL,
    memory_bytes    BIGINT NOT NULL,
    remote          BOOLEAN NOT NULL,
    bots            INTEGER NOT NULL,
    planned_matches BIGINT NOT NULL,
    matches         BIGINT NOT NULL DEFAULT 0,
    decisions       BIGINT NOT NULL DEFAULT 0,
    playing_ns      BIGINT NOT NULL DEFAULT 0,
    finished        BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE entrants (
    tournament   BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    entrant      INTEGER NOT NULL, -- from 0, in the order of names
    bot          TEXT NOT NULL,
    version      TEXT NOT NULL,
    origin       BYTEA,
    chunk_sets   BIGINT NOT NULL,
    strikes      BIGINT NOT NULL,
    disqualified TEXT, -- the reason
    detail       TEXT NOT NULL,
    PRIMARY KEY (tournament, entrant)
);
CREATE INDEX entrants_disqualified ON entrants (tournament) WHERE disqualified IS NOT NULL;

CREATE TABLE tables (
    tournament   BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    table_number INTEGER NOT NULL,
    totals       BYTEA NOT NULL,
    PRIMARY KEY (tournament, table_number)
);

CREATE TABLE chunks (
    tournament   BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    table_number INTEGER NOT NULL,
    first_set    BIGINT NOT NULL,
    sets         BIGINT NOT NULL,
    split        BOOLEAN NOT NULL,
    replays      BYTEA,
    PRIMARY KEY (tournament, table_number, first_set, sets)
);

-- By table, since a table stops counting when a bot at it is disqualified.
CREATE TABLE faults (
    tournament   BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    table_number INTEGER NOT NULL,
    entrant      INTEGER NOT NULL,
    reason       TEXT NOT NULL,
    forfeits     BIGINT NOT NULL,
    match_number BIGINT NOT NULL, -- the lowest
    detail       TEXT NOT NULL,
    PRIMARY KEY (tournament, table_number, entrant, reason)
);

CREATE TABLE forfeits (
    tournament   BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    entrant      INTEGER NOT NULL,
    match_number BIGINT NOT NULL,
    seat         INTEGER NOT NULL,
    reason       TEXT NOT NULL,
    detail       TEXT NOT NULL,
    moves        BYTEA,
    PRIMARY KEY (tournament, entrant, match_number)
);

CREATE TABLE standings (
    tournament       BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    rank             INTEGER NOT NULL,
    bot              TEXT NOT NULL,
    version          TEXT NOT NULL,
    elo              DOUBLE PRECISION,
    elo_low          DOUBLE PRECISION,
    elo_high         DOUBLE PRECISION,
    anchored         BOOLEAN,
    prior            BOOLEAN,
    matches          BIGINT NOT NULL,
    wins             BIGINT NOT NULL,
    forfeits         BIGINT NOT NULL,
    seat_wins        TEXT NOT NULL, -- a JSON list
    mean_points      DOUBLE PRECISION,
    mean_points_low  DOUBLE PRECISION,
    mean_points_high DOUBLE PRECISION,
    best_points      BIGINT,
    chips            BIGINT,
    separated        BOOLEAN NOT NULL,
    PRIMARY KEY (tournament, rank)
);

CREATE TABLE ratings (
    rules            TEXT NOT NULL,
    rank             INTEGER NOT NULL, -- among all versions
    bot              TEXT NOT NULL,
    version          TEXT NOT NULL,
    elo              DOUBLE PRECISION,
    elo_low          DOUBLE PRECISION,
    elo_high         DOUBLE PRECISION,
    anchored         BOOLEAN,
    prior            BOOLEAN,
    matches          BIGINT NOT NULL,
    wins             BIGINT NOT NULL,
    forfeits         BIGINT NOT NULL,
    seat_wins        TEXT NOT NULL,
    mean_points      DOUBLE PRECISION,
    mean_points_low  DOUBLE PRECISION,
    mean_points_high DOUBLE PRECISION,
    best_points      BIGINT,
    chips            BIGINT,
    separated        BOOLEAN NOT NULL,
    entered          TIMESTAMP NOT NULL,
    latest           BOOLEAN NOT NULL,
    latest_separated BOOLEAN NOT NULL, -- from the next latest version
    PRIMARY KEY (rules, rank)
);

-- The bots that workers fetch, in parts, and the tournaments that need them.
CREATE TABLE bot_parts (
    hash  TEXT NOT NULL,
    part  INTEGER NOT NULL,
    bytes BYTEA,
    PRIMARY KEY (hash, part)
);

CREATE TABLE bot_needs (
    tournament BIGINT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    hash       TEXT NOT NULL,
    PRIMARY KEY (tournament, hash)
);

-- The remote tournaments that workers may join: their bots are all stored.
CREATE TABLE queues (
    tournament BIGINT PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    edition    INTEGER NOT NULL,
    feeder     TEXT NOT NULL, -- the worker that tops the queue up
    term       BIGINT NOT NULL, -- counts the changes of feeder
    claimed    TIMESTAMP NOT NULL
);

CREATE TABLE workers (
    worker TEXT PRIMARY KEY,
    slots  INTEGER NOT NULL,
    seen   TIMESTAMP NOT NULL
);

CREATE TABLE refusals (
    tournament BIGINT NOT NULL REFERENCES queues ON DELETE CASCADE,
    worker     TEXT NOT NULL,
    bot        TEXT NOT NULL,
    reason     TEXT NOT NULL,
    PRIMARY KEY (tournament, worker)
);

CREATE TABLE last_strikes (
    tournament BIGINT NOT NULL REFERENCES queues ON DELETE CASCADE,
    entrant    INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    detail     TEXT NOT NULL,
    PRIMARY KEY (tournament, entrant)
);
