-- +goose Up

CREATE TABLE ledger (
    arrival  INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL, -- the line's ts, in Unix microseconds
    checksum INTEGER NOT NULL, -- CRC-32 of line
    event    TEXT NOT NULL,
    task_id  TEXT,
    line     BLOB NOT NULL     -- its exact bytes, without a line end
) STRICT;

CREATE INDEX ledger_by_time ON ledger (at);
CREATE INDEX ledger_by_event ON ledger (event, at);
CREATE INDEX ledger_by_task ON ledger (task_id, at) WHERE task_id IS NOT NULL;
-- Equal lines have equal times. With the time first, an import touches a few
-- pages of this index, where the checksum alone would scatter it over all.
CREATE INDEX ledger_by_content ON ledger (at, checksum);

-- +goose StatementBegin
CREATE TRIGGER ledger_refuses_updates BEFORE UPDATE ON ledger
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER ledger_refuses_deletes BEFORE DELETE ON ledger
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
-- +goose StatementEnd

CREATE TABLE damaged_lines (
    id           INTEGER PRIMARY KEY,
    checksum     INTEGER NOT NULL, -- CRC-32 of line
    acknowledged INTEGER NOT NULL DEFAULT 0,
    source       TEXT NOT NULL,
    line_number  INTEGER NOT NULL,
    reason       TEXT NOT NULL,
    size         INTEGER NOT NULL, -- of the whole line, which may be more than is kept
    line         BLOB NOT NULL
) STRICT;

CREATE INDEX damaged_lines_by_content ON damaged_lines (checksum);
CREATE INDEX damaged_lines_unacknowledged ON damaged_lines (id) WHERE NOT acknowledged;
