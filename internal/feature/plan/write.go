package plan

import (
	"context"
	"crypto/sha256"
	"errors"
	"os"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// Written is the output of a change to the plan: the record as it then stands.
type Written struct {
	Summary
	Location
} // @name PlanWritten

// Location says where a change went.
type Location struct {
	// The file, from the checkout's root.
	Path string `json:"path"`
	// The served checkout, as HOST:FOLDER. No other checkout was changed.
	ServedPlan string `json:"served_plan"`
}

func (s *Service) location(path string) Location {
	return Location{Path: path, ServedPlan: s.Host + ":" + s.Writer.Root}
}

func (s *Service) now() string { return s.Now().UTC().Format(time.RFC3339) }

func entry(call capability.Call, name string, payload any) ledgerline.Entry {
	return ledgerline.Entry{Event: name, TaskID: call.Execution().TaskID, Payload: payload}
}

// edit changes a record's file. It refuses if the file has changed since the plan was read.
func (s *Service) edit(ctx context.Context, call capability.Call, n *node, subject string, change func(*planfile.Editor)) (*Written, error) {
	if n.file.declared != n.ID {
		return nil, fault.New(fault.Unmet, "%s has the id %.80q, which is not its file's name", n.Path, n.file.declared).Suggest("Rename the file, or change its id.")
	}
	root, err := os.OpenRoot(s.Writer.Root)
	if err != nil {
		return nil, s.Folder.unreadable(err)
	}
	defer root.Close()
	data, err := readFile(root, n.Path)
	if err != nil || sha256.Sum256(data) != n.file.sum {
		return nil, fault.New(fault.Busy, "%s was edited just now", n.Path).Suggest("Try again.")
	}
	editor := planfile.Edit(data)
	change(editor)
	if data, err = editor.Bytes(); err != nil {
		return nil, fault.New(fault.Unmet, "%s cannot be edited: %v", n.Path, err).Suggest("%s", remedyOf(err))
	}
	return s.put(ctx, call, subject, n.Record, record.File{Path: n.Path, Content: data, Replace: true})
}

func remedyOf(err error) string {
	if mistake, ok := errors.AsType[*planfile.Error](err); ok {
		return mistake.Remedy
	}
	return fault.From(err).Suggestion
}

// put writes the file of a record and any others, and returns the record as it then stands.
func (s *Service) put(ctx context.Context, call capability.Call, subject string, r *Record, files ...record.File) (*Written, error) {
	read := map[Kind]func(reading) error{Issue: readIssue, Milestone: readMilestone}[r.Kind]
	if err := s.write(ctx, call, subject, read, files...); err != nil {
		return nil, err
	}
	// The change is made, so nothing may fail from here.
	written := &Written{Summary{ID: r.ID, Kind: r.Kind, Title: r.Title, Status: Blocked}, s.location(files[0].Path)}
	if p, err := s.Folder.Plan(); err == nil && p.byID[r.Kind][r.ID] != nil {
		held, _ := s.holds(ctx)
		written.Summary = held.summary(p.byID[r.Kind][r.ID])
	}
	return written, nil
}

// write writes the files, after checking that the first one can be read back.
func (s *Service) write(ctx context.Context, call capability.Call, subject string, read func(reading) error, files ...record.File) error {
	if len(files[0].Content) > config.MaxSize {
		return fault.New(fault.TooLarge, "%s would be larger than 1 MiB", files[0].Path).Suggest("%s", errTooLarge.Suggestion)
	}
	trial := &file{path: files[0].Path}
	trial.parse(files[0].Content, read)
	if trial.failure != nil {
		return fault.New(fault.Unmet, "the change would leave a file that cannot be read: %s", trial.failure).Suggest("%s", trial.failure.Suggestion)
	}
	return s.Writer.Write(ctx, call, subject, files...)
}
