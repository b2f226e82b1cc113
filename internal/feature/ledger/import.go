package ledger

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// MaxImportBytes is the most that one import reads.
const MaxImportBytes = 2 << 30

var errImportTooLarge = fault.New(fault.TooLarge, "the import is larger than 2 GiB").
	Suggest("Cut the file with `split -C 1G`, and import each part.")

// ImportInput is the input of ledger.import.
type ImportInput struct {
	Source string `json:"source" jsonschema:"The name of the file, kept beside its damaged lines."`
}

// ImportOutput is the output of ledger.import. One that failed tells how far it came.
type ImportOutput struct {
	Imported   int64 `json:"imported" jsonschema:"Lines that were new."`
	Duplicates int64 `json:"duplicates" jsonschema:"Lines that the ledger had already."`
	Damaged    int64 `json:"damaged" jsonschema:"Lines that could not be read, and are kept aside."`
} // @name ImportOutput

// Upload is what one import reads: files that follow one another in time.
type Upload struct {
	Source string
	Files  []File
	// Size is that of all the files, or 0 or less if it is unknown.
	Size int64
}

// Import starts the execution that imports an upload. Its files must stay
// readable until that has ended.
func (l *Ledger) Import(ctx context.Context, upload Upload) (execution.Execution, error) {
	if upload.Size > MaxImportBytes {
		return execution.Execution{}, errImportTooLarge
	}
	input, err := plainjson.Marshal(ImportInput{upload.Source})
	if err != nil {
		return execution.Execution{}, err
	}
	return l.engine.StartWith(ctx, execution.Request{Capability: importID, Input: input}, upload)
}

func (l *Ledger) runImport(ctx context.Context, call capability.Call, _ ImportInput) (*ImportOutput, error) {
	upload := call.Attachment().(Upload)
	var read atomic.Int64
	files := make([]File, len(upload.Files))
	for i, file := range upload.Files {
		files[i] = File{file.Source, meter{file, &read}}
	}

	// One core parses while another writes. A read that blocks cannot hold up a cancel.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	batches, parsed := make(chan []record), make(chan error, 1)
	go func() {
		parsed <- eachBatch(files, upload.Source, func(batch []record) error {
			select {
			case batches <- batch:
				return nil
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		})
	}()

	var m merger
	var output ImportOutput
	for {
		select {
		case batch := <-batches:
			err := l.store.Write(ctx, func(tx *store.Tx) error { return m.merge(tx.View, tx, batch) })
			if err != nil {
				return &output, err
			}
			output = m.counts
			call.Progress(execution.Progress{
				Current: read.Load(), Total: max(0, upload.Size), Message: fmt.Sprint(output.Imported+output.Duplicates+output.Damaged, " lines"),
			})
		case err := <-parsed:
			return &output, err
		case <-ctx.Done():
			return &output, context.Cause(ctx)
		}
	}
}

// meter counts what is read, and holds it to the limit.
type meter struct {
	io.Reader
	total *atomic.Int64
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.total.Add(int64(n)) > MaxImportBytes {
		return 0, errImportTooLarge
	}
	return n, err
}

// sink takes the lines that turn out to be new.
type sink interface {
	AppendLine(ledgerline.Line) (int64, error)
	KeepDamage(ledgerline.Damage) (int64, error)
}

// merger tells the new lines of one import from those that are stored.
type merger struct {
	lines, damage claims
	counts        ImportOutput
}

func (m *merger) merge(stored store.View, to sink, batch []record) error {
	empty, err := gapAfterFirstLine(stored, batch)
	if err != nil {
		return err
	}
	for _, r := range batch {
		if r.damage != nil {
			m.counts.Damaged++
			_, err := m.damage.claim(
				func(after int64) (int64, error) { return stored.EqualDamage(*r.damage, after) },
				func() (int64, error) { return to.KeepDamage(*r.damage) })
			if err != nil {
				return err
			}
			continue
		}
		equal := func(after int64) (int64, error) { return stored.EqualLine(r.line, after) }
		if empty.fill(r.line.At) {
			equal = func(int64) (int64, error) { return 0, nil }
		}
		added, err := m.lines.claim(equal, func() (int64, error) { return to.AppendLine(r.line) })
		switch {
		case err != nil:
			return err
		case added:
			m.counts.Imported++
		default:
			m.counts.Duplicates++
		}
	}
	return nil
}
