package store

import (
	"context"
	"os"
)

// maxRestingWAL is the size to which the write-ahead log is cut back. A large
// transaction, or a long read beside many writes, takes it far beyond.
const maxRestingWAL = 32 << 20

// TrimWAL empties a write-ahead log that has grown large. SQLite cuts it back
// only at a later write, which an idle server does not make.
func (s *Store) TrimWAL(ctx context.Context) error {
	if info, err := os.Stat(s.path + "-wal"); err != nil || info.Size() <= maxRestingWAL {
		return err
	}
	return s.foldWAL(ctx)
}

// foldWAL moves the write-ahead log into the database, unless a reader still needs it.
func (s *Store) foldWAL(ctx context.Context) error {
	_, err := s.writer.ExecContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`)
	return s.explain(err)
}

// settleDetached leaves the database whole, wherever it is now, and no log that
// SQLite would apply to another database at the old path.
func (s *Store) settleDetached() {
	if err := s.foldWAL(context.Background()); err != nil {
		s.Logger.Error("the write-ahead log cannot be folded into the detached database", "error", err)
	}
}
