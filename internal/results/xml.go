package results

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"
)

var (
	declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*\?>`)
	encodingIn  = regexp.MustCompile(`encoding\s*=\s*["']([\w.:-]+)`)
	reference   = regexp.MustCompile(`^&#(?:x([[:xdigit:]]{1,4})|(\d{1,5}));`)
)

// newDecoder reads the XML that runners really write, which starts with head.
func newDecoder(in *bufio.Reader, head []byte) (*xml.Decoder, error) {
	declared := string(declaration.Find(head))
	// The decoder would refuse version 1.1, and any encoding but UTF-8.
	if _, err := in.Discard(len(declared)); err != nil {
		return nil, err
	}
	var text io.Reader = in
	// A label of UTF-16 is ignored: if the declaration could be read, the text is UTF-8 by now.
	if label := encodingIn.FindStringSubmatch(declared); label != nil && !strings.HasPrefix(strings.ToLower(label[1]), "utf") {
		var err error
		if text, err = charset.NewReaderLabel(label[1], in); err != nil {
			return nil, fmt.Errorf("%w; have the runner write UTF-8", err)
		}
	}
	decoder := xml.NewDecoder(transform.NewReader(transform.NewReader(text, allowedCharacters{}), &pieces{}))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder, nil
}

// firstStandIn starts 32 code points that no text uses. They carry the control
// characters through the decoder, so that a colour code is still known as one.
const firstStandIn = '\uFDD0'

// allowedCharacters replaces the characters that XML forbids, and references to them.
type allowedCharacters struct{ transform.NopResetter }

func (allowedCharacters) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const longest = len("&#xFFFF;")
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		if b := src[read]; b >= ' ' && b < utf8.RuneSelf && b != '&' {
			dst[written] = b
			written++
			read++
			continue
		}
		if len(src)-read < longest && !atEOF {
			return written, read, transform.ErrShortSrc
		}
		character, size := nextCharacter(src[read:])
		written += utf8.EncodeRune(dst[written:], allowed(character))
		read += size
	}
	return written, read, nil
}

// nextCharacter returns the first character of text. It resolves a reference such as &#27; only if the decoder would refuse it.
func nextCharacter(text []byte) (character rune, size int) {
	if !bytes.HasPrefix(text, []byte("&#")) {
		return utf8.DecodeRune(text)
	}
	if match := reference.FindSubmatch(text); match != nil {
		digits, base := match[1], 16
		if digits == nil {
			digits, base = match[2], 10
		}
		if code, err := strconv.ParseInt(string(digits), base, 32); err == nil && allowed(rune(code)) != rune(code) {
			return rune(code), len(match[0])
		}
	}
	return '&', 1
}

func allowed(character rune) rune {
	switch {
	case character == '\t', character == '\n', character == '\r':
		return character
	case character < ' ':
		return firstStandIn + character
	case character == 0xFFFE, character == 0xFFFF:
		return utf8.RuneError
	}
	return character
}

// spelledEscapes are how pytest and Surefire write the start of a colour code.
var spelledEscapes = strings.NewReplacer("#x1B[", "\x1b[", "&amp#27;[", "\x1b[", "&#27;[", "\x1b[")

// original gives a text from the decoder its control characters back.
func original(text string) string {
	if strings.Contains(text, "#") {
		text = spelledEscapes.Replace(text)
	}
	return strings.Map(func(character rune) rune {
		if character >= firstStandIn && character < firstStandIn+' ' {
			return character - firstStandIn
		}
		return character
	}, text)
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			// node --test escapes a quote twice.
			return original(strings.ReplaceAll(attr.Value, "&quot;", `"`))
		}
	}
	return ""
}
