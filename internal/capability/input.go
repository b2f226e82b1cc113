package capability

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/majordomus/majordomus/internal/fault"
)

const (
	// MaxDepth is how deeply JSON from a caller may nest.
	MaxDepth = 64

	maxProblems = 5
)

// inputSchema checks the input of one capability.
type inputSchema struct {
	id         string
	properties []string
	types      map[string]any
	secrets    []string
	// compiled is lazy, so that start-up does not pay for what is never called.
	compiled func() (*jsonschema.Schema, error)
}

func newInputSchema(id string, schema json.RawMessage) *inputSchema {
	var outline struct {
		Properties map[string]struct {
			Type      any  `json:"type"`
			WriteOnly bool `json:"writeOnly"`
		} `json:"properties"`
	}
	if err := json.Unmarshal(schema, &outline); err != nil {
		panic(fmt.Errorf("input schema of %s: %w", id, err))
	}
	s := &inputSchema{id: id, properties: slices.Sorted(maps.Keys(outline.Properties)), types: map[string]any{}}
	for _, name := range s.properties {
		s.types[name] = outline.Properties[name].Type
		if outline.Properties[name].WriteOnly {
			s.secrets = append(s.secrets, name)
		}
	}
	s.compiled = sync.OnceValues(func() (*jsonschema.Schema, error) {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
		if err != nil {
			return nil, err
		}
		const location = "urn:majordomus:input"
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource(location, document); err != nil {
			return nil, err
		}
		return compiler.Compile(location)
	})
	return s
}

func (s *inputSchema) check(input json.RawMessage) (json.RawMessage, error) {
	var compact bytes.Buffer
	if len(input) == 0 || string(input) == "null" {
		compact.WriteString("{}")
	} else if err := json.Compact(&compact, input); err != nil {
		return nil, fault.New(fault.InvalidInput, "the input of %s is not JSON", s.id)
	}
	if err := CheckJSON(compact.Bytes()); err != nil {
		return nil, err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(compact.Bytes()))
	if err != nil {
		return nil, err
	}
	compiled, err := s.compiled()
	if err != nil {
		return nil, fmt.Errorf("input schema of %s: %w", s.id, err)
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(value)); ok {
		return nil, s.refusal(invalid)
	}
	return compact.Bytes(), nil
}

func (s *inputSchema) refusal(invalid *jsonschema.ValidationError) error {
	found := problems(invalid)
	slices.Sort(found)
	refusal := fault.New(fault.InvalidInput, "%s: %s", s.id, strings.Join(found[:min(len(found), maxProblems)], "; "))
	if len(s.properties) == 0 {
		return refusal.Suggest("It takes no input.")
	}
	return refusal.Suggest("It takes: %s. `majordomus capabilities %s` describes them.", strings.Join(s.properties, ", "), s.id)
}

// problems words each failure without the value that was given, which may be
// a secret.
func problems(invalid *jsonschema.ValidationError) []string {
	if len(invalid.Causes) > 0 {
		var found []string
		for _, cause := range invalid.Causes {
			found = append(found, problems(cause)...)
		}
		return found
	}
	where := strings.Join(invalid.InstanceLocation, ".")
	if where == "" {
		where = "the input"
	}
	var problem string
	switch k := invalid.ErrorKind.(type) {
	case *kind.Required:
		problem = "lacks " + strings.Join(k.Missing, ", ")
	case *kind.AdditionalProperties:
		problem = fmt.Sprintf("has the unknown field %.80q", slices.Min(k.Properties))
	case *kind.Type:
		problem = fmt.Sprintf("must be of type %s, not %s", strings.Join(k.Want, " or "), k.Got)
	case *kind.Pattern:
		problem = "must match " + k.Want
		if k.Want == notBlank {
			problem = "must not be blank"
		}
	case *kind.Enum:
		allowed, _ := json.Marshal(k.Want) // it came from JSON
		problem = "must be one of " + string(allowed)
	case *kind.Minimum:
		problem = "must be at least " + k.Want.RatString()
	case *kind.Maximum:
		problem = "must be at most " + k.Want.RatString()
	case *kind.MinLength:
		problem = fmt.Sprintf("must have at least %d character(s)", k.Want)
	case *kind.MaxLength:
		problem = fmt.Sprintf("must have at most %d characters", k.Want)
	default:
		problem = "is wrong: " + k.LocalizedString(message.NewPrinter(language.English))
	}
	return []string{where + " " + problem}
}

// CheckJSON refuses JSON text that is not UTF-8 or nests deeper than MaxDepth.
// It is cheap enough to run before the text is parsed.
func CheckJSON(text []byte) error {
	if !utf8.Valid(text) {
		return fault.New(fault.InvalidInput, "the JSON is not valid UTF-8").Suggest("Send it as UTF-8.")
	}
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return fault.New(fault.TooLarge, "the JSON nests more than %d levels deep", MaxDepth).Suggest("Flatten it.")
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return nil
}
