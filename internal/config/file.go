package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// Load reads the majordomus.yaml in root. With no file, the Config is empty.
func Load(root string) (*Config, error) { return NewWatcher(root).Current() }

// Watcher follows the majordomus.yaml of one checkout. It is safe for concurrent use.
type Watcher struct {
	path string

	mu     sync.Mutex
	data   []byte
	config *Config
	err    error
}

// NewWatcher returns a Watcher of the file in root, which need not exist yet.
func NewWatcher(root string) *Watcher {
	return &Watcher{path: filepath.Join(root, FileName), config: &Config{}}
}

// Fixed returns a Watcher of a text, which never changes.
func Fixed(text string) *Watcher {
	w := &Watcher{}
	w.config, w.err = Parse([]byte(text))
	return w
}

// Current returns what the file says now: the same pointer for as long as its
// bytes are the same. It compares the bytes, which takes microseconds, because
// size and modification time miss a quick edit.
func (w *Watcher) Current() (*Config, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.path == "" {
		return w.config, w.err
	}
	data, err := readFile(w.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(FileName, err)
	}
	if err != nil {
		nearMiss := strings.TrimSuffix(w.path, "yaml") + "yml"
		if _, err := os.Stat(nearMiss); err == nil {
			return nil, fault.New(fault.InvalidInput, "%s is not read", filepath.Base(nearMiss)).Suggest("Rename it to %s.", FileName)
		}
	}
	if !bytes.Equal(data, w.data) {
		w.data = data
		w.config, w.err = Parse(data)
	}
	return w.config, w.err
}

// readFile reads up to one byte more than MaxSize.
func readFile(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO would block
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return io.ReadAll(io.LimitReader(file, MaxSize+1))
}

func unreadable(name string, err error) error {
	if located, ok := errors.AsType[*fs.PathError](err); ok {
		err = located.Err
	}
	return fault.New(fault.InvalidInput, "%s cannot be read: %v", name, err).Suggest("Make it a file that this user may read.")
}

// decodeText is decode.Text for a file in which no character may be misread.
func decodeText(data []byte) (string, error) {
	text, err := decode.Text(data)
	if bad, ok := errors.AsType[*decode.Error](err); ok {
		return "", errorAt(bad.Line, "this line %s", bad.Problem).Suggest(decode.Remedy)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case controlCharacter.MatchString(line):
			return "", errorAt(number, "this line holds the control character %q", controlCharacter.FindString(line)).
				Suggest("Remove it, or write it as an escape in double quotes.")
		case pastedSpace.MatchString(line):
			return "", errorAt(number, "this line has a no-break space where YAML needs a plain one").Suggest("Type its spaces again.")
		}
	}
	return text, nil
}

var (
	controlCharacter = regexp.MustCompile(`[^\P{Cc}\t\n]`)
	// pastedSpace comes with text from a web page, as indentation or after a key.
	pastedSpace = regexp.MustCompile(`^[ -]*([\w-]+:)?\x{A0}`)
)
