package config

import (
	"github.com/goccy/go-yaml/token"

	"github.com/majordomus/majordomus/internal/fault"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = 1 << 20

const (
	maxDepth     = 64
	maxEntries   = 20_000
	maxKeyLength = 256
	// maxExpanded bounds the file with its aliases written out, where each
	// node counts as its text plus nodeCost.
	maxExpanded = 4 << 20
	nodeCost    = 16
)

func tooLarge() error {
	return fault.New(fault.TooLarge, "%s is larger than %d MiB", FileName, MaxSize>>20).Suggest("Move long scripts into files of their own.")
}

func tooDeep(line int) error {
	return fault.New(fault.TooLarge, "%s:%d: it nests more than %d levels deep", FileName, line, maxDepth).Suggest("Flatten it.")
}

// checkTokens runs before the parser, whose cost is quadratic in the number of
// entries and which keeps the whole path of every node.
func checkTokens(tokens token.Tokens) error {
	var indents []int
	brackets, entries := 0, 0
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.CollectEntryType, token.DocumentHeaderType, token.DocumentEndType:
			entries++
		case token.MappingValueType, token.SequenceEntryType, token.MappingKeyType:
			entries++
			opener := t
			if t.Type == token.MappingValueType && i > 0 {
				opener = tokens[i-1]
			}
			if len(opener.Value) > maxKeyLength {
				return errorAt(t.Position.Line, "a key is longer than %d bytes", maxKeyLength).Suggest(quoteIt)
			}
			if brackets == 0 {
				indents = indent(indents, opener.Position.Column)
			}
		default:
		}
		if len(indents)+brackets > maxDepth {
			return tooDeep(t.Position.Line)
		}
		if entries > maxEntries {
			return fault.New(fault.TooLarge, "%s has more than %d keys and list items", FileName, maxEntries).
				Suggest("Let one command with a parameter stand for many.")
		}
	}
	return nil
}

// indent returns the columns of the blocks that are open at an entry in column.
func indent(open []int, column int) []int {
	for len(open) > 0 && open[len(open)-1] >= column {
		open = open[:len(open)-1]
	}
	return append(open, column)
}
