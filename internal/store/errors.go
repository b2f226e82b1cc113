package store

import (
	"errors"
	"path/filepath"

	"github.com/mattn/go-sqlite3"

	"github.com/majordomus/majordomus/internal/fault"
)

// explain turns the failures that an operator can mend into errors that say how.
func (s *Store) explain(err error) error {
	cause, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return err
	}
	dir := filepath.Dir(s.path)
	failure := fault.New(fault.Unavailable, "the database cannot be used: %v", cause)
	switch cause.Code {
	case sqlite3.ErrFull, sqlite3.ErrIoErr:
		return failure.Suggest("Free some space on the disk that holds %s, or check that disk. The server goes on by itself.", dir)
	case sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrPerm:
		return errUnwritable(dir, cause)
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		return failure.Suggest("Close the other program that is writing to %s.", s.path)
	case sqlite3.ErrCorrupt, sqlite3.ErrNotADB:
		return failure.Suggest("%s is damaged. Keep a copy of it, then restore a backup or salvage it with `sqlite3 FILE .recover`.", s.path)
	default:
		return err
	}
}

func errUnwritable(dir string, cause error) error {
	return fault.New(fault.Unavailable, "the data folder cannot be used: %v", cause).
		Suggest("Make %s and its files writable, or choose another folder with --data.", dir)
}
