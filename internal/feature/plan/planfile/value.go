package planfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Value is what follows a key or a list's dash.
type Value struct {
	Line   int
	indent int
	// head is the rest of its first line, and body the lines below that belong to it.
	head string
	body []line
}

// Word is a name, a number or a time. Unlike text, it ends where a comment starts.
type Word string

// Words is a list of them.
type Words []string

// Into reads the value into a *string, *Word, *[]string, *Words, **bool or **int.
func (v Value) Into(target any) (err error) {
	switch target := target.(type) {
	case *string:
		*target, err = v.scalar(false)
	case *Word:
		*(*string)(target), err = v.scalar(true)
	case *[]string:
		*target, err = v.list(false)
	case *Words:
		*target, err = v.list(true)
	case **bool:
		*target, err = convert(v, "true or false", parseBool)
	case **int:
		*target, err = convert(v, "a whole number", strconv.Atoi)
	default:
		panic(fmt.Sprintf("a value cannot be read into %T", target))
	}
	return err
}

func convert[T any](v Value, what string, parse func(string) (T, error)) (*T, error) {
	word, err := v.scalar(true)
	if err != nil || word == "" {
		return nil, err
	}
	parsed, err := parse(word)
	if err != nil {
		return nil, mistake(v.Line, "Write "+what+".", "%.60q is not %s", word, what)
	}
	return &parsed, nil
}

func parseBool(word string) (bool, error) {
	switch word = strings.ToLower(word); word {
	case "yes", "on":
		return true, nil
	case "no", "off":
		return false, nil
	}
	return strconv.ParseBool(word)
}

func (v Value) content() []line {
	return slices.DeleteFunc(slices.Clone(v.body), line.isFiller)
}

// lifted treats a value that starts on the line below its key as if it stood on the key's line.
func (v Value) lifted() Value {
	first := slices.IndexFunc(v.body, func(l line) bool { return !l.isFiller() })
	if first >= 0 && uncommented(v.head) == "" && !v.body[first].isItem() {
		v.head, v.body = v.body[first].text, v.body[first+1:]
	}
	return v
}

var (
	blockHeader = regexp.MustCompile(`^[|>][-+1-9]{0,2}([ \t]+#.*)?$`)
	reference   = regexp.MustCompile(`^(&[\w-]+( |$)|!!\w+( |$)|\*[\w-]+$)`)
	// A key that was indented by mistake would vanish into the text above it.
	strayKey = regexp.MustCompile(`^([a-z_]+:( |$)|(?i:depends[-_]on|evidence[-_]required):)`)
)

func (v Value) scalar(word bool) (string, error) {
	v = v.lifted()
	more := v.content()
	switch head := v.head; {
	case uncommented(head) == "" && len(more) > 0:
		return "", mistake(v.Line, "Write one value, on the line of its key.", "this is a list, where one value belongs")
	case head == "":
		return "", nil
	case head[0] == '"' || head[0] == '\'':
		return v.quoted(len(more) > 0)
	case (head[0] == '|' || head[0] == '>') && blockHeader.MatchString(head):
		node, err := v.asYAML()
		return strings.TrimSpace(node.Value), err
	case strings.ContainsAny(head[:1], "&!*") && reference.MatchString(head):
		return "", mistake(v.Line, "Write the value out, or put it in double quotes.", "the plan has no YAML anchors, aliases or tags")
	}
	parts := []string{v.head}
	for _, l := range more {
		if word || l.indent <= v.indent || strayKey.MatchString(l.text) {
			return "", mistake(l.number, "Check its indentation. To continue the text, put all of it in double quotes.", "this line does not belong to the value on line %d", v.Line)
		}
		parts = append(parts, l.text)
	}
	text := strings.Join(parts, " ")
	if word {
		text = uncommented(text)
	}
	if text == "~" || strings.EqualFold(text, "null") {
		return "", nil
	}
	return text, nil
}

func (v Value) quoted(wrapped bool) (string, error) {
	quote, inner := v.head[:1], v.head[1:]
	inner, closed := strings.CutSuffix(inner, quote)
	if closed && !wrapped && !strings.ContainsAny(inner, quote+`\`) {
		return inner, nil
	}
	var text string
	if !wrapped && json.Unmarshal([]byte(v.head), &text) == nil {
		return text, nil
	}
	node, err := v.asYAML()
	switch {
	case err == nil && node.Kind == yaml.ScalarNode:
		return node.Value, nil
	case wrapped || !strings.Contains(v.head[1:], quote):
		return "", mistake(v.Line, "Close the quotes, and check the indentation of the lines below.", "this quoted value does not end where it should")
	case closed && !strings.Contains(strings.ReplaceAll(inner, `\"`, ""), quote):
		// An escape that YAML does not know, as in a regular expression.
		return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(inner), nil
	default:
		return v.head, nil // it only starts with a quoted word
	}
}

