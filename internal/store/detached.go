package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/majordomus/majordomus/internal/fault"
)

// An open file can still be written after it is deleted, moved or replaced, but
// the next server would not find those writes. A store whose files are no longer
// at their paths is detached, for good: it refuses all but a backup.

// heldFile is a file that the store keeps open, so no other can take its identity.
type heldFile struct {
	path     string
	identity fs.FileInfo
}

func (s *Store) rememberFiles() error {
	for _, path := range []string{s.path, s.path + "-wal", s.path + "-shm", s.lock.Path()} {
		identity, err := os.Stat(path)
		if err != nil {
			return err
		}
		s.files = append(s.files, heldFile{path, identity})
	}
	return nil
}

// Attached returns a context that ends, with the reason as its cause, once
// Check has found the store detached.
func (s *Store) Attached() context.Context { return s.attached }

// Check returns an error if the store is detached from its data folder.
func (s *Store) Check() error {
	for _, file := range s.files {
		// Any other failure to look, such as a lack of permission, leaves the file where it is.
		switch found, err := os.Stat(file.path); {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			s.detach(errDetached(file, "deleted or moved"))
		case err == nil && !os.SameFile(found, file.identity):
			s.detach(errDetached(file, "replaced"))
		}
	}
	return context.Cause(s.attached)
}

// errDetached names no folder, since /healthz shows it to callers with no token.
func errDetached(file heldFile, fate string) error {
	return fault.New(fault.Unavailable, "the file %s in the server's data folder was %s while it ran, so nothing more can be recorded", filepath.Base(file.path), fate).
		Suggest("Save what it still holds with `majordomus backup FILE --url URL`. Then stop it, run `majordomus restore FILE`, and start it again.")
}
