package reasoning

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

const (
	maxProblems  = 20
	maxPageBytes = 2 << 20
)

// ListInput is the input of reasoning.list.
type ListInput struct {
	Task         string `json:"task,omitempty" jsonschema:"Only those of this task id."`
	Consultation string `json:"consultation,omitempty" jsonschema:"Only those that cite this execution."`
	capability.Page
}

// List is a page of records, newest first.
type List struct {
	Items []Record `json:"items"`
	// Absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	// The files on this page that could not be read.
	Problems []fault.Error `json:"problems"`
} // @name ReasoningList

func (r *Records) list(_ context.Context, in ListInput) (*List, error) {
	entries, err := os.ReadDir(filepath.Join(r.Writer.Root, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(folder, err)
	}
	list, size := &List{Items: []Record{}, Problems: []fault.Error{}}, 0
	// An id starts with its time, so the names are in order.
	for _, entry := range slices.Backward(entries) {
		id, isRecord := strings.CutSuffix(entry.Name(), extension)
		if !isRecord || (in.Cursor != "" && entry.Name() >= in.Cursor+extension) {
			continue
		}
		switch found, err := r.read(id); {
		case err != nil && len(list.Problems) < maxProblems:
			list.Problems = append(list.Problems, *fault.From(err))
		case err != nil, in.Task != "" && found.TaskID != in.Task, in.Consultation != "" && !slices.Contains(found.Consultations, in.Consultation):
		case len(list.Items) == in.Size() || size > maxPageBytes:
			list.NextCursor = list.Items[len(list.Items)-1].ID
			return list, nil
		default:
			list.Items, size = append(list.Items, *found), size+len(found.Statement)+len(found.Rationale)
		}
	}
	return list, nil
}

// ShowInput is the input of reasoning.show.
type ShowInput struct {
	ID string `json:"id" jsonschema:"The record's id, which is its file's name."`
}

func (r *Records) show(_ context.Context, in ShowInput) (*Record, error) { return r.read(in.ID) }

func (r *Records) read(id string) (*Record, error) {
	name := path.Join(folder, id+extension)
	if info, err := os.Lstat(filepath.Join(r.Writer.Root, name)); err != nil || strings.Contains(id, "/") || !info.Mode().IsRegular() {
		return nil, fault.New(fault.NotFound, "there is no reasoning record %.80q", id).Suggest("`majordomus reasoning list` shows the ids.")
	}
	file, err := os.OpenInRoot(r.Writer.Root, name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	found, err := parse(file)
	if err != nil {
		return nil, unreadable(name, err)
	}
	found.ID, found.Path, found.Kind = id, name, Kind(strings.ToLower(string(found.Kind)))
	return found, nil
}

func parse(file io.Reader) (*Record, error) {
	saved, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(saved) > maxBytes {
		return nil, errors.New("it is larger than 1 MiB")
	}
	text, err := decode.Text(saved)
	if err != nil {
		return nil, err
	}
	found := &Record{}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(found); err != nil {
		return nil, err
	}
	if found.Statement == "" {
		return nil, errors.New("it has no statement")
	}
	return found, nil
}

func unreadable(name string, err error) error {
	return fault.New(fault.Unmet, "%s cannot be read: %v", name, err).Suggest("Mend it, or restore it with git.")
}
