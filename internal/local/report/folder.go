package report

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// FolderIn returns where reports wait, given a repository's data folder.
func FolderIn(data string) string { return filepath.Join(data, "reports") }

// foldersOf returns a folder, and then the spares that take its reports while it is full or read-only.
// TMPDIR comes last, as a later call may have another.
func foldersOf(dir string) []string {
	folders := []string{dir}
	name := fmt.Sprintf("majordomus-reports-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(dir)))
	for _, parent := range []string{"/var/tmp", "/tmp", os.TempDir()} {
		if spare := filepath.Join(parent, name); !slices.Contains(folders, spare) {
			folders = append(folders, spare)
		}
	}
	return folders
}

// isOurs keeps another user from planting reports in a spare folder, for our token to send.
func isOurs(path string) bool {
	var info unix.Stat_t
	return unix.Lstat(path, &info) == nil && int(info.Uid) == os.Geteuid()
}

// reportsIn returns the paths of a folder's reports, oldest first: of runs that go on, that wait, and that were set aside.
// With an error, there may be more.
func reportsIn(dir string) (paths []string, unreadable error) {
	for _, folder := range foldersOf(dir) {
		entries, err := os.ReadDir(folder)
		absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR)
		if err != nil && !absent && (folder == dir || isOurs(folder)) {
			unreadable = cmp.Or(unreadable, errUnreadable(err))
		}
		for _, e := range entries {
			path := filepath.Join(folder, e.Name())
			if isReport(path) && (folder == dir || (e.Type().IsRegular() && isOurs(path))) {
				paths = append(paths, path)
			}
		}
	}
	return paths, unreadable
}

func isReport(path string) bool {
	return filepath.Ext(path) == waitingSuffix || isSetAside(path)
}

func isSetAside(path string) bool { return filepath.Ext(path) == rejectedSuffix }

func errUnreadable(cause error) error {
	return fault.New(fault.Unavailable, "the reports that wait on disk cannot be read: %v", cause).Suggest(evidence.UnreadableRemedy)
}

// eachReport visits a folder's reports, whoever holds them. With an error, it has missed some. Flush tells of a damaged one.
func eachReport(dir string, visit func(*spool)) error {
	paths, unreadable := reportsIn(dir)
	for _, path := range paths {
		s, err := openSpool(path)
		if s != nil {
			visit(s)
			s.release()
		} else if err != nil && !isUnfit(err) {
			unreadable = cmp.Or(unreadable, errUnreadable(err))
		}
	}
	return unreadable
}

// Waiting returns the paths of a folder's reports whose runs are over.
func Waiting(dir string) (paths []string, unreadable error) {
	unreadable = eachReport(dir, func(s *spool) {
		if s.ending() != nil || s.claim() {
			paths = append(paths, s.path)
		}
	})
	return paths, unreadable
}

// Ended returns the ended runs whose reports are in a folder. It takes no lock, so it sees those that are being sent too.
func Ended(dir string) (runs []execution.Execution, unreadable error) {
	unreadable = eachReport(dir, func(s *spool) {
		if last := s.ending(); last != nil {
			runs = append(runs, endedRecord(startedRecord(s.Report), *last.End, nil))
		}
	})
	return runs, unreadable
}

// Unheard returns the judge's marks of the failed runs whose reports are in a folder.
func Unheard(dir string) []string {
	runs, unreadable := Ended(dir)
	if unreadable != nil {
		return evidence.MarksOfUnreadable(unreadable)
	}
	return evidence.Marks(runs)
}

// DropUnfinished removes the waiting reports that break off before their run's end.
func DropUnfinished(dir string) {
	_ = eachReport(dir, func(s *spool) { // Flush tells of what cannot be read
		if s.ending() == nil && s.claim() && s.ending() == nil { // it may have ended before the claim
			s.remove()
		}
	})
}
