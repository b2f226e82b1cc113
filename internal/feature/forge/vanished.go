package forge

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/tests"
)

// vanishedCache remembers, for each run, how many of the default branch's tests it lacks or skips. Finding that out may take a second.
type vanishedCache struct {
	mu sync.Mutex
	// byRun has nil for a run that there was nothing to compare with.
	byRun map[string]*tests.Vanished
	// trunkRuns are those that decided the default branch's head when it was last judged.
	trunkRuns []string
}

// vanishedFrom returns a phrase such as "2 tests are gone", or "".
func (m *Module) vanishedFrom(ctx context.Context, head *followed) string {
	var sum tests.Vanished
	for _, cell := range head.Cells {
		one := m.vanished.of(cell.ExecutionID, func() (*tests.Vanished, error) {
			row, err := m.Store.Execution(ctx, cell.ExecutionID)
			if err != nil {
				return nil, err
			}
			return m.Tests.Vanished(ctx, row)
		})
		if one != nil {
			sum.Gone, sum.Skipped = sum.Gone+one.Gone, sum.Skipped+one.Skipped
		}
	}
	return sum.Summary()
}

func (c *vanishedCache) of(run string, compare func() (*tests.Vanished, error)) *tests.Vanished {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.byRun[run]; ok {
		return known
	}
	found, err := compare()
	if err != nil {
		return nil // it only adds to a description, and is tried again next time
	}
	if found != nil {
		found = &tests.Vanished{Gone: found.Gone, Skipped: found.Skipped} // the names take room
	}
	if c.byRun == nil {
		c.byRun = map[string]*tests.Vanished{}
	}
	c.byRun[run] = found
	return found
}

// keepOnly forgets the runs that decide no head. After a new run on the default branch, it also forgets those that had nothing to compare with.
func (c *vanishedCache) keepOnly(heads []*followed, trunk string) {
	deciding := map[string]bool{}
	var trunkRuns []string
	for _, head := range heads {
		for _, cell := range head.Cells {
			deciding[cell.ExecutionID] = true
			if head.ID == trunk && cell.State != commits.CellRunning {
				trunkRuns = append(trunkRuns, cell.ExecutionID)
			}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	trunkHasRun := !slices.Equal(c.trunkRuns, trunkRuns)
	c.trunkRuns = trunkRuns
	maps.DeleteFunc(c.byRun, func(run string, found *tests.Vanished) bool { return !deciding[run] || (found == nil && trunkHasRun) })
}
