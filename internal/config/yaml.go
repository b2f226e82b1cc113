package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/majordomus/majordomus/internal/fault"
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

func parseYAML(data []byte) (root *node, err error) {
	if len(data) > MaxSize {
		return nil, tooLarge()
	}
	source, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	// A slip in the parser must not take down a server that rereads the file as it is edited.
	defer func() {
		if recover() != nil {
			root, err = nil, syntaxError(errors.New("it cannot be parsed"))
		}
	}()
	tokens := lexer.Tokenize(source)
	if err := checkTokens(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()) // members words that better
	if err != nil {
		return nil, syntaxError(err)
	}
	root = &node{kind: null, line: 1}
	for _, document := range file.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); isDirective || document.Body == nil {
			continue
		}
		next, err := anchors{}.convert(document.Body)
		switch {
		case err != nil:
			return nil, err
		case root.kind == null:
			root = next
		case next.kind != null:
			return nil, errorAt(next.line, "a second YAML document starts here").Suggest("Remove the `---` above it.")
		}
	}
	return root, nil
}

func syntaxError(err error) error {
	line, message := 1, err.Error()
	if located, ok := errors.AsType[yaml.Error](err); ok {
		message = located.GetMessage()
		if at := located.GetToken(); at != nil {
			line = at.Position.Line
		}
	}
	return errorAt(line, "not valid YAML: %.200s", message).Suggest("Indent evenly, with spaces. " + quoteIt)
}

// anchors holds the nodes that an alias may name. One is added only once it is
// complete, so no node can contain itself.
type anchors map[string]*node

func (a anchors) convert(source ast.Node) (*node, error) {
	at := source.GetToken()
	switch s := source.(type) {
	case *ast.MappingNode:
		return a.convertMapping(s)
	case *ast.SequenceNode:
		return a.convertList(s)
	case *ast.MappingKeyNode:
		return a.convert(s.Value)
	case *ast.AnchorNode:
		n, err := a.convert(s.Value)
		a[s.Name.GetToken().Value] = n
		return n, err
	case *ast.AliasNode:
		name := s.Value.GetToken().Value
		if a[name] == nil {
			return nil, errorAt(at.Position.Line, "no anchor %.80q is defined above this alias", name).Suggest(quoteIt)
		}
		return a[name], nil
	case *ast.TagNode:
		// Dropping the tag would turn `run: ! grep x` into its opposite.
		if !strings.HasPrefix(at.Value, "!!") || at.Value == "!!binary" {
			return nil, errorAt(at.Position.Line, "YAML reads %.80q as a tag", at.Value).Suggest(quoteIt)
		}
		return a.convert(s.Value)
	case *ast.NullNode:
		if at.Type == token.ImplicitNullType {
			return newText(null, "", at)
		}
		return newText(null, at.Value, at)
	case *ast.LiteralNode:
		return newText(scalar, s.Value.Value, at)
	default:
		return newText(scalar, at.Value, at)
	}
}

func newText(k kind, text string, at *token.Token) (*node, error) {
	if strings.ContainsRune(text, 0) {
		return nil, errorAt(at.Position.Line, "this text holds a NUL character").Suggest("Remove it, or use single quotes, which have no escapes.")
	}
	return &node{kind: k, line: at.Position.Line, text: text, size: len(text)}, nil
}

func (a anchors) convertList(source *ast.SequenceNode) (*node, error) {
	n := &node{kind: list, line: source.GetToken().Position.Line, depth: 1}
	for _, item := range source.Values {
		converted, err := a.convertChild(n, item)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, converted)
	}
	return n, nil
}

func (a anchors) convertMapping(source *ast.MappingNode) (*node, error) {
	n := &node{kind: mapping, line: source.GetToken().Position.Line, depth: 1}
	for _, pair := range source.Values {
		key, err := a.convertChild(n, pair.Key)
		if err != nil {
			return nil, err
		}
		content, err := a.convertChild(n, pair.Value)
		if err != nil {
			return nil, err
		}
		if !pair.Key.IsMergeKey() {
			n.entries = append(n.entries, entry{key: key.text, line: pair.Key.GetToken().Position.Line, value: content})
		} else if err := n.merge(content, key.line); err != nil {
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

// convertChild converts a part of parent, and charges parent for it.
func (a anchors) convertChild(parent *node, source ast.Node) (*node, error) {
	child, err := a.convert(source)
	if err != nil {
		return nil, err
	}
	parent.size += child.size + nodeCost
	parent.depth = max(parent.depth, child.depth+1)
	switch line := source.GetToken().Position.Line; {
	case parent.depth > maxDepth:
		return nil, tooDeep(line)
	case parent.size > maxExpanded:
		return nil, fault.New(fault.TooLarge, "%s:%d: its aliases expand to more than %d MiB", FileName, line, maxExpanded>>20).
			Suggest("Use fewer aliases within aliases.")
	}
	return child, nil
}
