package identity

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/fault"
)

// Load reads and checks a settings file. An error names the line that is at fault.
func Load(path, clientSecret string) (Settings, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Settings{}, invalid("the identity settings cannot be read: %v", err).Suggest("Check --identity.")
	}
	settings, line, err := parse(text)
	if err != nil {
		return Settings{}, invalid("%s:%d: %v", path, max(line, 1), err).Suggest("%s", fault.From(err).Suggestion)
	}
	if settings.People != nil {
		settings.People.ClientSecret = strings.TrimSpace(clientSecret)
	}
	return settings, nil
}

func parse(text []byte) (settings Settings, line int, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return settings, 1, invalid("it is empty").Suggest("Give it `people`, `ci` or both.")
	} else if err != nil {
		if located, ok := errors.AsType[*yaml.LoadError](err); ok {
			line = located.Mark.Line
		}
		return settings, line, invalid("not valid YAML: %v", err).Suggest("Indent evenly, with spaces and no tabs.")
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return settings, second.Line, invalid("there is a second YAML document").Suggest("Remove the `---` above it.")
	}
	line, err = read(document.Content[0], reflect.ValueOf(&settings).Elem())
	return settings, line, err
}

// read fills target from node. It refuses an empty value, since a rule that loses a condition matches more.
func read(node *yaml.Node, target reflect.Value) (line int, err error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return read(node, target.Elem())
	case reflect.Struct:
		return readMapping(node, target)
	case reflect.Slice:
		return readList(node, target)
	default:
		if node.Kind != yaml.ScalarNode || node.Value == "" || node.Tag == "!!null" {
			return node.Line, invalid("one value is expected here").Suggest("Give one, or remove the key.")
		}
		target.SetString(node.Value)
		return 0, nil
	}
}

func readList(node *yaml.Node, target reflect.Value) (line int, err error) {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		return node.Line, invalid("a list with something in it is expected here").Suggest("Write it like [a, b], or remove the key.")
	}
	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if line, err := read(item, target.Index(i)); err != nil {
			return line, err
		}
	}
	return 0, nil
}

func readMapping(node *yaml.Node, target reflect.Value) (line int, err error) {
	var keys []string
	unread := map[string]reflect.Value{}
	for i := range target.NumField() {
		if key := target.Type().Field(i).Tag.Get("yaml"); key != "-" {
			keys = append(keys, key)
			unread[key] = target.Field(i)
		}
	}
	choices := strings.Join(keys, ", ")
	if node.Kind != yaml.MappingNode {
		return node.Line, invalid("a mapping is expected here").Suggest("Its keys are %s.", choices)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		field, isNew := unread[key.Value]
		switch {
		case !slices.Contains(keys, key.Value):
			return key.Line, invalid("unknown key %.80q", key.Value).Suggest("The keys here are %s.", choices)
		case !isNew:
			return key.Line, invalid("%s is given twice", key.Value).Suggest("Remove one.")
		}
		delete(unread, key.Value)
		if line, err := read(pair[1], field); err != nil {
			return line, err
		}
	}
	if checked, ok := target.Interface().(interface{ check() error }); ok {
		return node.Line, checked.check()
	}
	return 0, nil
}
