package planfile

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Key names a value that Value.Into can read and Format can write.
type Key struct {
	Name   string
	Target any
}

// Format writes the keys that have a value, as lines with no line ends. A list that is empty but not nil is written.
func Format(keys ...Key) (lines []string) {
	for _, key := range keys {
		switch value := key.Target.(type) {
		case *string:
			if *value != "" {
				lines = append(lines, key.Name+": "+quote(*value))
			}
		case *Word:
			if *value != "" {
				lines = append(lines, key.Name+": "+bare(string(*value)))
			}
		case *[]string:
			lines = append(lines, formatList(key.Name, *value, quote)...)
		case *Words:
			lines = append(lines, formatList(key.Name, *value, bare)...)
		case **bool:
			if *value != nil {
				lines = append(lines, fmt.Sprint(key.Name, ": ", **value))
			}
		case **int:
			if *value != nil {
				lines = append(lines, fmt.Sprint(key.Name, ": ", **value))
			}
		}
	}
	return lines
}

func formatList(name string, items []string, format func(string) string) []string {
	if items == nil {
		return nil
	} else if len(items) == 0 {
		return []string{name + ": []"}
	}
	lines := []string{name + ":"}
	for _, item := range items {
		lines = append(lines, "  - "+format(item))
	}
	return lines
}

// File returns a new file with the keys.
func File(keys ...Key) []byte { return []byte(strings.Join(Format(keys...), "\n") + "\n") }

func quote(text string) string {
	quoted, _ := plainjson.Marshal(text) // a string always encodes
	return string(quoted)
}

var (
	plainWord = regexp.MustCompile(`^(\pL([\w./:-]*\w)?|\d{4}-\d\d-\d\dT[\d:]+Z|[0-9a-f]{40,})$`)
	typedWord = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// bare leaves the quotes off a word that needs none.
func bare(word string) string {
	if plainWord.MatchString(word) && !typedWord.MatchString(word) {
		return word
	}
	return quote(word)
}

// Editor changes lines of a file, and leaves every other byte as it is.
type Editor struct {
	mark string
	// lines include their line ends.
	lines []string
	end   string
	err   error
}

var lineWithEnd = regexp.MustCompile(`[^\r\n]*(\r\n|\r|\n)|[^\r\n]+`)

// Edit starts to edit a file.
func Edit(data []byte) *Editor {
	text := strings.TrimLeft(string(data), "\uFEFF")
	e := &Editor{mark: string(data[:len(data)-len(text)]), lines: lineWithEnd.FindAllString(text, -1), end: "\n"}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		e.err = mistake(1, "Save the file as UTF-8.", "a file in UTF-16 can be read, but not edited")
	} else if len(e.lines) > 0 {
		e.end = cmp.Or(lineEnd(e.lines[0]), e.end)
	}
	return e
}

func lineEnd(text string) string { return text[len(strings.TrimRight(text, "\r\n")):] }

// Bytes returns the edited file, or the first reason why it could not be edited.
func (e *Editor) Bytes() ([]byte, error) { return []byte(e.mark + strings.Join(e.lines, "")), e.err }

// find returns a key's field or nil, and the file's last field.
func (e *Editor) find(key string) (found *Field, last Field) {
	data, err := e.Bytes()
	if err != nil {
		return nil, last
	}
	var fields []Field
	fields, e.err = Parse(data)
	for _, last = range fields {
		if last.Key == key {
			found = new(last)
		}
	}
	return found, last
}

func (v Value) lastLine() int {
	if len(v.body) == 0 {
		return v.Line
	}
	return v.body[len(v.body)-1].number
}

// insert puts lines after line number below, or with 0 at the top.
func (e *Editor) insert(below, indent int, lines ...string) {
	if e.err != nil || len(lines) == 0 {
		return
	}
	for i := range lines {
		lines[i] = strings.Repeat(" ", indent) + lines[i] + e.end
	}
	if below > 0 && lineEnd(e.lines[below-1]) == "" {
		e.lines[below-1] += e.end
	}
	e.lines = slices.Insert(e.lines, below, lines...)
}

// replace writes a new value over a field's old one, and keeps the field's comments.
func (e *Editor) replace(field Value, value string) {
	old := e.lines[field.Line-1]
	comment := field.head[len(uncommented(field.head)):]
	if strings.HasPrefix(comment, "#") {
		comment = " " + comment
	}
	e.lines[field.Line-1] = old[:strings.Index(old, ":")+1] + value + comment + lineEnd(old)
	for _, l := range slices.Backward(field.content()) {
		e.lines = slices.Delete(e.lines, l.number-1, l.number)
	}
}

// Set gives a key a word. A new key goes just above the key `above`, or else last.
func (e *Editor) Set(key, word, above string) {
	if field, _ := e.find(key); field != nil {
		e.replace(field.Value, " "+bare(word))
	} else if next, last := e.find(above); next != nil {
		e.insert(next.Line-1, next.indent, key+": "+bare(word))
	} else {
		e.insert(last.lastLine(), last.indent, key+": "+bare(word))
	}
}

// Put gives a key its target's value, or with no value removes it. A new key goes just above the key `above`, or else last.
func (e *Editor) Put(key Key, above string) {
	lines := Format(key)
	field, _ := e.find(key.Name)
	switch {
	case len(lines) == 0:
		e.Remove(key.Name)
	case field != nil:
		e.dropValue(field.Value, key)
		_, value, _ := strings.Cut(lines[0], ":")
		if field, _ = e.find(key.Name); field != nil {
			e.replace(field.Value, value)
			e.insert(field.Line, field.indent, lines[1:]...)
		}
	default:
		next, last := e.find(above)
		if next != nil {
			e.insert(next.Line-1, next.indent, lines...)
		} else {
			e.insert(last.lastLine(), last.indent, lines...)
		}
	}
}

// dropValue empties a field whose value is text, and keeps its key and its comment.
// Only a quoted text can have a comment: elsewhere a # is part of the text.
func (e *Editor) dropValue(field Value, key Key) {
	if _, isText := key.Target.(*string); !isText {
		return
	}
	var comment string
	if blockHeader.MatchString(field.head) {
		e.lines = slices.Delete(e.lines, field.Line, field.lastLine())
	} else if match := quotedThenComment.FindStringSubmatch(field.head); match != nil {
		comment = match[2]
	}
	old := e.lines[field.Line-1]
	e.lines[field.Line-1] = old[:strings.Index(old, ":")+1] + ` ""` + comment + lineEnd(old)
}

var quotedThenComment = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(\s+#.*)$`)

// Remove takes keys out, with their values.
func (e *Editor) Remove(keys ...string) {
	for _, key := range keys {
		if field, _ := e.find(key); field != nil {
			e.lines = slices.Delete(e.lines, field.Line-1, field.lastLine())
		}
	}
}

// Append adds a mapping to the end of a key's list.
func (e *Editor) Append(key string, item ...Key) {
	lines := Format(item...)
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	lines[0] = "-" + lines[0][1:]
	field, last := e.find(key)
	if field == nil {
		e.insert(last.lastLine(), last.indent, key+":")
		e.insert(last.lastLine()+1, last.indent+2, lines...)
		return
	}
	if content := field.content(); len(content) > 0 && content[0].isItem() {
		e.insert(field.lastLine(), content[0].indent, lines...)
	} else if entries, _ := field.Entries(); len(entries) == 0 {
		e.replace(field.Value, "")
		e.insert(field.Line, field.indent+2, lines...)
	} else {
		e.err = mistake(field.Line, "Write its entries one below the other, each after `  - `.", "a list in brackets cannot be added to")
	}
}
