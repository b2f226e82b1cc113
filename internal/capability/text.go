package capability

import (
	"encoding/json"
	"strconv"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// InputFromText builds an input from values that arrived as text, as in a
// query string, giving each the type that the schema asks for. What does not
// fit stays text, for Admit to refuse.
func (c *Capability) InputFromText(values map[string][]string) (json.RawMessage, error) {
	input := make(map[string]any, len(values))
	for name, texts := range values {
		kind := c.input.types[name]
		switch {
		case kind == "array":
			input[name] = texts
		case len(texts) > 1:
			return nil, fault.New(fault.InvalidInput, "%.80q is given %d times", name, len(texts)).Suggest("Give it once.")
		case kind == "boolean" && texts[0] == "":
			input[name] = true
		case kind != nil && texts[0] == "": // an empty field of a form
		default:
			input[name] = typed(kind, texts[0])
		}
	}
	return plainjson.Marshal(input)
}

func typed(kind any, text string) any {
	switch kind {
	case "integer":
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	case "boolean":
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth
		}
	}
	return text
}
