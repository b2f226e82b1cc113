package store

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
)

func ledgerText(t *testing.T, s *Store) (text string) {
	t.Helper()
	must(t, s.writer.QueryRow(`SELECT coalesce(group_concat(line, ''), '') FROM ledger`).Scan(&text))
	return text
}

func TestAChangeThatPanicsWritesNothingAndSaysSo(t *testing.T) {
	s := open(t)
	var log strings.Builder
	s.Logger = slog.New(slog.NewTextHandler(&log, nil))
	err := s.Write(t.Context(), func(tx *Tx) error {
		_ = appendLine(tx, "half")
		panic("a bug")
	})
	if panicked, ok := errors.AsType[*PanicError](err); !ok || panicked.Cause != "a bug" {
		t.Fatalf("got %v, want a PanicError", err)
	}
	if !strings.Contains(log.String(), "panic_test.go") {
		t.Errorf("the log has no stack: %s", &log)
	}
	must(t, s.Write(t.Context(), func(tx *Tx) error { return appendLine(tx, "next") }))
	if stored := ledgerText(t, s); stored != "next" {
		t.Errorf("stored %q", stored)
	}
}

func TestAPanicAfterTheCommitStopsNeitherTheWriteNorTheOtherCallbacks(t *testing.T) {
	s := open(t)
	s.Logger = slog.New(slog.DiscardHandler)
	announced := false
	must(t, s.Write(t.Context(), func(tx *Tx) error {
		tx.AfterCommit(func() { panic("a bug") })
		tx.AfterCommit(func() { announced = true })
		return appendLine(tx, "kept")
	}))
	if stored := ledgerText(t, s); stored != "kept" || !announced {
		t.Errorf("stored %q, announced %v", stored, announced)
	}
}
