package decode

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/majordomus/majordomus/internal/fault"
)

func TestReadSmallDecodesUpToItsLimit(t *testing.T) {
	longest := strings.Repeat("x", MaxSmall)
	for saved, want := range map[string]string{"\ufeffa\r\n": "a\n", longest: longest} {
		if got, err := ReadSmall("the note", strings.NewReader(saved), ""); got != want || err != nil {
			t.Errorf("%.20q read as %.20q, with the error %v", saved, got, err)
		}
	}
}

func TestReadSmallNamesTheCauseAndTheRemedy(t *testing.T) {
	for want, from := range map[string]io.Reader{
		"the note is larger than 1 MiB. Shorten it.":                   strings.NewReader(strings.Repeat("x", MaxSmall+1)),
		"the note cannot be read: line 1 is not UTF-8 text. " + Remedy: strings.NewReader("caf\xe9"),
		"the note cannot be read: no disk. Give a file of text.":       iotest.ErrReader(errors.New("no disk")),
	} {
		_, err := ReadSmall("the note", from, "Shorten it.")
		if err == nil || err.Error()+". "+fault.From(err).Suggestion != want {
			t.Errorf("got %#v, want %s", err, want)
		}
	}
}
