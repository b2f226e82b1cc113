package store

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
)

func write(t *testing.T, s *Store, text string) error {
	return s.Write(t.Context(), func(tx *Tx) error { return appendLine(tx, text) })
}

func openIn(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	must(t, err)
	return s
}

// storedIn returns the ledger that a store finds in a folder.
func storedIn(t *testing.T, dir string) string {
	t.Helper()
	s := openIn(t, dir)
	defer func() { must(t, s.Close()) }()
	return ledgerText(t, s)
}

func restored(t *testing.T, backup io.Reader) string {
	t.Helper()
	dir := t.TempDir()
	_, err := Restore(t.Context(), dir, backup, time.Now())
	must(t, err)
	return storedIn(t, dir)
}

func wantDetached(t *testing.T, what string, err error) {
	t.Helper()
	if !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), "data folder was") {
		t.Errorf("%s: got %v, want a refusal that names the data folder", what, err)
	}
}

func replace(path string) error {
	if err := os.WriteFile(path+".new", nil, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func TestAStoreThatLosesAFileRefusesAllButABackup(t *testing.T) {
	mishaps := map[string]func(dir string) error{
		"the folder is deleted": os.RemoveAll,
		"the folder is moved":   func(dir string) error { return os.Rename(dir, dir+"-moved") },
		"a file takes the folder's place": func(dir string) error {
			must(t, os.RemoveAll(dir))
			return replace(dir)
		},
	}
	for _, name := range []string{FileName, FileName + "-wal", FileName + "-shm", lockName} {
		mishaps[name+" is deleted"] = func(dir string) error { return os.Remove(filepath.Join(dir, name)) }
		mishaps[name+" is replaced"] = func(dir string) error { return replace(filepath.Join(dir, name)) }
	}
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			must(t, write(t, s, "before"))
			must(t, mishap(filepath.Dir(s.path)))

			wantDetached(t, "a write", write(t, s, "after"))
			_, err := s.View(t.Context()).Tokens()
			wantDetached(t, "a read", err)
			<-s.Attached().Done()

			backup, err := s.Backup(t.Context())
			must(t, err)
			defer backup.Close()
			if got := restored(t, backup); got != "before" {
				t.Errorf("the backup holds %q", got)
			}
		})
	}
}

func TestAWriteIsNotAcknowledgedIfTheFolderGoesDuringIt(t *testing.T) {
	s := open(t)
	announced := false
	wantDetached(t, "the write", s.Write(t.Context(), func(tx *Tx) error {
		tx.AfterCommit(func() { announced = true })
		if err := appendLine(tx, "lost"); err != nil {
			return err
		}
		return os.RemoveAll(filepath.Dir(s.path))
	}))
	if announced {
		t.Error("it was announced")
	}
}

func TestClosingADetachedStoreKeepsWhatItAcknowledged(t *testing.T) {
	t.Run("its log is deleted", func(t *testing.T) {
		dir := t.TempDir()
		s := openIn(t, dir)
		must(t, write(t, s, "kept"))
		must(t, os.Remove(s.path+"-wal"))
		must(t, s.Close())
		if got := storedIn(t, dir); got != "kept" {
			t.Errorf("stored %q", got)
		}
	})
	t.Run("its database is swapped for another", func(t *testing.T) {
		dir, aside, otherDir := t.TempDir(), t.TempDir(), t.TempDir()
		s, other := openIn(t, dir), openIn(t, otherDir)
		must(t, write(t, s, "ours"))
		must(t, write(t, other, "theirs"))
		must(t, other.Close())
		must(t, os.Rename(s.path, filepath.Join(aside, FileName)))
		must(t, os.Rename(other.path, s.path))
		must(t, s.Close())
		if moved, put := storedIn(t, aside), storedIn(t, dir); moved != "ours" || put != "theirs" {
			t.Errorf("the one that was moved holds %q, and the one in its place %q", moved, put)
		}
	})
}

func TestClosingADetachedStoreLeavesItsSuccessorAlone(t *testing.T) {
	dir := t.TempDir()
	old := openIn(t, dir)
	must(t, write(t, old, "old"))
	must(t, os.RemoveAll(dir))
	successor := openIn(t, dir)
	must(t, write(t, successor, "new"))
	must(t, old.Close())
	must(t, write(t, successor, "er"))
	must(t, successor.Close())
	if got := storedIn(t, dir); got != "newer" {
		t.Errorf("stored %q", got)
	}
}
