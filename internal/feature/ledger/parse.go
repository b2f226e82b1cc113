// Package ledger reads ledger files, imports and exports them, and tells the
// ledger as a story.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/text/when"
)

// Fields is a JSON object of a good line.
type Fields struct{ object gjson.Result }

// FieldsOf returns the fields of a line that Parse accepted.
func FieldsOf(line []byte) Fields { return Fields{gjson.Parse(escapeTabs(line))} }

// Get returns a field. Of a key that comes twice the first counts, and one in
// another letter case counts only where the right one is missing.
func (f Fields) Get(key string) gjson.Result {
	value := f.object.Get(key)
	if !value.Exists() {
		f.object.ForEach(func(other, candidate gjson.Result) bool {
			if strings.EqualFold(other.Str, key) {
				value = candidate
			}
			return !value.Exists()
		})
	}
	return value
}

// Text returns a field as plain text: a number as it was written, and a list
// joined by spaces.
func (f Fields) Text(key string) string { return plain(f.Get(key)) }

func plain(value gjson.Result) string {
	switch {
	case value.Type == gjson.Null, value.Type == gjson.String:
		return value.Str
	case value.IsArray():
		var items []string
		for _, item := range value.Array() {
			items = append(items, plain(item))
		}
		return strings.Join(items, " ")
	default:
		return value.Raw
	}
}

// TaskID returns the task that the line belongs to, or "".
func (f Fields) TaskID() string {
	id := f.Text("task_id")
	if name := f.Text("event"); id == "" && (name == ledgerline.TaskEvidence || name == ledgerline.TaskGate) {
		id = f.Text("task")
	}
	if id == "none" {
		return ""
	}
	return id
}

// Parse reads one line, without its line end. Its error is the reason why the
// line is damaged.
func Parse(line []byte) (ledgerline.Line, error) {
	parsed, _, err := parse(line)
	return parsed, err
}

func parse(line []byte) (ledgerline.Line, Fields, error) {
	text := escapeTabs(line)
	switch {
	case bytes.IndexByte(line, 0) >= 0:
		return damaged("it holds NUL bytes")
	case !utf8.Valid(line):
		return damaged("it is not UTF-8; save the file as UTF-8")
	case capability.CheckJSON(line) != nil:
		return damaged("it nests more than %d levels deep", capability.MaxDepth)
	case !gjson.Valid(text):
		return damaged("%s", whyNotJSON(text))
	}
	fields := Fields{gjson.Parse(text)}
	if !fields.object.IsObject() {
		return damaged("it is not a JSON object")
	}
	name, ts := fields.Get("event"), fields.Get("ts")
	at, isTime := when.Instant(ts.Str)
	switch {
	case name.Type != gjson.String:
		return damaged(`it has no "event" that is a string`)
	case !ts.Exists():
		return damaged(`it has no "ts"`)
	case !isTime:
		return damaged(`its "ts", %.40s, is not an ISO 8601 time`, ts.Raw)
	}
	return ledgerline.Line{At: at, Event: name.Str, TaskID: fields.TaskID(), Bytes: line}, fields, nil
}

func damaged(format string, args ...any) (ledgerline.Line, Fields, error) {
	return ledgerline.Line{}, Fields{}, fmt.Errorf(format, args...)
}

func whyNotJSON(text string) string {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	switch {
	case !ok:
		return "it is not JSON"
	case strings.Contains(syntax.Error(), "unexpected end"):
		return "it is truncated"
	default:
		return fmt.Sprintf("it is not JSON: %v at byte %d", syntax, syntax.Offset)
	}
}

// escapeTabs makes JSON of the raw tabs that early versions wrote inside strings.
func escapeTabs(line []byte) string {
	if bytes.IndexByte(line, '\t') < 0 {
		return string(line)
	}
	var text strings.Builder
	quoted, escaped := false, false
	for _, c := range line {
		if c == '\t' && quoted && !escaped {
			text.WriteString(`\t`)
		} else {
			text.WriteByte(c)
		}
		quoted, escaped = quoted != (c == '"' && !escaped), quoted && c == '\\' && !escaped
	}
	return text.String()
}
