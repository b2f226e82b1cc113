package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/majordomus/majordomus/internal/fault"
)

const stdinPath = "-"

// ledgerFile is a file that is being read. An upload reads it on another goroutine.
type ledgerFile struct {
	io.Closer
	source string
	// size is 0 if it is unknown, as a pipe's is.
	size   int64
	reader io.Reader
	bar    progress

	begun   atomic.Bool
	readErr atomic.Pointer[error]
}

// checkLedgerFile does not open the file, since a named pipe can be opened only once.
func checkLedgerFile(path string) error {
	if path == stdinPath {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return cannotRead(path, err)
	}
	if info.IsDir() {
		return fault.New(fault.InvalidInput, "%s is a folder", path).Suggest("Name a file in it, such as ledger.jsonl.")
	}
	return nil
}

func openLedgerFile(path string) (*ledgerFile, error) {
	if path == stdinPath {
		return &ledgerFile{Closer: io.NopCloser(nil), source: "stdin", reader: os.Stdin}, nil
	}
	if err := checkLedgerFile(path); err != nil {
		return nil, err
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, cannotRead(path, err)
	}
	file := &ledgerFile{Closer: opened, source: path, reader: opened}
	if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		// A ledger that is in use may grow past the size that was announced.
		file.size, file.reader = info.Size(), io.LimitReader(opened, info.Size())
	}
	return file, nil
}

func (f *ledgerFile) Read(p []byte) (int, error) {
	f.begun.Store(true)
	n, err := f.reader.Read(p)
	f.bar.add(n)
	if err != nil && !errors.Is(err, io.EOF) {
		f.readErr.Store(&err)
	}
	return n, err
}

// failure returns the error in reading the file, if there was one. An upload reports that as a broken connection.
func (f *ledgerFile) failure() error {
	if err := f.readErr.Load(); err != nil {
		return cannotRead(f.source, *err)
	}
	return nil
}

func cannotRead(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.NotFound, "there is no file %s", path).Suggest("Name a ledger file, or - for stdin.")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fault.New(fault.InvalidInput, "cannot read %s: %v", path, err).Suggest("Name a ledger file that you can read.")
}
