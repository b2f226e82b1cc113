package store

import (
	"context"
	"errors"
	"os"
	"testing"
	"testing/synctest"
)

func TestTheWriterAsksMacOSToEmptyTheDrivesCache(t *testing.T) {
	s := open(t)
	for _, pragma := range []string{"fullfsync", "checkpoint_fullfsync"} {
		var on bool
		must(t, s.writer.QueryRow(`PRAGMA `+pragma).Scan(&on))
		if !on {
			t.Errorf("%s is off", pragma)
		}
	}
}

func TestTheWriteAheadLogShrinksAfterALargeWrite(t *testing.T) {
	for name, next := range map[string]func(*testing.T, *Store) error{
		"at the next write": func(t *testing.T, s *Store) error { return write(t, s, "small") },
		"when idle":         func(t *testing.T, s *Store) error { return s.TrimWAL(t.Context()) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			size := func() int64 {
				info, err := os.Stat(s.path + "-wal")
				must(t, err)
				return info.Size()
			}
			must(t, s.Write(t.Context(), func(tx *Tx) error {
				return tx.exec(`CREATE TABLE large AS SELECT zeroblob(?)`, maxRestingWAL+1<<20)
			}))
			swollen := size()
			must(t, next(t, s))
			if swollen <= maxRestingWAL || size() > maxRestingWAL {
				t.Errorf("it went from %d to %d bytes", swollen, size())
			}
			must(t, write(t, s, "and the store goes on"))
		})
	}
}

func TestABackupWaitsUntilTheLastCopyIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t)
		first, err := s.Backup(t.Context())
		must(t, err)

		impatient, giveUp := context.WithCancel(t.Context())
		giveUp()
		if _, err := s.Backup(impatient); !errors.Is(err, context.Canceled) {
			t.Fatalf("a caller who has gone got %v", err)
		}

		made := make(chan *Copy, 1)
		go func() {
			second, _ := s.Backup(t.Context())
			made <- second
		}()
		synctest.Wait()
		if len(made) > 0 {
			t.Fatal("there are two copies")
		}
		must(t, write(t, s, "meanwhile"))
		must(t, first.Close())
		_ = first.Close() // a second close must not give away another turn
		second := <-made
		defer second.Close()
		if got := restored(t, second); got != "meanwhile" {
			t.Errorf("the second backup holds %q", got)
		}
	})
}
