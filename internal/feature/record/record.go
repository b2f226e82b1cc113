// Package record writes the files under .ai/repo that a team reviews and merges
// like code. Its callers hold the checkout's turn.
package record

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

// Folder holds every record, relative to the checkout's root.
const Folder = ".ai/repo"

// draftName is one name for all, so that the next write clears what a crash left.
const draftName = ".majordomus-draft"

const commitTimeout = 30 * time.Second

// Writer writes the records of one checkout.
type Writer struct {
	Root   string
	Config *config.Watcher
}

// File is a record to write.
type File struct {
	// Path is relative to the checkout's root.
	Path    string
	Content []byte
	// Replace allows a file that is there to be replaced.
	Replace bool
}

// Write puts each file in place, whole and durably, or leaves it as it was.
// summary says what the files record, as a commit's subject would.
func (w *Writer) Write(ctx context.Context, call capability.Call, summary string, files ...File) error {
	// Through a Root, no symlink leads out of the checkout.
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return unwritable(summary, err)
	}
	defer root.Close()
	for _, file := range files {
		if _, err := root.Lstat(file.Path); err == nil && !file.Replace {
			return fault.New(fault.Refused, "%s exists already", file.Path).Suggest("Choose another id: a record is never overwritten.")
		}
	}
	for _, file := range files {
		if err := put(root, file); err != nil {
			return unwritable(file.Path, err)
		}
	}
	if err := w.commit(ctx, call, summary, files); err != nil {
		call.Diagnose(execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: "record_not_committed",
			Summary: "The record was written but not committed: " + err.Error(), Suggestion: "Commit it in the served checkout, with `--trailer Majordomus-Execution:" + call.Execution().ID + "` so that sync takes it along.",
		})
	}
	return nil
}

// commit commits the files alone, as their actor, if records.commit asks for that.
func (w *Writer) commit(ctx context.Context, call capability.Call, summary string, files []File) error {
	if file, err := w.Config.Current(); err != nil || !file.Records.Commit {
		return err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	// The files are there, so a cancel comes too late.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commitTimeout)
	defer cancel()
	x := call.Execution()
	return git.NewBranch(w.Root).CommitRecord(ctx, x.Actor.Name, call.Masker().String(summary), x.ID, paths)
}

func put(root *os.Root, file File) error {
	folder := path.Dir(file.Path)
	if err := root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	draftPath := path.Join(folder, draftName)
	if err := root.Remove(draftPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft, err := root.OpenFile(draftPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = draft.Write(file.Content)
	if old, statErr := root.Stat(file.Path); statErr == nil {
		err = errors.Join(err, draft.Chmod(old.Mode().Perm()))
	}
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = root.Rename(draftPath, file.Path)
	}
	if err != nil {
		_ = root.Remove(draftPath) // the next write tries again
		return err
	}
	return syncFolders(root, folder)
}

// syncFolders makes the rename durable, and any folder that was made for it.
func syncFolders(root *os.Root, folder string) error {
	for ; ; folder = path.Dir(folder) {
		opened, err := root.Open(folder)
		if err != nil {
			return err
		}
		if err := errors.Join(opened.Sync(), opened.Close()); err != nil || folder == "." {
			return err
		}
	}
}

func unwritable(what string, err error) error {
	return fault.New(fault.Unavailable, "%s cannot be written: %v", what, err).
		Suggest("Check that the disk has room, and that %s is a writable folder inside the checkout.", Folder)
}
