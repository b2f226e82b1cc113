// Package terminal prints for people on a terminal and for programs in a pipe.
// Everything that it prints is text: no value can move the cursor or forge a line.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Printer writes to one of the program's outputs. Its Write passes bytes
// through untouched, which is right only for a log and for JSON. It is safe for
// concurrent use.
type Printer struct {
	w io.Writer
	// width is the terminal's, in columns. It is 0 in a pipe.
	width  int
	colour bool

	mu sync.Mutex
	// midLine is true when the last byte written was no newline.
	midLine bool
	err     error
}

// New returns a printer that suits what w is.
func New(w io.Writer) *Printer {
	p := &Printer{w: w}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		if p.width, _, _ = term.GetSize(int(file.Fd())); p.width <= 0 {
			p.width = 80
		}
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return p
}

// IsTerminal reports whether a person is reading.
func (p *Printer) IsTerminal() bool { return p.width > 0 }

// Err returns the first error in writing, so that callers need not check each line.
func (p *Printer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

func (p *Printer) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.write(b)
}

func (p *Printer) write(b []byte) (n int, _ error) {
	if p.err == nil && len(b) > 0 {
		n, p.err = p.w.Write(b)
		p.midLine = b[len(b)-1] != '\n'
	}
	return n, p.err
}

// EndLine ends a line that Write left open.
func (p *Printer) EndLine() { p.writeLines(nil) }

func (p *Printer) writeLines(lines []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.midLine {
		_, _ = p.write([]byte{'\n'})
	}
	_, _ = p.write(lines) // Err returns a failure
}

// Line prints the spans as one line of their own.
func (p *Printer) Line(spans ...Span) {
	var line []byte
	for _, span := range spans {
		line = append(line, p.paint(span.Style, Safe(span.Text))...)
	}
	p.writeLines(append(line, '\n'))
}

// Linef prints one formatted line.
func (p *Printer) Linef(format string, args ...any) { p.Line(Plain.Of(fmt.Sprintf(format, args...))) }

func (p *Printer) paint(style Style, text string) string {
	if !p.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Style is how text looks where there is colour.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
}

// Of returns text in the style.
func (s Style) Of(text string) Span { return Span{Text: text, Style: s} }

// Safe spells out, as Go would, whatever a terminal or a line-reading program
// would act on: control characters, changes of direction and broken UTF-8.
func Safe(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if acts(r) || (r == utf8.RuneError && size == 1) {
			quoted := strconv.QuoteToASCII(text[:size])
			safe.WriteString(quoted[1 : len(quoted)-1])
		} else {
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

func acts(r rune) bool {
	return unicode.IsControl(r) || (r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}
