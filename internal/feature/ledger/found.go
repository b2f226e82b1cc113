package ledger

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"

	"github.com/majordomus/majordomus/internal/ledgerline"
)

// usualFolders are where the shell tool keeps its ledger, oldest layout first.
var usualFolders = []string{"state", ".majordomus/state", ".ai/local/state"}

// Found is a ledger in a checkout: its archives, oldest first, and then itself.
type Found struct {
	root, Folder string
	names        []string
	Size         int64
}

// Find returns the ledgers in the usual places of a checkout.
func Find(root string) (all []Found) {
	checkout := os.DirFS(root)
	for _, folder := range usualFolders {
		found := Found{root: root, Folder: folder}
		archives, _ := fs.Glob(checkout, path.Join(folder, "ledger.*.jsonl.archived")) // the pattern is valid
		for _, name := range append(archives, path.Join(folder, "ledger.jsonl")) {
			if info, err := fs.Stat(checkout, name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
				found.names, found.Size = append(found.names, name), found.Size+info.Size()
			}
		}
		if found.Size > 0 {
			all = append(all, found)
		}
	}
	return all
}

// ImportFound imports what is new in a ledger, and waits for that. When nothing
// is new, it records nothing.
func (l *Ledger) ImportFound(ctx context.Context, found Found) error {
	var opened []*os.File
	for _, name := range found.names {
		file, err := os.Open(filepath.Join(found.root, name))
		if err != nil {
			return err
		}
		defer file.Close()
		opened = append(opened, file)
	}
	upload := func() Upload {
		u := Upload{Source: found.names[len(found.names)-1], Size: found.Size}
		for i, file := range opened {
			u.Files = append(u.Files, File{found.names[i], io.NewSectionReader(file, 0, math.MaxInt64)})
		}
		return u
	}

	var m merger
	trial := upload()
	err := eachBatch(trial.Files, trial.Source, func(batch []record) error { return m.merge(l.store.View(ctx), dryRun{}, batch) })
	if !errors.Is(err, errSomethingNew) {
		return err
	}
	x, err := l.Import(ctx, upload())
	if err == nil {
		_, err = l.engine.Result(ctx, x.ID)
	}
	return err
}

var errSomethingNew = errors.New("a line is new")

// dryRun is the sink that stops at the first new line.
type dryRun struct{}

func (dryRun) AppendLine(ledgerline.Line) (int64, error)   { return 0, errSomethingNew }
func (dryRun) KeepDamage(ledgerline.Damage) (int64, error) { return 0, errSomethingNew }
