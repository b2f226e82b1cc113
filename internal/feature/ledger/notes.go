package ledger

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const (
	// maxNoteBytes leaves a note room in a request, however much of it must be escaped.
	maxNoteBytes  = 160 << 10
	maxNotesBytes = 900 << 10
)

// Note is a file that a ledger line names.
type Note struct {
	Name string `json:"name"`
	Body string `json:"body"`
} // @name ImportedNote

// Notes is one request's worth of notes.
type Notes struct {
	Notes []Note `json:"notes"`
} // @name ImportedNotes

// NotesOutput is the output of ledger.import_notes.
type NotesOutput struct {
	Imported   int `json:"imported"`
	Duplicates int `json:"duplicates" jsonschema:"Those whose name was known. A note is never replaced."`
} // @name NotesOutput

// NotesBeside yields the checkpoints and handovers in a ledger's folder, in
// batches. It tells skipped of each file that it cannot take.
func NotesBeside(folder string, skipped func(path string, why error)) iter.Seq[Notes] {
	return func(yield func(Notes) bool) {
		var batch Notes
		size := 0
		for _, kind := range []string{"checkpoints", "handovers"} {
			entries, _ := os.ReadDir(filepath.Join(folder, kind)) // most ledgers have none
			for _, entry := range entries {
				if !strings.EqualFold(filepath.Ext(entry.Name()), ".md") || strings.HasPrefix(entry.Name(), ".") {
					continue
				}
				path := filepath.Join(folder, kind, entry.Name())
				note, encoded, err := readNote(path)
				if err != nil {
					skipped(path, err)
					continue
				}
				if size > 0 && size+encoded > maxNotesBytes {
					if !yield(batch) {
						return
					}
					batch, size = Notes{}, 0
				}
				batch.Notes, size = append(batch.Notes, note), size+encoded
			}
		}
		if size > 0 {
			yield(batch)
		}
	}
}

func readNote(path string) (_ Note, encodedSize int, _ error) {
	// A symlink could publish any file of this machine.
	info, err := os.Lstat(path)
	if err != nil {
		return Note{}, 0, err
	} else if !info.Mode().IsRegular() || info.Size() > maxNoteBytes {
		return Note{}, 0, fmt.Errorf("it is not a plain file of at most %d KiB", maxNoteBytes>>10)
	}
	body, err := config.ReadText("", path)
	if err != nil {
		return Note{}, 0, err
	}
	note := Note{filepath.Base(path), body}
	encoded, err := plainjson.Marshal(note)
	return note, len(encoded) + 1, err
}

// ImportNotes starts the execution that keeps the notes.
func (l *Ledger) ImportNotes(ctx context.Context, notes Notes) (execution.Execution, error) {
	for _, note := range notes.Notes {
		if note.Name == "" || len(note.Name) > 255 || strings.ContainsAny(note.Name, `/\`) {
			return execution.Execution{}, fault.New(fault.InvalidInput, "%.80q is not the name of a note's file", note.Name).Suggest("Give it without its folder.")
		}
	}
	return l.engine.StartWith(ctx, execution.Request{Capability: importNotesID}, notes)
}

func importNotes(_ context.Context, call capability.Call, _ struct{}) (*NotesOutput, error) {
	notes := slices.Clone(call.Attachment().(Notes).Notes)
	for i, note := range notes {
		notes[i].Body = secret.MaskKeys(call.Masker().String(note.Body))
	}
	output := &NotesOutput{}
	call.Commit(func(tx *store.Tx) error {
		*output = NotesOutput{}
		for _, note := range notes {
			added, err := tx.AddNote(note.Name, note.Body)
			if err != nil {
				return err
			}
			if added {
				output.Imported++
			} else {
				output.Duplicates++
			}
		}
		return nil
	})
	return output, nil
}

// ImportFoundNotes imports the notes beside a found ledger. When none is new, it records nothing.
func (l *Ledger) ImportFoundNotes(ctx context.Context, found Found, skipped func(path string, why error)) error {
	for batch := range NotesBeside(filepath.Join(found.root, found.Folder), skipped) {
		batch.Notes = slices.DeleteFunc(batch.Notes, func(note Note) bool {
			known, _ := l.store.View(ctx).HasNote(note.Name) // the import tells of trouble
			return known
		})
		if len(batch.Notes) == 0 {
			continue
		}
		x, err := l.ImportNotes(ctx, batch)
		if err == nil {
			_, err = l.engine.Result(ctx, x.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
