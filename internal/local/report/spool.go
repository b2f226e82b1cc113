package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const (
	waitingSuffix  = ".jsonl"
	rejectedSuffix = ".rejected"
)

// header is the first line of a spool.
type header struct {
	Key    string           `json:"key"`
	Report execution.Report `json:"report"`
	// Whoever sends it later speaks for this run, not for their own.
	Kind  execution.ActorKind `json:"kind"`
	Agent string              `json:"agent,omitempty"`
	Task  string              `json:"task,omitempty"`
}

// entry is each later line. One field is set, and End comes last.
type entry struct {
	Event *execution.ReportedEvent `json:"event,omitempty"`
	Path  *execution.ChangedPath   `json:"path,omitempty"`
	End   *execution.ReportEnd     `json:"end,omitempty"`
}

// spool is a report on disk. The run appends to it and the sender reads behind,
// so a slow or absent server never holds a command up. Its holder has it locked.
type spool struct {
	header
	path string
	file *os.File
	// body is where the entries start, and size where the last whole one ends.
	body int64
	size atomic.Int64
	// grown gets a signal after each append.
	grown chan struct{}
	// closed says that nothing more will be appended.
	closed atomic.Bool
	// failure is the first error in writing. Nothing is written after it, as a report with a hole must not end as a pass.
	failure error
}

func createSpool(dir string, first header, now time.Time) (*spool, error) {
	line, err := plainjson.Marshal(first)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, now.UTC().Format("20060102T150405.000Z")+"-*")
	if err != nil {
		return nil, err
	}
	s := &spool{header: first, path: file.Name() + waitingSuffix, file: file, body: int64(len(line) + 1), grown: make(chan struct{}, 1)}
	s.size.Store(s.body)
	// It gets the name that others look for only once it is locked.
	if _, err = file.Write(append(line, '\n')); err == nil && lock(file) {
		if err = os.Rename(file.Name(), s.path); err == nil {
			return s, nil
		}
	}
	return nil, errors.Join(cmp.Or(err, errors.New("its file cannot be locked")), file.Close(), os.Remove(file.Name()))
}

func lock(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

// spareFolder takes the reports of a folder that is full or read-only.
func spareFolder(dir string) string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("majordomus-reports-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(dir))))
}

// isOurs keeps another user from planting reports in the spare folder, for our token to send.
func isOurs(path string) bool {
	var info unix.Stat_t
	return unix.Lstat(path, &info) == nil && int(info.Uid) == os.Geteuid() && info.Mode&unix.S_IFMT == unix.S_IFREG
}

// Waiting returns the paths of a folder's reports that no run holds, oldest first.
func Waiting(dir string) (paths []string) {
	for _, folder := range []string{dir, spareFolder(dir)} {
		entries, _ := os.ReadDir(folder) // there is none before the first run
		for _, e := range entries {
			path := filepath.Join(folder, e.Name())
			if !strings.HasSuffix(path, waitingSuffix) || (folder != dir && !isOurs(path)) {
				continue
			}
			if s, err := claimSpool(path); s != nil || err != nil {
				paths = append(paths, path)
				s.release()
			}
		}
	}
	return paths
}

// claimSpool opens a waiting report. It returns nil if another process has it, or has sent it.
func claimSpool(path string) (*spool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !lock(file) {
		return nil, file.Close()
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, file.Close()
	}
	s := &spool{path: path, file: file}
	line, err := bufio.NewReader(file).ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &s.header) != nil || s.Key == "" {
		return nil, errors.Join(fault.New(fault.InvalidInput, "its first line is damaged"), file.Close())
	}
	s.body = int64(len(line))
	s.size.Store(info.Size())
	s.closed.Store(true)
	return s, nil
}

func (s *spool) append(entries ...entry) {
	var lines []byte
	for _, e := range entries {
		line, err := plainjson.Marshal(e)
		s.failure = cmp.Or(s.failure, err)
		lines = append(append(lines, line...), '\n')
	}
	if s.failure == nil {
		_, s.failure = s.file.Write(lines)
	}
	if s.failure == nil {
		s.size.Add(int64(len(lines)))
	}
	select {
	case s.grown <- struct{}{}:
	default:
	}
}

// entries yields what follows an offset, each with its size, up to the first line that is not whole.
func (s *spool) entries(offset int64) iter.Seq2[entry, int] {
	return func(yield func(entry, int) bool) {
		reader := bufio.NewReader(io.NewSectionReader(s.file, offset, s.size.Load()-offset))
		for {
			var e entry
			line, err := reader.ReadBytes('\n')
			if err != nil || json.Unmarshal(line, &e) != nil || !yield(e, len(line)) {
				return
			}
		}
	}
}

// keep makes the report outlast a power cut.
func (s *spool) keep() error {
	folder, err := os.Open(filepath.Dir(s.path))
	if err != nil {
		return err
	}
	return errors.Join(s.file.Sync(), folder.Sync(), folder.Close())
}

func (s *spool) release() {
	if s != nil {
		_ = s.file.Close()
	}
}

// remove may fail harmlessly: the server knows a report that is sent again.
func (s *spool) remove() { _ = os.Remove(s.path) }

// DropUnfinished removes the waiting reports that break off before their run's end.
func DropUnfinished(dir string) {
	for _, path := range Waiting(dir) {
		if waiting, _ := claimSpool(path); waiting != nil { // Flush tells of a damaged one
			if waiting.end() == nil {
				waiting.remove()
			}
			waiting.release()
		}
	}
}

func (s *spool) end() *execution.ReportEnd {
	for e := range s.entries(s.body) {
		if e.End != nil {
			return e.End
		}
	}
	return nil
}
