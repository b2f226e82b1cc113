package command

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// maxVariable is the longest NAME=value that Linux passes to a program. It
// holds on every system, so that a call does the same on each.
const maxVariable = 128<<10 - 1

// Input holds a command's parameters, decoded from JSON with UseNumber.
type Input map[string]any

func inputSchema(command *config.Command) json.RawMessage {
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}, // false
	}
	for _, p := range command.Params {
		property := &jsonschema.Schema{Type: string(p.Type), Description: p.Description, WriteOnly: p.Secret}
		if p.Default != nil {
			property.Default = literal(p.Type, *p.Default)
		} else {
			schema.Required = append(schema.Required, p.Name)
		}
		for _, choice := range p.Enum {
			property.Enum = append(property.Enum, literal(p.Type, choice))
		}
		if p.Pattern != nil {
			property.Pattern = p.Pattern.String()
		}
		schema.Properties[p.Name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, p.Name)
	}
	if command.Isolated {
		schema.Properties[execution.RefParam], schema.PropertyOrder = RefSchema(), append(schema.PropertyOrder, execution.RefParam)
	}
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err) // config has checked every part
	}
	return encoded
}

func literal(t config.ParamType, text string) json.RawMessage {
	if t != config.String {
		return json.RawMessage(text)
	}
	quoted, _ := json.Marshal(text) // any string can be encoded
	return quoted
}

// paramVariable returns PARAM_NAME=value. Its errors never show the value,
// which may be a secret.
func paramVariable(p config.Param, input Input) (string, error) {
	text, ok := paramText(p, input[p.Name])
	variable := p.Variable() + "=" + text
	switch {
	case !ok:
		return "", fault.New(fault.InvalidInput, "the parameter %s needs a value of type %s", p.Name, p.Type).Suggest("Give it one.")
	case strings.ContainsRune(text, 0):
		return "", fault.New(fault.InvalidInput, "the parameter %s holds a NUL character, which no environment variable can", p.Name).
			Suggest("Remove it, or encode the value, in Base64 for example.")
	case len(variable) > maxVariable:
		return "", fault.New(fault.TooLarge, "the parameter %s has %d bytes, and its environment variable holds %d at most",
			p.Name, len(text), maxVariable-len(p.Variable())-1).Suggest("Put the value in a file, and pass its path.")
	}
	return variable, nil
}

func paramText(p config.Param, given any) (text string, ok bool) {
	switch given := given.(type) {
	case nil:
		if p.Default != nil {
			return *p.Default, true
		}
	case string:
		return given, p.Type == config.String
	case bool:
		return strconv.FormatBool(given), p.Type == config.Boolean
	case json.Number:
		// JSON Schema calls 1.0 and 1e3 integers, and a shell does not.
		if number, ok := new(big.Rat).SetString(given.String()); ok && number.IsInt() {
			return number.Num().String(), p.Type == config.Integer
		}
	}
	return "", false
}

// isCustom reports whether some parameter differs from its default. Input that cannot be read counts as custom.
func isCustom(params []config.Param, raw json.RawMessage) bool {
	input, err := DecodeInput(raw)
	return err != nil || slices.ContainsFunc(params, func(p config.Param) bool {
		text, ok := paramText(p, input[p.Name])
		return !ok || p.Default == nil || text != *p.Default
	})
}

// DecodeInput reads a command's input.
func DecodeInput(raw json.RawMessage) (input Input, err error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&input)
	return input, err
}
