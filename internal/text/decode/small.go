package decode

import (
	"io"

	"github.com/majordomus/majordomus/internal/fault"
)

// MaxSmall is the most bytes that ReadSmall takes.
const MaxSmall = 1 << 20

// ReadSmall reads a stream to its end, and returns it as Text does. Its errors
// call the stream name, and suggest ifTooLarge for one of more than MaxSmall bytes.
func ReadSmall(name string, from io.Reader, ifTooLarge string) (string, error) {
	saved, err := io.ReadAll(io.LimitReader(from, MaxSmall+1))
	switch {
	case err != nil:
		return "", fault.New(fault.InvalidInput, "%s cannot be read: %v", name, err).Suggest("Give a file of text.")
	case len(saved) > MaxSmall:
		return "", fault.New(fault.TooLarge, "%s is larger than 1 MiB", name).Suggest("%s", ifTooLarge)
	}
	text, err := Text(saved)
	if err != nil {
		return "", fault.New(fault.InvalidInput, "%s cannot be read: %v", name, err).Suggest(Remedy)
	}
	return text, nil
}
