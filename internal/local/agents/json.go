package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

var firstIndent = regexp.MustCompile(`(?m)^([ \t]+)"`)

// document is JSON that may have comments. Edits only insert text, so all else stays byte for byte.
// After an error they do nothing.
type document struct {
	text string
	err  error
}

func (p *Plan) editJSON(name string, change func(*document)) error {
	return p.edit(name, func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			text = "{}\n"
		}
		d := &document{text: text}
		change(d)
		return d.text, d.err
	})
}

// find goes down a path as far as it exists, and returns the value there and how many keys led to it.
func (d *document) find(path []string) (value hujson.Value, depth int) {
	if d.err != nil {
		return value, 0
	}
	// The parser refuses a last line that is a comment with no newline.
	if value, d.err = hujson.Parse([]byte(d.text + "\n")); d.err != nil {
		d.err = errors.New(strings.TrimPrefix(d.err.Error(), "hujson: "))
		return value, 0
	}
	for depth, key := range path {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			d.err = fmt.Errorf("%s is not an object", cmp.Or(strings.Join(path[:depth], "."), "it"))
			return value, depth
		}
		named := slices.DeleteFunc(slices.Clone(object.Members), func(member hujson.ObjectMember) bool { return textOf(&member.Name) != key })
		if len(named) > 1 {
			d.err = fmt.Errorf("it has %s twice", strings.Join(path[:depth+1], "."))
		}
		if len(named) != 1 {
			return value, depth
		}
		value = named[0].Value
	}
	return value, len(path)
}

func textOf(value *hujson.Value) string {
	literal, _ := value.Value.(hujson.Literal)
	return literal.String()
}

// texts returns all that is written under a path, at any depth.
func (d *document) texts(path ...string) (texts []string) {
	if value, depth := d.find(path); d.err == nil && depth == len(path) {
		for inner := range value.All() {
			texts = append(texts, textOf(inner))
		}
	}
	return texts
}

// setIfAbsent gives a path a value, which is JSON.
func (d *document) setIfAbsent(value string, path ...string) {
	parent, depth := d.find(path)
	if d.err != nil || depth == len(path) {
		return
	}
	for _, key := range slices.Backward(path[depth+1:]) {
		value = fmt.Sprintf("{%q: %s}", key, value)
	}
	d.insert(parent, depth, strconv.Quote(path[depth])+": ", value)
}

// push adds a value, which is JSON, to the list at a path.
func (d *document) push(value string, path ...string) {
	d.setIfAbsent("[]", path...)
	list, depth := d.find(path)
	if d.err != nil {
		return
	} else if list.Value.Kind() != '[' {
		d.err = fmt.Errorf("%s is not a list", strings.Join(path, "."))
		return
	}
	d.insert(list, depth, "", value)
}

// include adds a text to a list that lacks it.
func (d *document) include(text string, path ...string) {
	if !slices.Contains(d.texts(path...), text) {
		d.push(strconv.Quote(text), path...)
	}
}

// insert adds an entry at the end of an object or a list, after any comments there.
func (d *document) insert(into hujson.Value, depth int, label, value string) {
	unit := "  "
	if match := firstIndent.FindStringSubmatch(d.text); match != nil {
		unit = match[1]
	}
	outer := strings.Repeat(unit, depth)
	var entry bytes.Buffer
	entry.WriteString("\n" + outer + unit + label)
	if d.err = json.Indent(&entry, []byte(value), outer+unit, unit); d.err != nil {
		return
	}

	closing := into.EndOffset - 1
	end := len(strings.TrimRight(d.text[:closing], " \t\r\n"))
	before, after := d.text[:end], d.text[end:]
	last := lastEntry(into)
	if last != nil && last.AfterExtra != nil { // it has a trailing comma
		entry.WriteString(",")
	} else if last != nil {
		before = before[:last.EndOffset] + "," + before[last.EndOffset:]
	}
	if !strings.Contains(d.text[end:closing], "\n") {
		entry.WriteString("\n" + outer)
	}
	d.text = before + withLineEndsOf(d.text, entry.String()) + after
}

func lastEntry(of hujson.Value) *hujson.Value {
	if object, ok := of.Value.(*hujson.Object); ok && len(object.Members) > 0 {
		return &object.Members[len(object.Members)-1].Value
	}
	if list, ok := of.Value.(*hujson.Array); ok && len(list.Elements) > 0 {
		return &list.Elements[len(list.Elements)-1]
	}
	return nil
}
