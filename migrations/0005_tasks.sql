-- +goose Up

-- The bodies of checkpoints, handovers and closing notes. Ledger lines name them.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

-- What a checkout held when a task first came to it.
CREATE TABLE task_baselines (
    task_id  TEXT NOT NULL,
    checkout TEXT NOT NULL, -- its host and path
    baseline TEXT NOT NULL, -- JSON
    UNIQUE (task_id, checkout)
) STRICT;

-- What each task had changed at its newest checkpoint or handover.
CREATE TABLE task_progress (
    task_id TEXT PRIMARY KEY,
    files   TEXT NOT NULL -- JSON
) STRICT;
