package report

import (
	"bufio"
	"bytes"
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

	"github.com/majordomus/majordomus/internal/auth"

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
	// These are the run's own, and are sent in place of those of whoever sends the report later.
	Kind  execution.ActorKind `json:"kind"`
	Agent string              `json:"agent,omitempty"`
	Task  string              `json:"task,omitempty"`
	// Author tells whether a token is the one that the run had. The first release did not write it.
	Author string `json:"author,omitempty"`
	// Local says that it is meant for the repository's own record: it ran with no server named and no token.
	Local bool `json:"local,omitempty"`
}

// authorOf returns a digest of a token, salted with the report's key so that it gives no token away.
// With no token it is of the user's name, which a server then goes by.
func authorOf(key, token string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(key+"\n"+cmp.Or(strings.TrimSpace(token), auth.LocalUser()))))
}

// entry is each later line: an event, a path, a test, or last of all the end.
type entry struct {
	Event *execution.ReportedEvent `json:"event,omitempty"`
	Path  *execution.ChangedPath   `json:"path,omitempty"`
	Test  *execution.Test          `json:"test,omitempty"`
	End   *execution.ReportEnd     `json:"end,omitempty"`
	Ended *uptime                  `json:"ended,omitempty"`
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

// openSpool reads a report's first line, whoever holds it. It returns nil if the report has been sent.
func openSpool(path string) (*spool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s := &spool{path: path, file: file}
	line, err := bufio.NewReader(file).ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &s.header) != nil || s.Key == "" {
		return nil, errors.Join(fault.New(fault.InvalidInput, "its first line is damaged"), file.Close())
	}
	s.body = int64(len(line))
	s.measure()
	return s, nil
}

// measure reports whether the report is still there, and notes its size.
func (s *spool) measure() bool {
	info, err := os.Stat(s.path)
	if err == nil {
		s.size.Store(info.Size())
	}
	return err == nil
}

// claim takes an opened report for this process to send. It fails if another one has it, or has sent it.
func (s *spool) claim() bool {
	claimed := lock(s.file) && s.measure()
	s.closed.Store(claimed)
	return claimed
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

// longestEnd is far more than the last line can take.
const longestEnd = 1 << 20

// ending returns the last entry if that is the end. It reads only the file's tail.
func (s *spool) ending() *entry {
	size := s.size.Load()
	tail := make([]byte, max(0, min(size-s.body, longestEnd)))
	if _, err := s.file.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil
	}
	tail, whole := bytes.CutSuffix(tail, []byte("\n"))
	var last entry
	if !whole || json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &last) != nil || last.End == nil {
		return nil
	}
	return &last
}
