package ledger

import (
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/store"
)

// gap is a stretch of time, without its ends, in which the store has no line.
// A file is mostly in order of time, so most new lines fall into one, and need no look-up for a duplicate.
type gap struct{ after, before int64 }

// gapAfterFirstLine returns the gap that starts at the time of the batch's first good line.
func gapAfterFirstLine(stored store.View, batch []record) (gap, error) {
	first := slices.IndexFunc(batch, func(r record) bool { return r.damage == nil })
	if first < 0 {
		return gap{}, nil
	}
	at := batch[first].line.At
	next, err := stored.FirstLaterThan(at)
	return gap{after: at.UnixMicro(), before: next.At}, err
}

// fill reports whether a line's time lies in the gap. If so, the line is about to be stored, and the gap now starts there.
func (g *gap) fill(at time.Time) bool {
	micros := at.UnixMicro()
	if micros <= g.after || micros >= g.before {
		return false
	}
	g.after = micros
	return true
}
