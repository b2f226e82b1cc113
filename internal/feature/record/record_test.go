package record

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestARecordIsReplacedOnlyWhenThatIsAskedFor(t *testing.T) {
	w := newWriter(t)
	write := func(content string, replace bool) error {
		return w.Write(t.Context(), nil, "Test", File{Path: Folder + "/a/b.json", Content: []byte(content), Replace: replace})
	}
	first, second, third := write("1", false), write("2", true), write("3", false)
	content, _ := os.ReadFile(filepath.Join(w.Root, Folder, "a/b.json"))
	entries, _ := os.ReadDir(filepath.Join(w.Root, Folder, "a"))
	if first != nil || second != nil || !fault.Is(third, fault.Refused) || string(content) != "2" || len(entries) != 1 {
		t.Fatal(first, second, third, string(content), entries)
	}
}

func TestNoSymlinkLeadsARecordOutOfTheCheckout(t *testing.T) {
	w, outside := newWriter(t), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(w.Root, ".ai")); err != nil {
		t.Fatal(err)
	}
	err := w.Write(t.Context(), nil, "Test", File{Path: Folder + "/a.json"})
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Fatal(err, entries)
	}
}

func newWriter(t *testing.T) *Writer {
	root := t.TempDir()
	return &Writer{Root: root, Config: config.NewWatcher(root)}
}
