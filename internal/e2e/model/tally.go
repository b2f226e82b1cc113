package model

import (
	"maps"
	"slices"
	"sync"
	"testing"
)

// Tally counts the questions to each surface. Histories that are played at once may share one.
type Tally struct {
	mu     sync.Mutex
	counts map[string]count
}

// count says how many questions had to be answered yes and no, and so were. The rest could go either way.
type count struct{ asked, yes, no int }

// NewTally returns an empty one.
func NewTally() *Tally { return &Tally{counts: map[string]count{}} }

func (tally *Tally) add(surface string, r ruling) {
	tally.mu.Lock()
	defer tally.mu.Unlock()
	c := tally.counts[surface]
	c.asked++
	if r.owed {
		c.yes++
	} else if r.forbidden != "" {
		c.no++
	}
	tally.counts[surface] = c
}

// RequireBalance fails the test unless each surface had to say both yes and no to a fair share of its questions.
func (tally *Tally) RequireBalance(t testing.TB) {
	t.Helper()
	const leastPercent = 10
	for _, surface := range slices.Sorted(maps.Keys(tally.counts)) {
		c := tally.counts[surface]
		t.Logf("%s: %+v", surface, c)
		if 100*min(c.yes, c.no) < leastPercent*c.asked {
			t.Errorf("under %d%% of the questions to %s needed a yes, or a no, so the histories show little", leastPercent, surface)
		}
	}
}
