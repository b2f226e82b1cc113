package engine

import (
	"encoding/json"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/plainjson"
	"github.com/majordomus/majordomus/internal/secret"
)

// hideSecretInputs returns the input with the named properties masked, and
// their values.
func hideSecretInputs(input json.RawMessage, names []string) (json.RawMessage, []string, error) {
	if len(names) == 0 {
		return input, nil, nil
	}
	var properties map[string]json.RawMessage
	if err := json.Unmarshal(input, &properties); err != nil {
		return nil, nil, err
	}
	var hidden []string
	for _, name := range names {
		raw, given := properties[name]
		if !given {
			continue
		}
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw)
		}
		hidden = append(hidden, value)
		properties[name] = json.RawMessage(`"` + secret.Mask + `"`)
	}
	if hidden == nil {
		return input, nil, nil
	}
	masked, err := plainjson.Marshal(properties)
	return masked, hidden, err
}

func maskError(masker *secret.Masker, err error) *fault.Error {
	masked := *fault.From(err)
	masked.Message, masked.Suggestion = masker.String(masked.Message), masker.String(masked.Suggestion)
	return &masked
}
