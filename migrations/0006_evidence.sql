-- +goose Up

-- The report waited on disk, and another token than its own sent it.
ALTER TABLE verdicts ADD COLUMN forwarded INTEGER NOT NULL DEFAULT 0;
