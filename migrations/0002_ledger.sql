-- +goose Up

CREATE TABLE ledger (
    arrival INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL, -- the line's ts, in Unix microseconds
    event   TEXT NOT NULL,
    task_id TEXT,
    line    BLOB NOT NULL     -- its exact bytes, without a line end
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER ledger_refuses_updates BEFORE UPDATE ON ledger
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER ledger_refuses_deletes BEFORE DELETE ON ledger
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
-- +goose StatementEnd
