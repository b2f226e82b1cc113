-- +goose Up

-- A revoked token keeps its row, so that revoking the last one does not open the server.
CREATE TABLE tokens (
    hash    BLOB PRIMARY KEY, -- SHA-256 of the secret
    name    TEXT NOT NULL,
    revoked INTEGER NOT NULL DEFAULT 0,
    record  TEXT NOT NULL     -- JSON
) STRICT;

CREATE UNIQUE INDEX tokens_by_name ON tokens (name COLLATE NOCASE) WHERE NOT revoked;

CREATE TABLE sessions (
    proof      BLOB PRIMARY KEY, -- SHA-256 of the cookie and its token's hash
    expires_at INTEGER NOT NULL  -- Unix microseconds
) STRICT, WITHOUT ROWID;

-- How much of a run elsewhere has arrived.
CREATE TABLE reports (
    position INTEGER PRIMARY KEY REFERENCES executions,
    events   INTEGER NOT NULL,
    paths    INTEGER NOT NULL,
    dropped  INTEGER NOT NULL, -- bytes of log past the limit, less the tail
    tail     BLOB              -- the newest of those bytes, until the run ends
) STRICT;

-- Changed paths wait here until their report ends.
CREATE TABLE reported_paths (
    position INTEGER NOT NULL REFERENCES reports,
    path     TEXT NOT NULL,
    change   TEXT NOT NULL,
    PRIMARY KEY (position, path)
) STRICT, WITHOUT ROWID;

-- Every finished run of a declared command on a known content.
CREATE TABLE verdicts (
    content     TEXT NOT NULL,
    command     TEXT NOT NULL,
    finished_at INTEGER NOT NULL, -- Unix microseconds, by the server's clock
    position    INTEGER NOT NULL REFERENCES executions,
    variant     TEXT NOT NULL,
    source      TEXT NOT NULL,
    actor       TEXT NOT NULL,
    passed      INTEGER,          -- NULL when the run is no evidence
    PRIMARY KEY (content, command, finished_at, position)
) STRICT, WITHOUT ROWID;
