package capability

import (
	"encoding/json"

	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// HideSecrets returns an admitted input with its secret properties masked, and
// their values.
func (c *Capability) HideSecrets(input json.RawMessage) (json.RawMessage, []string, error) {
	names := c.input.secrets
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
