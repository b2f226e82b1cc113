-- +goose Up

-- A row is written before its call is made, so that a crash cannot give a call back.
CREATE TABLE advisor_calls (
    id           INTEGER PRIMARY KEY,
    advisor      TEXT NOT NULL,
    at           INTEGER NOT NULL, -- Unix microseconds
    execution_id TEXT NOT NULL,
    status       TEXT,             -- NULL until the call has ended
    diagnostic   TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE INDEX advisor_calls_by_time ON advisor_calls (advisor, at);
