package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	// Not goccy/go-yaml, which drops the tabs in an unquoted command line and
	// takes quadratic time on a long mapping.
	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/fault"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = 1 << 20

const (
	maxDepth = 64
	// maxExpanded bounds the file with its aliases written out, where each
	// node counts as its text plus nodeCost. No file without aliases reaches it.
	maxExpanded = 8 << 20
	nodeCost    = 4
)

// kind is the shape of a node, as an error words it.
type kind string

const (
	null    kind = "empty"
	scalar  kind = "text"
	list    kind = "a list"
	mapping kind = "a mapping"
)

// node is YAML with its aliases and merges resolved, and its scalars untyped.
type node struct {
	kind    kind
	line    int
	text    string
	items   []*node
	entries []entry
	// What the node would come to with every alias in it written out.
	size, depth int
}

type entry struct {
	key   string
	line  int
	value *node
	// merged entries came through `<<`, and yield to the mapping's own.
	merged bool
}

// The parser would refuse this directive, though it changes nothing for us.
var versionDirective = regexp.MustCompile(`(?m)^%YAML +1\.2\b`)

func parseYAML(data []byte) (*node, error) {
	if len(data) > MaxSize {
		return nil, fault.New(fault.TooLarge, "%s is larger than %d MiB", FileName, MaxSize>>20).Suggest("Move long scripts into files of their own.")
	}
	source, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	source = versionDirective.ReplaceAllString(source, "")
	decoder := yaml.NewDecoder(strings.NewReader(source))
	root := &node{kind: null, line: 1}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, syntaxError(err, source)
		}
		for _, body := range document.Content {
			switch next, err := (anchors{}).convert(body); {
			case err != nil:
				return nil, err
			case root.kind == null:
				root = next
			case next.kind != null:
				return nil, errorAt(next.line, "a second YAML document starts here").Suggest("Remove the `---` above it.")
			}
		}
	}
}

func syntaxError(err error, source string) error {
	line, message := 1, err.Error()
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, message = max(1, located.Mark.Line), located.Message
		if culprit, ok := characterAt(source, located.Mark); ok && strings.HasSuffix(message, "cannot start any token") {
			message = fmt.Sprintf("nothing unquoted can start with %q here", culprit)
		}
		// A quote or bracket that is never closed is noticed only further down.
		if from := located.ContextMark.Line; from > 0 && from != line {
			message = fmt.Sprintf("%s %s from line %d", message, located.ContextMsg, from)
		}
	}
	if strings.HasPrefix(message, "exceeded max depth") {
		return tooDeep(line)
	}
	return errorAt(line, "not valid YAML: %.200s", message).Suggest("Indent evenly, with spaces and no tabs. " + quoteIt)
}

func characterAt(source string, mark yaml.Mark) (rune, bool) {
	characters := []rune(source)
	if mark.Index >= len(characters) {
		return 0, false
	}
	return characters[mark.Index], true
}

func tooDeep(line int) error {
	return fault.New(fault.TooLarge, "%s:%d: it nests more than %d levels deep", FileName, line, maxDepth).Suggest("Flatten it.")
}

// anchors holds the nodes that an alias may name. One is added only once it is
// complete, so no node can contain itself.
type anchors map[*yaml.Node]*node

func (a anchors) convert(source *yaml.Node) (n *node, err error) {
	if source.Kind == yaml.AliasNode {
		if a[source.Alias] == nil {
			return nil, errorAt(source.Line, "the alias %.80q is inside its own anchor", source.Value).Suggest("Move it out.")
		}
		return a[source.Alias], nil
	}
	// Dropping the tag would turn `run: ! grep x` into its opposite.
	if !strings.HasPrefix(source.Tag, "!!") || source.Tag == "!!binary" {
		return nil, errorAt(source.Line, "YAML reads %.80q as a tag", source.Tag).Suggest(quoteIt)
	}
	if source.Kind == yaml.ScalarNode {
		n, err = convertScalar(source)
	} else {
		n, err = a.convertCollection(source)
	}
	if source.Anchor != "" {
		a[source] = n
	}
	return n, err
}

func convertScalar(source *yaml.Node) (*node, error) {
	if strings.ContainsRune(source.Value, 0) {
		return nil, errorAt(source.Line, "this text holds a NUL character").Suggest("Remove it, or use single quotes, which have no escapes.")
	}
	n := &node{kind: scalar, line: source.Line, text: source.Value, size: len(source.Value)}
	if source.Tag == "!!null" {
		n.kind = null
	}
	return n, nil
}

func (a anchors) convertCollection(source *yaml.Node) (*node, error) {
	n := &node{kind: list, line: source.Line, depth: 1}
	parts := make([]*node, len(source.Content))
	for i, content := range source.Content {
		part, err := a.convert(content)
		if err != nil {
			return nil, err
		}
		parts[i] = part
		n.size += part.size + nodeCost
		n.depth = max(n.depth, part.depth+1)
		switch {
		case n.depth > maxDepth:
			return nil, tooDeep(content.Line)
		case n.size > maxExpanded:
			return nil, fault.New(fault.TooLarge, "%s:%d: its aliases expand to more than %d MiB", FileName, content.Line, maxExpanded>>20).
				Suggest("Use fewer aliases within aliases.")
		}
	}
	if source.Kind == yaml.SequenceNode {
		n.items = parts
		return n, nil
	}
	n.kind = mapping
	for i := 0; i < len(parts); i += 2 {
		key := source.Content[i]
		if key.Tag != "!!merge" {
			n.entries = append(n.entries, entry{key: parts[i].text, line: key.Line, value: parts[i+1]})
		} else if err := n.merge(parts[i+1], key.Line); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (n *node) merge(content *node, line int) error {
	sources := []*node{content}
	if content.kind == list {
		sources = content.items
	}
	if slices.ContainsFunc(sources, func(source *node) bool { return source.kind != mapping }) {
		return errorAt(line, "<< can merge only mappings").Suggest("Write it like `<<: *defaults`.")
	}
	for _, source := range sources {
		members, err := value{source, "the merged mapping"}.members(func(key string) string { return key })
		if err != nil {
			return err
		}
		for _, e := range members {
			e.merged = true
			n.entries = append(n.entries, e)
		}
	}
	return nil
}
