package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/sync/errgroup"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// Input is the input of ledger.audit.
type Input struct {
	Heads    []string `json:"heads,omitempty" jsonschema:"Earlier heads, each as the note that ledger.head gave. That of the last intact audit is added, and those that the last audit failed against."`
	Restored bool     `json:"restored,omitempty" jsonschema:"A backup was restored: leave out the heads that the last audit failed against. It needs the role admin."`
}

// Constrain implements capability.Constrainer.
func (Input) Constrain(properties map[string]*jsonschema.Schema) {
	properties["heads"].MaxItems = new(1000)
}

func (m *Module) audit(ctx context.Context, call capability.Call, in Input) (*Report, error) {
	if in.Restored {
		if err := auth.CallerFrom(ctx).Require(auth.Admin, "an audit that gives up heads"); err != nil {
			return nil, err
		}
	}
	m.auditing.Lock()
	defer m.auditing.Unlock()
	view := m.Store.View(ctx)
	heads, err := withEarlierAudits(view, in)
	if err != nil {
		return nil, err
	}
	keys, err := m.Keys.Public(ctx)
	if err != nil {
		return nil, err
	}
	extent, err := view.LedgerExtent()
	if err != nil {
		return nil, err
	}
	report := &Report{}
	tree, err := newGrowth(report, heads, keys, originPrefix+extent.ID)
	if err != nil {
		return nil, err
	}
	lines := &lineCheck{report: report, growth: tree, stored: view.Hashes(), extent: extent}
	records := newRecordCheck(view, extent.ID)

	// One core hashes while another reads the next page and its executions.
	group, reading := errgroup.WithContext(ctx)
	pages := make(chan []store.NumberedLine, 1)
	group.Go(func() error {
		defer close(pages)
		return eachPage(view, math.MinInt64, extent.Lines, func(page []store.NumberedLine) error {
			select {
			case pages <- page:
				return records.check(page)
			case <-reading.Done():
				return context.Cause(reading)
			}
		})
	})
	group.Go(func() error {
		for page := range pages {
			if err := lines.check(page); err != nil {
				return err
			}
			call.Progress(execution.Progress{Current: report.Lines, Total: extent.Lines, Message: fmt.Sprint(report.Lines, " lines")})
		}
		lines.end()
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := records.findUnaccounted(extent.Lines); err != nil {
		return nil, err
	}
	records.addTo(report)
	if err := report.conclude(); err != nil {
		return report, err
	}
	_, report.Head, err = m.signTree(ctx, extent.ID, &tree.tree)
	return report, err
}

// withEarlierAudits adds the head that the last intact audit signed, and those that audits have failed
// against since. Otherwise anyone's next audit, given no head, would call a rewritten ledger intact.
func withEarlierAudits(view store.View, in Input) ([]string, error) {
	heads, newest := in.Heads, true
	err := view.EachOutput(AuditID, func(output json.RawMessage) (more bool) {
		var earlier Report
		_ = json.Unmarshal(output, &earlier) // one that cannot be read names no head
		if newest && !in.Restored {
			heads = append(heads, earlier.BrokenHeads...)
		}
		newest = false
		if earlier.Head != "" {
			heads = append(heads, earlier.Head)
		}
		return earlier.Head == ""
	})
	return slices.Compact(slices.Sorted(slices.Values(heads))), err
}

func eachPage(view store.View, after, upTo int64, visit func([]store.NumberedLine) error) error {
	for {
		page, err := view.LinesAfter(after, upTo)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := visit(page); err != nil {
			return err
		}
		after = page[len(page)-1].Arrival
	}
}
