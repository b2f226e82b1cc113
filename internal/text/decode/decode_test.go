package decode_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/majordomus/majordomus/internal/text/decode"
)

const sample = "one\ncafé\n"

func saved(t *testing.T, as encoding.Encoding, text string) []byte {
	t.Helper()
	data, err := as.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestUTF8AndMarkedUTF16ReadAlike(t *testing.T) {
	for _, as := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, want := range []string{"", "a", sample + "😀"} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				if got, err := decode.Text(saved(t, as, strings.ReplaceAll(want, "\n", lineEnd))); got != want || err != nil {
					t.Errorf("%v with %q: got %q, %v; want %q", as, lineEnd, got, err, want)
				}
			}
			stream := iotest.OneByteReader(bytes.NewReader(saved(t, as, want)))
			if got, err := io.ReadAll(decode.Reader(stream)); string(got) != want || err != nil {
				t.Errorf("%v as a stream: got %q, %v; want %q", as, got, err, want)
			}
		}
	}
}

func TestAnyOtherEncodingIsRefusedWithItsLineAndCause(t *testing.T) {
	for _, test := range []struct {
		as    encoding.Encoding
		line  int
		cause string
	}{
		{charmap.Windows1252, 2, "not UTF-8"},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 1, "UTF-16 without a byte order mark"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), 1, "UTF-16 without a byte order mark"},
		{utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), 1, "UTF-32"},
		{utf32.UTF32(utf32.BigEndian, utf32.UseBOM), 1, "UTF-32"},
	} {
		_, err := decode.Text(saved(t, test.as, sample))
		if got, ok := errors.AsType[*decode.Error](err); !ok || got.Line != test.line || !strings.Contains(got.Problem, test.cause) {
			t.Errorf("%v: got %v, want %q on line %d", test.as, err, test.cause, test.line)
		}
	}
}
