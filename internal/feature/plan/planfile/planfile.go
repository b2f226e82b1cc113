// Package planfile reads and edits the plan's files. They are YAML with one
// difference: an unquoted value is the rest of its line, whatever that holds.
// So this package finds the keys and items by their lines, and leaves only
// quoted, flow and block values to a YAML parser.
package planfile

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/majordomus/majordomus/internal/text/decode"
)

// Error is a mistake in a file.
type Error struct {
	Line            int
	Message, Remedy string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func mistake(line int, remedy, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

type line struct {
	number, indent int
	// text has no space at either end.
	text string
}

func (l line) isFiller() bool { return l.text == "" || l.text[0] == '#' }
func (l line) isItem() bool {
	return l.text == "-" || strings.HasPrefix(l.text, "- ") || strings.HasPrefix(l.text, "-\t")
}

// Field is a key with its value.
type Field struct {
	// Key is in lower case.
	Key string
	Value
}

// Parse returns a file's fields, in order.
func Parse(data []byte) ([]Field, error) {
	text, err := decode.Text(data)
	if bad, ok := errors.AsType[*decode.Error](err); ok {
		return nil, mistake(bad.Line, decode.Remedy, "this line %s", bad.Problem)
	}
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	var begun, ended bool
	for raw := range strings.Lines(text) {
		rest := strings.TrimLeft(raw, " ")
		l := line{number: len(lines) + 1, indent: len(raw) - len(rest), text: strings.Trim(rest, " \t\n")}
		switch {
		case l.isFiller():
		case flowDepth(l.text) >= maxDepth:
			return nil, mistake(l.number, "Flatten it, or put it in double quotes.", "this value nests more than %d levels deep", maxDepth)
		case strings.HasPrefix(raw, "<<<<<<<"):
			return nil, mistake(l.number, "Resolve the conflict.", "a merge conflict starts here")
		case l.indent == 0 && (uncommented(l.text) == "---" || l.text == "..." || strings.HasPrefix(l.text, "%YAML")):
			l.text, ended = "", begun
		case ended:
			return nil, mistake(l.number, "Give each record a file of its own.", "a second YAML document starts here")
		case rest[0] == '\t' && l.indent == 0, strings.HasPrefix(rest, "\u00a0"):
			return nil, mistake(l.number, "Indent with plain spaces.", "this line is indented with a tab or a no-break space")
		default:
			begun = true
		}
		lines = append(lines, l)
	}
	return fieldsOf(lines)
}

// fieldsOf splits a mapping's lines by key.
func fieldsOf(lines []line) ([]Field, error) {
	fields, seen := make([]Field, 0, min(len(lines), 32)), map[string]int{}
	for head, body := range entries(lines, func(l line) bool { return !l.isItem() }) {
		key, rest, ok := splitKey(head.text)
		switch {
		case len(fields) > 0 && head.indent != fields[0].indent:
			return nil, mistake(head.number, "Indent the keys of one record alike.", "this line is indented less than the keys above it")
		case !ok:
			return nil, mistake(head.number, "Write one value a line, and indent what belongs to the key above.", "%.60q is not `key: value`", head.text)
		case seen[key] > 0:
			return nil, mistake(head.number, "Remove one of them.", "the key %.60q is on line %d too", key, seen[key])
		}
		seen[key] = head.number
		fields = append(fields, Field{key, Value{Line: head.number, indent: head.indent, head: rest, body: body}})
	}
	return fields, nil
}

// entries splits lines into entries, and yields the first line of each with the lines below it.
// A new entry begins at a line that is indented less than the very first, or as much if starts accepts it.
func entries(lines []line, starts func(line) bool) iter.Seq2[line, []line] {
	return func(yield func(line, []line) bool) {
		first := slices.IndexFunc(lines, func(l line) bool { return !l.isFiller() })
		for head := first; head >= 0 && head < len(lines); {
			next, end := head+1, head+1
			for ; next < len(lines); next++ {
				l := lines[next]
				if !l.isFiller() && (l.indent < lines[first].indent || l.indent == lines[first].indent && starts(l)) {
					break
				}
				// In a block scalar, an indented # is text.
				if !l.isFiller() || l.text != "" && l.indent > lines[first].indent {
					end = next + 1
				}
			}
			if !yield(lines[head], lines[head+1:end]) {
				return
			}
			head = next
		}
	}
}

func splitKey(text string) (key, rest string, ok bool) {
	key, rest, ok = strings.Cut(text, ":")
	key = strings.ToLower(strings.Trim(strings.TrimSpace(key), `"'`))
	isName := !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' && r != '.'
	})
	return strings.ReplaceAll(key, "-", "_"), strings.TrimSpace(rest), ok && key != "" && isName
}

func uncommented(text string) string {
	for i := range len(text) {
		if text[i] == '#' && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t') {
			return strings.TrimSpace(text[:i])
		}
	}
	return text
}

// maxDepth counts the file's own mapping.
const maxDepth = 64

// flowDepth returns how many brackets a line's value opens with.
func flowDepth(text string) int {
	_, value, _ := strings.Cut(text, " ")
	value = strings.TrimLeft(value, " ")
	return len(value) - len(strings.TrimLeft(value, "[{"))
}
