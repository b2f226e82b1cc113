package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// document is the text of a majordomus.yaml, to which things are only ever added. Encoding it
// again would lose its layout.
type document struct {
	text    string
	newline string
	// starts has the offset of each line, and then that of the end.
	starts     []int
	root       *yaml.Node
	insertions []insertion
}

type insertion struct {
	at   int
	text string
}

const byteOrderMark = "\uFEFF"

func readDocument(text string) (*document, error) {
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	d := &document{text: text, newline: "\n", root: &yaml.Node{Kind: yaml.MappingNode, Column: 1}}
	if len(file.Content) > 0 && file.Content[0].Kind == yaml.MappingNode {
		d.root = file.Content[0]
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	body := strings.TrimPrefix(text, byteOrderMark)
	d.starts = []int{len(text) - len(body)}
	for line := range strings.Lines(body) {
		d.starts = append(d.starts, d.starts[len(d.starts)-1]+len(line))
	}
	return d, nil
}

func (d *document) String() string {
	var b strings.Builder
	done := 0
	for _, one := range slices.SortedStableFunc(slices.Values(d.insertions), func(a, b insertion) int { return cmp.Compare(a.at, b.at) }) {
		b.WriteString(d.text[done:one.at])
		b.WriteString(strings.ReplaceAll(one.text, "\n", d.newline))
		done = one.at
	}
	return b.String() + d.text[done:]
}

func (d *document) insert(at int, text string) {
	d.insertions = append(d.insertions, insertion{at, text})
}

func (d *document) lastLine() int { return len(d.starts) - 1 }

func (d *document) line(number int) string { return d.text[d.starts[number-1]:d.starts[number]] }

// insertBelow adds whole lines.
func (d *document) insertBelow(number int, lines string) {
	if number > 0 && !strings.HasSuffix(d.line(number), "\n") {
		lines = "\n" + lines
	}
	d.insert(d.starts[number], lines)
}

// start returns a node's offset. Its column counts characters.
func (d *document) start(n *yaml.Node) int {
	line := []rune(d.line(n.Line))
	return d.starts[n.Line-1] + len(string(line[:min(n.Column-1, len(line))]))
}

var quotedScalar = lazyregexp.New(`^("([^"\\\n]|\\.)*"|'([^'\n]|'')*')`)

// end returns the offset after a scalar that stands on one line.
func (d *document) end(n *yaml.Node) (int, bool) {
	at := d.start(n)
	if quoted := quotedScalar.FindString(d.text[at:]); quoted != "" {
		return at + len(quoted), true
	}
	return at + len(n.Value), n.Kind == yaml.ScalarNode && n.Value != "" && strings.HasPrefix(d.text[at:], n.Value)
}

// member returns nils for a key that the mapping does not have itself.
func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, name) {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func isEmpty(n *yaml.Node) bool { return n.Tag == "!!null" && n.Value == "" }

func marginOf(n *yaml.Node) string { return strings.Repeat(" ", n.Column-1) }

// addToList adds items at the end of the list under a key. It declines a list that other keys may share.
func (d *document) addToList(mapping *yaml.Node, name string, items []string) bool {
	if mapping == nil || mapping.Kind != yaml.MappingNode || mapping.Anchor != "" {
		return false
	}
	key, list := member(mapping, name)
	if list == nil {
		return d.addList(mapping, name, items)
	}
	quoted := yamlItems(items)
	joined := strings.Join(quoted, ", ")
	switch {
	case list.Anchor != "" || list.Kind == yaml.AliasNode:
		return false
	case isEmpty(list):
		end, ok := d.end(key)
		return d.insertIf(ok && strings.HasPrefix(d.text[end:], ":"), end+1, " ["+joined+"]")
	case list.Kind == yaml.ScalarNode:
		end, ok := d.end(list)
		ok = ok && list.Tag != "!!null" && (list.Style != 0 || !strings.ContainsAny(list.Value, ",[]{}"))
		return d.insertIf(ok, d.start(list), "[") && d.insertIf(ok, end, ", "+joined+"]")
	case len(list.Content) == 0:
		return d.insertIf(d.text[d.start(list)] == '[', d.start(list)+1, joined)
	}
	last := list.Content[len(list.Content)-1]
	end, ok := d.end(last)
	if isFlow(list) || !ok {
		return d.insertIf(ok, end, ", "+joined)
	}
	dash := marginOf(list) + "- "
	d.insertBelow(last.Line, dash+strings.Join(quoted, "\n"+dash)+"\n")
	// A new command or key may go below the same line, and must come after the items.
	newest := len(d.insertions) - 1
	d.insertions = slices.Concat(d.insertions[newest:], d.insertions[:newest])
	return true
}

func (d *document) insertIf(ok bool, at int, text string) bool {
	if ok {
		d.insert(at, text)
	}
	return ok
}

// addList declines where the new key could hide one that `<<` brings in.
func (d *document) addList(mapping *yaml.Node, name string, items []string) bool {
	if merged, _ := member(mapping, "<<"); merged != nil {
		return false
	}
	if isFlow(mapping) {
		return d.insertIf(len(mapping.Content) > 0, d.start(mapping)+1, name+": ["+strings.Join(yamlItems(items), ", ")+"], ")
	}
	lines := renderList(marginOf(mapping), indent, name, items)
	if mapping == d.root {
		d.insertBelow(d.lastLine(), "\n"+lines)
	} else {
		d.insertBelow(mapping.Content[0].Line-1, lines)
	}
	return true
}

// addCommands puts them after the last command, above the comments that follow it.
func (d *document) addCommands(drafts []*draft) bool {
	key, commands := member(d.root, "commands")
	switch {
	case isFlow(d.root) || d.root.Column != 1:
		return false
	case key == nil:
		d.insertBelow(d.lastLine(), "\ncommands:\n"+renderCommands(drafts, indent))
		return true
	case isEmpty(commands):
		d.insertBelow(key.Line, renderCommands(drafts, indent))
		return true
	case commands.Kind != yaml.MappingNode || isFlow(commands):
		return false
	}
	last := d.lastLine()
	if next := slices.Index(d.root.Content, commands) + 1; next < len(d.root.Content) {
		last = d.root.Content[next].Line - 1
	}
	step := marginOf(commands.Content[0])
	// A line that is indented further may be part of a script.
	for isRemark(d.line(last)) && !strings.HasPrefix(d.line(last), step+" ") {
		last--
	}
	d.insertBelow(last, "\n"+renderCommands(drafts, step))
	return true
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line == "..." || strings.HasPrefix(line, "#")
}

// commentedWord is a key or an item behind a "#".
var commentedWord = lazyregexp.New(`(?m)^[ \t]*#[ \t-]*["']?([^\s"':]+)["']?(?::|[ \t\r]*$|[ \t]+#)`)

// commentedOut returns the keys and items that people have turned into comments.
func (d *document) commentedOut() map[string]bool {
	words := map[string]bool{}
	for _, match := range commentedWord.FindAllStringSubmatch(d.text, -1) {
		words[match[1]] = true
	}
	return words
}
