package report

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
)

// FolderIn returns where reports wait, given a repository's data folder.
func FolderIn(data string) string { return filepath.Join(data, "reports") }

// spareFolder takes the reports of a folder that is full or read-only.
func spareFolder(dir string) string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("majordomus-reports-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(dir))))
}

// isOurs keeps another user from planting reports in the spare folder, for our token to send.
func isOurs(path string) bool {
	var info unix.Stat_t
	return unix.Lstat(path, &info) == nil && int(info.Uid) == os.Geteuid() && info.Mode&unix.S_IFMT == unix.S_IFREG
}

// reportsIn returns the paths of a folder's reports, oldest first: of runs that go on, that wait, and that were set aside.
func reportsIn(dir string) (paths []string) {
	for _, folder := range []string{dir, spareFolder(dir)} {
		entries, _ := os.ReadDir(folder) // there is none before the first run
		for _, e := range entries {
			path := filepath.Join(folder, e.Name())
			if (strings.HasSuffix(path, waitingSuffix) || isSetAside(path)) && (folder == dir || isOurs(path)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func isSetAside(path string) bool { return strings.HasSuffix(path, rejectedSuffix) }

// readable yields a folder's reports, whoever holds them. Flush tells of a damaged one.
func readable(dir string) iter.Seq[*spool] {
	return func(yield func(*spool) bool) {
		for _, path := range reportsIn(dir) {
			s, _ := openSpool(path)
			more := s == nil || yield(s)
			if s.release(); !more {
				return
			}
		}
	}
}

// Waiting returns the paths of a folder's reports whose runs are over.
func Waiting(dir string) (paths []string) {
	for s := range readable(dir) {
		if s.ending() != nil || s.claim() {
			paths = append(paths, s.path)
		}
	}
	return paths
}

// Ended returns the ended runs whose reports are in a folder. It takes no lock, so it sees those that are being sent too.
func Ended(dir string) (runs []execution.Execution) {
	for s := range readable(dir) {
		if last := s.ending(); last != nil {
			runs = append(runs, endedRecord(startedRecord(s.Report), *last.End, nil))
		}
	}
	return runs
}

// Unheard returns the judge's marks of the failures among them.
func Unheard(dir string) []string { return evidence.Marks(Ended(dir)) }

// DropUnfinished removes the waiting reports that break off before their run's end.
func DropUnfinished(dir string) {
	for s := range readable(dir) {
		if s.ending() == nil && s.claim() && s.ending() == nil { // it may have ended before the claim
			s.remove()
		}
	}
}
