package config

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
)

// value is a node with the path by which it was reached, such as
// commands.test.timeout.
type value struct {
	*node
	path string
}

// reader checks a value and gives it a Go type.
type reader[T any] = func(value) (T, error)

// field is one key that a mapping may have.
type field struct {
	key  string
	read func(value) error
}

func into[T any](target *T, read reader[T]) func(value) error {
	return func(v value) (err error) {
		*target, err = read(v)
		return err
	}
}

func errorAt(line int, format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, "%s:%d: %s", FileName, line, fmt.Sprintf(format, args...))
}

func (v value) errorf(format string, args ...any) *fault.Error {
	return errorAt(v.line, format, args...)
}

func (v value) where() string {
	if v.path == "" {
		return "the file"
	}
	return v.path
}

// child returns an entry's value. Its errors name the line of the key, where a person looks for it.
func (v value) child(e entry) value {
	placed := *e.value
	placed.line = e.line
	return value{&placed, strings.TrimPrefix(fmt.Sprintf("%s.%.64s", v.path, e.key), ".")}
}

// members returns a mapping's entries, less merged ones that are overridden.
// Two keys are the same if fold gives the same text for both.
func (v value) members(fold func(string) string) ([]entry, error) {
	if v.kind != mapping && v.kind != null {
		return nil, v.errorf("%s must be a mapping, not %s", v.where(), v.kind).Suggest("Write it as `key: value` lines.")
	}
	var members []entry
	indexOf := map[string]int{}
	for _, e := range v.entries {
		switch i, taken := indexOf[fold(e.key)]; {
		case !taken:
			indexOf[fold(e.key)] = len(members)
			members = append(members, e)
		case e.merged:
		case members[i].merged:
			members[i] = e
		default:
			return nil, errorAt(e.line, "the key %.80q is repeated in %s", e.key, v.where()).
				Suggest("Keep either this one or the one on line %d.", members[i].line)
		}
	}
	return members, nil
}

// fields reads a mapping with fixed keys, in the order of fields rather than
// the file's, so that a field can rely on those before it. A key with no value
// is as good as absent.
func (v value) fields(fields ...field) error {
	members, err := v.members(strings.ToLower)
	if err != nil {
		return err
	}
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	given := map[string]entry{}
	for _, e := range members {
		key := strings.ToLower(e.key)
		if !slices.Contains(keys, key) {
			return errorAt(e.line, "unknown key %.80q in %s", e.key, v.where()).Suggest("%s", offer(key, "Allowed keys", keys))
		}
		given[key] = e
	}
	for _, f := range fields {
		if e, ok := given[f.key]; ok && e.value.kind != null {
			if err := f.read(v.child(e)); err != nil {
				return err
			}
		}
	}
	return nil
}

// named reads a mapping whose keys are the user's own names.
func named[T any](read func(name string, v value) (T, error)) reader[[]T] {
	return func(v value) ([]T, error) {
		members, err := v.members(func(key string) string { return key })
		if err != nil {
			return nil, err
		}
		all := make([]T, len(members))
		for i, e := range members {
			if all[i], err = read(e.key, v.child(e)); err != nil {
				return nil, err
			}
		}
		return all, nil
	}
}

// listOf reads a list. A single value is a list of one.
func listOf[T any](read reader[T]) reader[[]T] {
	return func(v value) (all []T, err error) {
		items := v.items
		switch v.kind {
		case mapping:
			return nil, v.errorf("%s must be a list, not a mapping", v.path).Suggest("Write it like `[one, two]`.")
		case scalar:
			items = []*node{v.node}
		default:
		}
		all = make([]T, len(items))
		for i, item := range items {
			if all[i], err = read(value{item, fmt.Sprintf("%s[%d]", v.path, i)}); err != nil {
				return nil, err
			}
		}
		return all, nil
	}
}

const quoteIt = "Put text in quotes if it holds `: ` or ` #`, or starts with one of `[ { * & ! @`."

// text is a scalar as it was written: 1.10 stays 1.10, and true stays true.
func text(v value) (string, error) {
	if v.kind == list || v.kind == mapping {
		return "", v.errorf("%s must be text, not %s", v.path, v.kind).Suggest(quoteIt)
	}
	return v.text, nil
}

// prose is text for people, in which the space around it means nothing.
func prose(v value) (string, error) {
	written, err := text(v)
	return strings.TrimSpace(written), err
}

func oneOf[T ~string](choices ...T) reader[T] {
	return func(v value) (T, error) {
		written, err := prose(v)
		if err != nil {
			return "", err
		}
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
			if strings.EqualFold(written, names[i]) {
				return choice, nil
			}
		}
		return "", v.errorf("%s cannot be %.80q", v.path, written).Suggest("%s", offer(written, "Allowed values", names))
	}
}

func boolean(v value) (bool, error) {
	written, err := prose(v)
	if err != nil {
		return false, err
	}
	switch strings.ToLower(written) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, v.errorf("%s cannot be %.80q", v.path, written).Suggest("Write true or false.")
}

func duration(v value) (time.Duration, error) {
	written, err := text(v)
	if err != nil {
		return 0, err
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(written, " ", "")))
	if err != nil || d <= 0 {
		return 0, v.errorf("%s must be a duration above zero, not %.80q", v.path, written).Suggest("Write it like 90s, 10m or 1h30m.")
	}
	return d, nil
}