// asYAML has the YAML parser read the value.
func (v Value) asYAML() (*yaml.Node, error) {
	var source strings.Builder
	source.WriteString("- " + v.head + "\n")
	for _, l := range v.body {
		source.WriteString(strings.Repeat(" ", max(1, l.indent-v.indent)) + l.text + "\n")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source.String()), &document); err != nil || len(document.Content[0].Content) != 1 {
		return &yaml.Node{}, mistake(v.Line, "Write one value a line, in double quotes.", "this value is not valid YAML")
	}
	return document.Content[0].Content[0], nil
}

// Items returns the items of a list. One value counts as a list of one.
func (v Value) Items() ([]Value, error) {
	v = v.lifted()
	switch head := uncommented(v.head); {
	case head == "[]" && len(v.content()) == 0:
		return nil, nil
	case strings.HasPrefix(head, "[") && !strings.HasPrefix(head, "[ -"): // "[ -f file ]" is a shell command
		return v.flowItems()
	case head != "" && slices.ContainsFunc(v.body, line.isItem) && !blockHeader.MatchString(v.head):
		return nil, mistake(v.Line, "Move it into the list.", "this key has both a value and a list")
	case head != "":
		return []Value{v}, nil
	}
	var items []Value
	for head, body := range entries(v.body, func(line) bool { return true }) {
		if !head.isItem() || len(items) > 0 && head.indent != items[0].indent {
			return nil, mistake(head.number, "Start each item with `- `, and indent them alike.", "this line does not fit the list above it")
		}
		items = append(items, Value{Line: head.number, indent: head.indent, head: strings.TrimSpace(head.text[1:]), body: body})
	}
	return items, nil
}

func (v Value) flowItems() (items []Value, _ error) {
	node, err := v.asYAML()
	if err == nil && node.Kind != yaml.SequenceNode {
		err = mistake(v.Line, "Write one item a line, each after `  - `.", "this is not a list")
	}
	for _, item := range node.Content {
		items = append(items, v.within(item))
	}
	return items, err
}

// within turns an element of a [list] or {mapping} into a Value.
func (v Value) within(node *yaml.Node) Value {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return Value{Line: v.Line, head: quote(node.Value)}
	}
	text, _ := yaml.Marshal(node) // it was parsed
	return Value{Line: v.Line, head: strings.Join(strings.Fields(string(text)), " ")}
}

func (v Value) list(words bool) ([]string, error) {
	items, err := v.Items()
	var texts []string
	for _, item := range items {
		// An item that is indented too far would be read as part of the text above it.
		isQuotedOrBlock := item.head != "" && strings.ContainsAny(item.head[:1], `|>"'`)
		if i := slices.IndexFunc(item.body, line.isItem); i >= 0 && !isQuotedOrBlock {
			return nil, mistake(item.body[i].number, "Indent the items alike.", "this item is indented more than the one above it")
		}
		text, err := item.scalar(words)
		if err != nil {
			return nil, err
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts, err
}

// fields reads a list item as a mapping.
func (v Value) fields() (fields []Field, _ error) {
	if strings.HasPrefix(v.head, "{") {
		node, err := v.asYAML()
		for pair := range slices.Chunk(node.Content, 2) {
			fields = append(fields, Field{strings.ToLower(pair[0].Value), v.within(pair[len(pair)-1])})
		}
		return fields, err
	}
	first := line{number: v.Line, indent: v.indent + 2, text: v.head}
	// However many spaces follow the dash, the keys below line up with the first.
	if _, value, _ := splitKey(v.head); value != "" && !blockHeader.MatchString(value) && len(v.content()) > 0 {
		first.indent = v.content()[0].indent
	}
	return fieldsOf(append([]line{first}, v.body...))
}

// Raw returns the value's lines as one text, for a value that is only shown.
func (v Value) Raw() string {
	if text, err := v.scalar(false); err == nil {
		return text
	}
	parts := []string{v.head}
	for _, l := range v.content() {
		parts = append(parts, l.text)
	}
	return strings.Join(parts, "; ")
}

// Entries returns the fields of each item of a list of mappings.
func (v Value) Entries() (entries [][]Field, _ error) {
	if word, err := v.scalar(true); err == nil && word == "" {
		return nil, nil
	}
	items, err := v.Items()
	for _, item := range items {
		fields, err := item.fields()
		if err != nil {
			return nil, err
		}
		if len(fields) > 0 {
			entries = append(entries, fields)
		}
	}
	return entries, err
}
