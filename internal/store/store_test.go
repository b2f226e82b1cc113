package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *Store {
	t.Helper()
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "odd ?#% name"))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func appendLine(tx *Tx, text string) error {
	_, err := tx.AppendLine(ledgerline.Line{At: time.Now(), Event: "test", Bytes: []byte(text)})
	return err
}

func TestTheWriterSyncsInFull(t *testing.T) {
	var synchronous int
	var mode string
	must(t, open(t).writer.QueryRow(`SELECT * FROM pragma_synchronous, pragma_journal_mode`).Scan(&synchronous, &mode))
	if synchronous != 2 || mode != "wal" {
		t.Fatalf("synchronous=%d journal_mode=%s", synchronous, mode)
	}
}

func TestAFailedChangeTakesNothingFromItsGroup(t *testing.T) {
	s := open(t)
	var announced string
	var group []*job
	for _, name := range []string{"a", "fails", "panics", "b"} {
		group = append(group, &job{done: make(chan struct{}), change: func(tx *Tx) error {
			tx.AfterCommit(func() { announced += name })
			must(t, appendLine(tx, name))
			switch name {
			case "fails":
				return errors.New(name)
			case "panics":
				panic(name)
			}
			return nil
		}})
	}
	s.commit(group)
	var stored string
	must(t, s.readers.QueryRow(`SELECT group_concat(line, '') FROM ledger`).Scan(&stored))
	if stored != "ab" || announced != "ab" || group[1].err == nil || group[2].err == nil {
		t.Fatalf("stored %q, announced %q", stored, announced)
	}
}

func TestTheLedgerRefusesUpdatesAndDeletes(t *testing.T) {
	s := open(t)
	must(t, s.Write(t.Context(), func(tx *Tx) error { return appendLine(tx, "{}") }))
	for _, statement := range []string{`UPDATE ledger SET event = 'other'`, `DELETE FROM ledger`} {
		if err := s.Write(t.Context(), func(tx *Tx) error { return tx.exec(statement) }); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	s, err := Open(t.Context(), dir)
	must(t, err)
	must(t, s.Write(t.Context(), func(tx *Tx) error {
		return tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	}))
	must(t, s.Close())
	before, err := os.ReadFile(s.path)
	must(t, err)

	if _, err := Open(t.Context(), dir); !fault.Is(err, fault.Refused) || !strings.Contains(err.Error(), "newer") {
		t.Fatalf("got %v", err)
	}
	if after, _ := os.ReadFile(s.path); !bytes.Equal(after, before) {
		t.Fatal("the database was changed")
	}
}

func TestArrivalOrdersTheListWhateverTheClockDoes(t *testing.T) {
	s := open(t)
	noon := time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)
	for i, at := range []time.Time{noon, noon, noon.Add(-time.Hour), noon.Add(time.Hour)} {
		must(t, s.Write(t.Context(), func(tx *Tx) error {
			row, err := tx.InsertExecution(execution.Execution{ID: fmt.Sprint(i), CreatedAt: execution.At(at)}, Admission{})
			must(t, err)
			stamp := &execution.Repository{Commit: []string{"abc1", "abc2", "abd3", "abc1"}[i]}
			_, err = tx.Advance(row, execution.Event{Type: execution.EventStarted, Timestamp: execution.At(at), Data: execution.EventData{Repository: stamp}})
			return err
		}))
	}
	for want, filter := range map[string]Filter{"3210": {}, "310": {Since: noon}, "30": {Commit: "abc1"}, "": {Commit: "f"}, "3": {Commit: "abc", Since: noon.Add(1e6)}} {
		got := ""
		for filter.Limit = 1; ; {
			page, err := s.Executions(t.Context(), filter)
			must(t, err)
			for _, x := range page.Items {
				got += x.ID
			}
			if filter.Cursor = page.NextCursor; filter.Cursor == "" {
				break
			}
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", filter, got, want)
		}
	}
}
