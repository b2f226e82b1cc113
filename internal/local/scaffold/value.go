package scaffold

import (
	"maps"
	"slices"
	"strings"
)

// leaves returns all the text in a value of JSON, YAML or TOML.
func leaves(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, leaves(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, leaves(value[key])...)
		}
	}
	return texts
}

// joined has each text of a value on a line.
func joined(value any) string { return strings.Join(leaves(value), "\n") }

// table returns a value in its long form. Anything but a table is short for one with only that key.
func table(value any, key string) map[string]any {
	if long, ok := value.(map[string]any); ok {
		return long
	}
	return map[string]any{key: value}
}

// items returns a list, or a lone value as one.
func items(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
