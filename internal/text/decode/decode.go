// Package decode turns the files that people save into text. A byte order mark
// says that a file is UTF-16; every other file must be UTF-8. Nothing is guessed.
package decode

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Remedy says how to mend a file that is not text.
const Remedy = "Save it as UTF-8."

// NULCause says what a NUL byte in a file means.
const NULCause = "it holds NUL bytes, as UTF-16 without a byte order mark, UTF-32 and binary files do"

// Error says where a file stops being text. It quotes nothing, since the file may hold a secret.
type Error struct {
	Line int
	// Problem follows a subject, as in "this line is not UTF-8 text".
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d %s", e.Line, e.Problem) }

// Reader decodes a stream, and drops its byte order mark. It checks nothing,
// so that the caller can set one bad line aside and read on.
func Reader(saved io.Reader) io.Reader { return transform.NewReader(saved, decoder()) }

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text returns a whole file as UTF-8 whose lines end in LF. Its error is an *Error.
func Text(saved []byte) (string, error) {
	decoded, _, _ := transform.Bytes(decoder(), saved) // neither decoder can fail
	// A tool that keeps the old mark and writes its own leaves two.
	text := lineEnds.Replace(string(bytes.TrimLeft(decoded, "\uFEFF")))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.IndexByte(line, 0) >= 0 {
			return "", &Error{Line: number, Problem: "is not UTF-8 text: " + NULCause}
		}
		if !utf8.ValidString(line) {
			return "", &Error{Line: number, Problem: "is not UTF-8 text"}
		}
	}
	return text, nil
}
