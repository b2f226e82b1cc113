package capability

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/execution"
)

// Constrainer is an input type with rules that its Go type cannot state, such
// as a range or an enum.
type Constrainer interface {
	Constrain(properties map[string]*jsonschema.Schema)
}

// derived keeps each type's schema, by reflect.Type. Many capabilities share a type, and deriving is slow.
var derived sync.Map

// SchemaOf derives a JSON Schema from a Go type. A field is required unless it
// is omitempty, and its `jsonschema` tag is its description.
func SchemaOf[T any]() json.RawMessage {
	schema, known := derived.Load(reflect.TypeFor[T]())
	if !known {
		schema, _ = derived.LoadOrStore(reflect.TypeFor[T](), derive[T]())
	}
	return schema.(json.RawMessage)
}

func derive[T any]() json.RawMessage {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{
			reflect.TypeFor[json.RawMessage](): {Description: "Any JSON value."},
			reflect.TypeFor[execution.Time]():  {Type: "string", Format: "date-time"},
		},
	})
	if err != nil {
		panic(err)
	}
	dropNull(schema)
	var zero T
	if constrainer, ok := any(zero).(Constrainer); ok {
		constrainer.Constrain(schema.Properties)
	}
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return encoded
}

// dropNull undoes the library's guess that pointers and slices may be null:
// our models leave a field out instead.
func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if types := slices.DeleteFunc(slices.Clone(schema.Types), func(t string) bool { return t == "null" }); len(types) == 1 {
		schema.Type, schema.Types = types[0], nil
	}
	for _, property := range schema.Properties {
		dropNull(property)
	}
	dropNull(schema.Items)
	dropNull(schema.AdditionalProperties)
}

// Enum lists typed constants for a schema's enum.
func Enum[T ~string](values ...T) []any {
	enum := make([]any, len(values))
	for i, value := range values {
		enum[i] = string(value)
	}
	return enum
}

const notBlank = `\S`

// NotBlank requires a string property to hold more than spaces.
func NotBlank(property *jsonschema.Schema) { property.Pattern = notBlank }

// Markdown marks text of several lines, which a form gives a large box.
func Markdown(property *jsonschema.Schema) { property.ContentMediaType = "text/markdown" }

// Prose is Markdown that is NotBlank.
func Prose(property *jsonschema.Schema) {
	NotBlank(property)
	Markdown(property)
}
