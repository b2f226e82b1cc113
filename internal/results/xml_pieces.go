package results

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

const (
	// pieceSize is about the most text that the decoder gets as one token.
	pieceSize = 64 << 10
	// maxMarkup bounds a tag or a comment, which cannot be split.
	maxMarkup = 16 << 20

	cdataStart, cdataEnd = "<![CDATA[", "]]>"
	textBreak            = "<!---->"
	cdataBreak           = cdataEnd + cdataStart
)

var errLongMarkup = fmt.Errorf("one XML tag has over %d MiB; shorten the test's message", maxMarkup>>20)

// pieces splits long texts, such as a test's output, without changing what they
// say. The decoder holds a whole token in memory, even one that it skips.
type pieces struct {
	// end is what closes the markup that is open, and is empty in text.
	end string
	// quote is what closes an open attribute value.
	quote  byte
	length int
}

func (p *pieces) Reset() { *p = pieces{} }

func (p *pieces) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		switch {
		case len(dst)-written < len(cdataBreak)+len(cdataStart):
			return written, read, transform.ErrShortDst
		case len(rest) < len(cdataStart) && !atEOF:
			return written, read, transform.ErrShortSrc
		case p.length > maxMarkup:
			return written, read, errLongMarkup
		case p.length >= pieceSize && utf8.RuneStart(rest[0]) && rest[0] != '\n':
			written += copy(dst[written:], p.breakOff())
		}
		dst[written] = rest[0]
		size := p.advance(rest)
		if size > 1 {
			copy(dst[written:], rest[:size])
		}
		written += size
		read += size
	}
	return written, read, nil
}

// breakOff returns what ends a piece here, if anything can.
func (p *pieces) breakOff() string {
	switch p.end {
	case "":
		p.length = 0
		return textBreak
	case cdataEnd:
		p.length = 0
		return cdataBreak
	}
	return ""
}

// advance notes whether text starts by opening or closing markup, and returns how many bytes it has consumed.
func (p *pieces) advance(text []byte) int {
	p.length++
	switch b := text[0]; {
	case p.end == "" && b == '<':
		p.length = 0
		return p.open(text)
	case p.end == "" && b == '&':
		p.end = ";"
	case p.end == "":
	case p.quote != 0:
		if b == p.quote {
			p.quote = 0
		}
	case p.end == ">" && (b == '"' || b == '\''):
		p.quote = b
	case b == p.end[0] && bytes.HasPrefix(text, []byte(p.end)):
		size := len(p.end)
		p.end = ""
		return size
	}
	return 1
}

var markups = []struct{ start, end string }{{cdataStart, cdataEnd}, {"<!--", "-->"}, {"<?", "?>"}}

func (p *pieces) open(text []byte) int {
	for _, markup := range markups {
		if bytes.HasPrefix(text, []byte(markup.start)) {
			p.end = markup.end
			return len(markup.start)
		}
	}
	p.end = ">"
	return 1
}
