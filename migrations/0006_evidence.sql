-- +goose Up

-- The report waited on disk, and another token than its own sent it.
ALTER TABLE verdicts ADD COLUMN forwarded INTEGER NOT NULL DEFAULT 0;

-- What carries a verdict to other content. The digests are empty where they are unknown.
ALTER TABLE verdicts ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
ALTER TABLE verdicts ADD COLUMN definition TEXT NOT NULL DEFAULT '';
ALTER TABLE verdicts ADD COLUMN inputs TEXT NOT NULL DEFAULT '';
ALTER TABLE verdicts ADD COLUMN as_served INTEGER NOT NULL DEFAULT 0;
ALTER TABLE verdicts ADD COLUMN watched INTEGER NOT NULL DEFAULT 0;
ALTER TABLE verdicts ADD COLUMN undeclared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE verdicts ADD COLUMN checkout TEXT NOT NULL DEFAULT '';   -- host:path, for a run with a fingerprint
ALTER TABLE verdicts ADD COLUMN remembered TEXT NOT NULL DEFAULT ''; -- where its undeclared reads stop others from carrying
ALTER TABLE verdicts ADD COLUMN retracted INTEGER NOT NULL DEFAULT 0;

CREATE INDEX verdicts_by_fingerprint ON verdicts (fingerprint, command) WHERE fingerprint != '';
CREATE INDEX verdicts_remembered ON verdicts (command) WHERE remembered != '';
CREATE INDEX verdicts_passed ON verdicts (command, finished_at) WHERE passed AND definition != '';

CREATE TABLE accepted_definitions (
    command    TEXT NOT NULL,
    definition TEXT NOT NULL,
    ruling     TEXT NOT NULL, -- JSON
    PRIMARY KEY (command, definition)
) STRICT, WITHOUT ROWID;

-- Finds each opening of one reported run, whichever token made it.
CREATE INDEX executions_by_child_hash ON executions (admission ->> 'child_hash') WHERE admission ->> 'child_hash' IS NOT NULL;

-- JSON, stored as the call ends, so that an answer outlives a crash of its execution.
ALTER TABLE advisor_calls ADD COLUMN consultation TEXT NOT NULL DEFAULT '';

-- Finds the run during which HEAD moved to a commit.
INSERT OR IGNORE INTO execution_terms (kind, term, position)
SELECT 'moved_to', record ->> '$.repository.end_commit', position FROM executions
WHERE json_valid(record) AND record ->> '$.repository.end_commit' != coalesce(record ->> '$.repository.commit', '');

-- Lists what ended last, however long ago it was created.
CREATE INDEX executions_by_end ON executions (record ->> 'finished_at')
    WHERE state NOT IN ('queued', 'running', 'cancelling') AND json_valid(record);
CREATE INDEX executions_by_state_and_end ON executions (state, record ->> 'finished_at')
    WHERE state NOT IN ('queued', 'running', 'cancelling') AND json_valid(record);
