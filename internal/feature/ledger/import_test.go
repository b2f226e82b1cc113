package ledger

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLedger(t *testing.T) *Ledger {
	db, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return New(engine.New(engine.Options{Store: db, Now: time.Now}), db, time.Now)
}

func (l *Ledger) add(t *testing.T, file io.Reader) (ImportOutput, error) {
	var m merger
	err := eachBatch([]File{{"file", file}}, "file", func(batch []record) error {
		return l.store.Write(t.Context(), func(tx *store.Tx) error { return m.merge(tx.View, tx, batch) })
	})
	return m.counts, err
}

func fileOf(lines []string) io.Reader { return strings.NewReader(strings.Join(lines, "\n")) }

func linesOf(t *testing.T, selection *Selection) (lines []string) {
	must(t, selection.Each(t.Context(), func(line []byte) error {
		lines = append(lines, string(line))
		return nil
	}))
	return lines
}

func (l *Ledger) exported(t *testing.T) []string {
	_, all, err := l.Export(t.Context())
	must(t, err)
	return linesOf(t, all)
}

func TestImportsCountEqualLinesAndNeverMergeThem(t *testing.T) {
	for seed := range uint64(10) {
		random, l := rand.New(rand.NewPCG(seed, 2)), newLedger(t)
		var model []string
		for range 6 {
			var file []string
			free := slices.Clone(model)
			before := len(model)
			for range 1 + random.IntN(300) {
				text := randomLine(random)
				file = append(file, text)
				if i := slices.Index(free, text); i >= 0 {
					free = slices.Delete(free, i, i+1)
				} else {
					model = append(model, text)
				}
			}
			output, err := l.add(t, fileOf(file))
			must(t, err)
			if added := len(model) - before; output != (ImportOutput{int64(added), int64(len(file) - added), 0}) || !slices.Equal(l.exported(t), model) {
				t.Fatalf("seed %d: got %+v, want %d of %d imported", seed, output, added, len(file))
			}
		}
	}
}

func TestLinesInOrderOfTimeAreComparedWithThoseStoredAmongThem(t *testing.T) {
	at := func(second int) string { return fmt.Sprintf(`{"ts":"2026-09-03T12:00:%02dZ","event":"a"}`, second) }
	l := newLedger(t)
	_, err := l.add(t, fileOf([]string{at(4)}))
	must(t, err)
	output, err := l.add(t, fileOf([]string{at(1), at(3), at(2), at(3), at(4), at(5)}))
	must(t, err)
	if want := (ImportOutput{Imported: 5, Duplicates: 1}); output != want {
		t.Fatalf("got %+v, want %+v", output, want)
	}
}

func TestAFileAndTheStoreTellTheSameStory(t *testing.T) {
	random, l := rand.New(rand.NewPCG(1, 3)), newLedger(t)
	var file []string
	for range 200 {
		file = append(file, randomLine(random))
	}
	_, err := l.add(t, fileOf(file))
	must(t, err)
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 200 {
		f := Filter{Task: pick("", "t-1", "t-2", "t-3"), Event: pick("", "a", "task.started", "plan_done"), Since: pick("", "2026-09-03T12:00:02.5Z"), Limit: new(random.IntN(30))}
		stored, err := l.Select(t.Context(), f)
		must(t, err)
		read, err := SelectFromFile(fileOf(file), "file", f, time.Now(), nil)
		must(t, err)
		paged := linesOf(t, stored)
		if !slices.Equal(paged, linesOf(t, read)) || stored.More != read.More {
			t.Fatalf("%+v, limit %d: the store and the file differ", f, *f.Limit)
		}

		for f.Cursor = stored.Cursor; stored.More; f.Cursor = stored.Cursor {
			stored, err = l.Select(t.Context(), f)
			must(t, err)
			paged = append(linesOf(t, stored), paged...)
		}
		f.All = true
		read, err = SelectFromFile(fileOf(file), "file", f, time.Now(), nil)
		must(t, err)
		if !slices.Equal(paged, linesOf(t, read)) {
			t.Fatalf("%+v: the pages are not the whole", f)
		}
	}
}

func TestDamageBeforeTheFirstGoodLineIsKeptOnce(t *testing.T) {
	l := newLedger(t)
	file := append(slices.Repeat([]string{"junk"}, batchLines+1), line("a", ""))
	for range 2 {
		_, err := l.add(t, fileOf(file))
		must(t, err)
	}
	if selection, err := l.Select(t.Context(), Filter{}); err != nil || selection.Damaged != batchLines+1 || len(linesOf(t, selection)) != 1 {
		t.Fatalf("%+v, %v", selection, err)
	}
}

func TestWhatIsNoLedgerIsRefusedAndNothingIsStored(t *testing.T) {
	l, good := newLedger(t), line("a", "")
	for text, cause := range map[string]string{
		"\n\n":                                  "empty",
		"[" + good + "]":                        "JSON array",
		"[\n  " + good + ",\n  " + good + "\n]": "JSON array",
		"{\n  \"ts\": 1\n}":                     "indented JSON",
		"ts,event\n2026-09-03,a\n":              "CSV",
		"{\x00}\x00\n\x00":                      "UTF-16 without a byte order mark",
		"\x1f\x8b\x08\x00":                      "gzip",
		good + good:                             "lost its line ends",
		`{"time":"2026-09-03","event":"a"}`:     `no "ts"`,
	} {
		if _, err := l.add(t, strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
	if _, err := l.add(t, io.MultiReader(strings.NewReader(good+"\n"+good[:40]), iotest.ErrReader(io.ErrUnexpectedEOF))); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("an upload that broke off: %v", err)
	}
	if selection, err := l.Select(t.Context(), Filter{}); err != nil || selection.Damaged != 0 || l.exported(t) != nil {
		t.Fatalf("%+v, %v", selection, err)
	}
}
