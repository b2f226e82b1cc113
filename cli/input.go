package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// parameter is one property of an input schema.
type parameter struct {
	// Type is a name, or a list of names.
	Type        any    `json:"type"`
	Description string `json:"description"`
	Enum        []any  `json:"enum"`
}

func parametersOf(c capability.Descriptor) map[string]parameter {
	var schema struct {
		Properties map[string]parameter `json:"properties"`
	}
	decoder := json.NewDecoder(bytes.NewReader(c.InputSchema))
	decoder.UseNumber()
	_ = decoder.Decode(&schema) // what cannot be read is sent as text, and the server judges it
	return schema.Properties
}

// choices lists the values that p can take, where they are few.
func (p parameter) choices() (values []string) {
	if p.Type == "boolean" {
		return []string{"true", "false"}
	}
	for _, value := range p.Enum {
		values = append(values, fmt.Sprint(value))
	}
	return values
}

// parse gives text the type that p has. If it cannot, want says what it should be.
func (p parameter) parse(text string) (value any, want string) {
	switch p.Type {
	case "integer":
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n, ""
		}
		return nil, "a whole number"
	case "boolean":
		if b, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
			return b, ""
		}
		return nil, "true or false"
	case "number", "array", "object":
		if json.Valid([]byte(text)) {
			return json.RawMessage(text), ""
		}
		return nil, fmt.Sprintf("a JSON %s", p.Type)
	default:
		return text, ""
	}
}

// buildInput lays KEY=VALUE arguments over the fields of --input. Its errors
// repeat no value, as any may be a secret.
func buildInput(c capability.Descriptor, fields map[string]json.RawMessage, assignments []string) (json.RawMessage, error) {
	parameters := parametersOf(c)
	refuse := func(format string, args ...any) error {
		if len(parameters) == 0 {
			return fault.New(fault.InvalidInput, format, args...).Suggest("%s takes no input.", c.ID)
		}
		return fault.New(fault.InvalidInput, format, args...).Suggest("It takes: %s. `majordomus capabilities %s` describes them.",
			strings.Join(slices.Sorted(maps.Keys(parameters)), ", "), c.ID)
	}

	input := map[string]any{}
	for i, assignment := range assignments {
		key, text, ok := strings.Cut(assignment, "=")
		switch {
		case !ok || key == "":
			return nil, refuse("argument %d after the name is not KEY=VALUE", i+1)
		case input[key] != nil:
			return nil, refuse("%s is given twice", key)
		case !utf8.ValidString(assignment):
			return nil, refuse("the value of %s is not valid UTF-8", key)
		}
		value, want := parameters[key].parse(text)
		if want != "" {
			return nil, refuse("%s must be %s", key, want)
		}
		input[key] = value
	}
	for key, value := range fields {
		if input[key] == nil {
			input[key] = value
		}
	}
	return plainjson.Marshal(input)
}

// readInput reads the value of --input: a JSON object, @ and a file that holds
// one, or - for stdin.
func readInput(flag string, stdin io.Reader) (fields map[string]json.RawMessage, _ error) {
	source := io.Reader(strings.NewReader(flag))
	if flag == "-" {
		source = stdin
	} else if path, ok := strings.CutPrefix(flag, "@"); ok {
		file, err := os.Open(path)
		if err != nil {
			return nil, fault.New(fault.InvalidInput, "cannot read --input: %v", err).Suggest("Check the path after the @.")
		}
		defer file.Close()
		source = file
	}
	decoded, err := decode.ReadSmall("--input", source, "Put large data in a file in the repository, and pass its path.")
	if err != nil {
		return nil, err
	}
	text := []byte(decoded)
	if err := capability.CheckJSON(text); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &fields); err != nil || fields == nil {
		return nil, fault.New(fault.InvalidInput, "--input %s", whyNoObject(text, err)).
			Suggest(`Write it like '{"name": "value"}', or @FILE to read a file, or - to read stdin.`)
	}
	return fields, nil
}

func whyNoObject(text []byte, err error) string {
	if len(bytes.TrimSpace(text)) == 0 {
		return "is empty"
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n"))
		return fmt.Sprintf("is not JSON: line %d: %v", line, syntax)
	}
	return "is not a JSON object"
}
