package audit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/merkle"
	"github.com/majordomus/majordomus/internal/signing"
)

// growth hashes a ledger's lines in order, and compares the tree with each earlier head as it reaches that size.
type growth struct {
	report *Report
	tree   merkle.Tree
	// ahead are the heads that the tree has not reached yet, smallest first.
	ahead []earlierHead
	// rewritten is set by the first head that differs. Every later one would only repeat that.
	rewritten bool
}

type earlierHead struct {
	merkle.Head
	note string
}

// newGrowth parses the heads. One that none of the keys signed, or that is of another ledger, becomes a finding.
// With an empty origin, the first head names the ledger.
func newGrowth(report *Report, notes []string, keys []signing.PublicKey, origin string) (*growth, error) {
	g := &growth{report: report}
	for _, note := range notes {
		head, err := merkle.ParseHead(note)
		if err != nil {
			return nil, err
		}
		origin = cmp.Or(origin, head.Origin)
		if head.Origin != origin {
			report.add(Finding{Code: OtherLedger, Message: fmt.Sprintf("%s is of the ledger %.80q, and this is %.80q", nameOf(head), head.Origin, origin)})
		} else if _, err := merkle.OpenHead(note, keys); err != nil {
			report.add(Finding{Code: HeadUnsigned, Message: fault.From(err).Message})
		} else {
			g.ahead = append(g.ahead, earlierHead{head, note})
		}
	}
	report.Heads = len(notes)
	slices.SortFunc(g.ahead, func(a, b earlierHead) int { return cmp.Compare(a.Size, b.Size) })
	g.compareReached()
	return g, nil
}

func nameOf(head merkle.Head) string { return "the head of " + head.At.UTC().Format(time.RFC3339) }

// add takes the next line, and returns the hashes that are stored for it.
func (g *growth) add(line []byte) []tlog.Hash {
	hashes := g.tree.Add(line)
	g.report.Lines++
	g.compareReached()
	return hashes
}

func (g *growth) compareReached() {
	for ; len(g.ahead) > 0 && g.ahead[0].Size == g.tree.Size(); g.ahead = g.ahead[1:] {
		switch head := g.ahead[0]; {
		case g.rewritten:
		case head.Root == g.tree.Root():
			g.report.Covered = head.Size
		default:
			g.rewritten = true
			g.report.BrokenHeads = append(g.report.BrokenHeads, head.note)
			first := min(g.report.Covered+1, head.Size)
			g.report.add(Finding{
				Code: Rewritten, Line: first, LastLine: head.Size,
				Message: fmt.Sprintf("within %s, the ledger differs from what %s signed", lineRange(first, head.Size), nameOf(head.Head)),
			})
		}
	}
}

// end adds a finding if the ledger is shorter than some head. It names the largest.
func (g *growth) end() {
	if len(g.ahead) > 0 {
		head := g.ahead[len(g.ahead)-1]
		g.report.BrokenHeads = append(g.report.BrokenHeads, head.note)
		g.report.add(Finding{
			Code: Truncated, Line: g.tree.Size() + 1, LastLine: head.Size,
			Message: fmt.Sprintf("the ledger has %d lines, and had %d at %s", g.tree.Size(), head.Size, nameOf(head.Head)),
		})
	}
}
