-- +goose Up

-- position orders executions by arrival. It is the microsecond of arrival, or
-- one more than the last where the clock stood still or went back, so "since"
-- is a range of the key, and every index below is in that order for free.
CREATE TABLE executions (
    position        INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    created_at      INTEGER NOT NULL, -- Unix microseconds
    capability      TEXT NOT NULL,
    state           TEXT NOT NULL,
    actor           TEXT NOT NULL,
    branch          TEXT,
    task_id         TEXT,
    parent_id       TEXT,
    idempotency_key TEXT,
    last_sequence   INTEGER NOT NULL,
    admission       TEXT NOT NULL, -- JSON: what is needed to run it after a restart
    record          TEXT NOT NULL, -- JSON: the execution, less its changed paths
    changed_paths   TEXT           -- JSON; last, so that lists never read it
) STRICT;

CREATE INDEX executions_by_capability ON executions (capability);
CREATE INDEX executions_by_state ON executions (state);
CREATE INDEX executions_by_actor ON executions (actor);
CREATE INDEX executions_by_branch ON executions (branch) WHERE branch IS NOT NULL;
CREATE INDEX executions_by_task ON executions (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX executions_by_parent ON executions (parent_id) WHERE parent_id IS NOT NULL;
CREATE UNIQUE INDEX executions_by_key ON executions (actor, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- The filters that one execution can match in several ways: its commits, and
-- each path that it changed with every folder above that path.
CREATE TABLE execution_terms (
    kind     TEXT NOT NULL,
    term     TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (kind, term, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    position  INTEGER NOT NULL REFERENCES executions,
    sequence  INTEGER NOT NULL,
    timestamp INTEGER NOT NULL, -- Unix microseconds
    type      TEXT NOT NULL,
    stream    TEXT,             -- log events only
    log_end   INTEGER,          -- log events only: the log's size after this chunk
    data      BLOB NOT NULL     -- a log chunk's raw bytes, or JSON
) STRICT;

CREATE UNIQUE INDEX events_in_order ON events (position, sequence);
CREATE INDEX events_by_log_offset ON events (position, log_end) WHERE log_end IS NOT NULL;
