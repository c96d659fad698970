-- Migration 4 is in Go: see migrate_schema1.go.

-- +goose Up

-- The jobs that a worker held at its last heartbeat, as a JSON list of River's IDs.
ALTER TABLE workers ADD COLUMN jobs TEXT NOT NULL DEFAULT 'null';
