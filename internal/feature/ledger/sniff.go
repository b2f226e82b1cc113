package ledger

import (
	"bytes"
	"fmt"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// preamble watches the lines before a file's first good one, to tell a damaged
// ledger from a file that is no ledger at all.
type preamble struct {
	source      string
	first, last *ledgerline.Damage
	over        bool
}

// see takes each record of the file. It refuses a JSON array with an element
// on each line, whose last element alone would pass for a good line.
func (p *preamble) see(r record) error {
	switch {
	case p.over:
	case r.damage != nil && p.first == nil:
		p.first, p.last = r.damage, r.damage
	case r.damage != nil:
		p.last = r.damage
	case p.opensWith("[") && bytes.HasSuffix(bytes.TrimSpace(p.last.Bytes), []byte("},")):
		return p.refusal()
	default:
		p.over = true
	}
	return nil
}

func (p *preamble) opensWith(prefix string) bool {
	return p.first != nil && bytes.HasPrefix(bytes.TrimSpace(p.first.Bytes), []byte(prefix))
}

// refusal names the likely cause of a file with no good line.
func (p *preamble) refusal() error {
	cause, remedy := "it is empty", "Name a file with one JSON object on each line."
	switch {
	case p.first == nil:
	case p.opensWith("\x1f\x8b"):
		cause, remedy = "it looks like a gzip file", "Unpack it with `gunzip -c`."
	case bytes.ContainsRune(p.first.Bytes, 0):
		cause, remedy = decode.NULCause, decode.Remedy
	case p.opensWith("["):
		cause, remedy = "it looks like a JSON array", "Turn it into lines with `jq -c '.[]'`."
	case p.opensWith("{") && bytes.Contains(p.first.Bytes, []byte(`}{"`)):
		cause, remedy = "it has lost its line ends", "`curl -d` drops them: use `curl --data-binary @FILE`."
	case p.opensWith("{") && !bytes.ContainsRune(p.first.Bytes, '}') && p.last != p.first:
		cause, remedy = "it looks like indented JSON", "Put each object on one line with `jq -c .`."
	case !p.opensWith("{") && bytes.ContainsAny(p.first.Bytes, ",;\t"):
		cause, remedy = "it looks like a CSV file", `A ledger has one JSON object on each line, each with "ts" and "event".`
	default:
		cause = fmt.Sprintf("line %d is the first, and %s", p.first.LineNumber, p.first.Reason)
		remedy = `A ledger has one JSON object on each line, each with "ts" and "event".`
	}
	return fault.New(fault.InvalidInput, "%s has no ledger line: %s", p.source, cause).Suggest("%s", remedy)
}
