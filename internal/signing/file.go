package signing

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// ReadText reads a small file, such as a key or a head, however it was saved.
// remedy says which file is wanted.
func ReadText(path, remedy string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.New(fault.NotFound, "there is no file %s", path).Suggest("%s", remedy)
	} else if err != nil {
		return "", fault.New(fault.InvalidInput, "%v", err).Suggest("%s", remedy)
	}
	defer file.Close()
	text, err := decode.ReadSmall(path, file, remedy)
	if err != nil {
		return "", fault.From(err).Suggest("%s", remedy)
	}
	return Unpadded(text), nil
}

// Unpadded drops the blank lines and the indentation that text gains when it is pasted.
func Unpadded(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			plain.WriteString(line + "\n")
		}
	}
	return plain.String()
}
