package journal

import (
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/execution"
)

// streamWriter masks one stream, and holds back the start of a character until
// its end arrives.
type streamWriter struct {
	journal *Journal
	stream  execution.Stream

	mu      sync.Mutex
	masking io.WriteCloser
	partial []byte
	closed  bool
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func newStreamWriter(j *Journal, stream execution.Stream) *streamWriter {
	w := &streamWriter{journal: j, stream: stream}
	w.masking = j.masker.Writer(writerFunc(w.writeMasked))
	return w
}

func (w *streamWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return 0, io.ErrClosedPipe
	}
	return w.masking.Write(p)
}

func (w *streamWriter) writeMasked(p []byte) (int, error) {
	text := p
	if len(w.partial) > 0 {
		text = slices.Concat(w.partial, p)
	}
	whole := WholeCharacters(text)
	w.journal.write(w.stream, text[:whole])
	w.partial = append(w.partial[:0], text[whole:]...)
	return len(p), nil
}

func (w *streamWriter) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	_ = w.masking.Close() // writeMasked never fails
	w.journal.write(w.stream, w.partial)
}

// WholeCharacters returns the length of text without a character that is cut
// off at its end.
func WholeCharacters(text []byte) int {
	for start := len(text) - 1; start >= 0 && start > len(text)-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			if !utf8.FullRune(text[start:]) {
				return start
			}
			break
		}
	}
	return len(text)
}

// FromCharacter returns text without the rest of a character that was cut off
// at its start.
func FromCharacter(text []byte) []byte {
	for range utf8.UTFMax - 1 {
		if len(text) > 0 && !utf8.RuneStart(text[0]) {
			text = text[1:]
		}
	}
	return text
}

// prefixWithin returns how much of text fits in room without splitting a character.
func prefixWithin(text []byte, room int) int {
	if len(text) <= room {
		return len(text)
	}
	return WholeCharacters(text[:room])
}
