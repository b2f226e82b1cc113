package engine

import (
	"context"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/journal"
)

const (
	// A watcher holds about one chunk at a time, however far behind it is.
	followEvents = 64
	followBytes  = journal.ChunkBytes / 2

	// sharedRate is how many bytes a second all watchers of unfinished executions
	// get together. A crowd then falls behind a loud run, and does not slow it.
	sharedRate = 32 << 20
	// freeBytes is the size of a read that is not worth counting.
	freeBytes = 4 << 10
)

// Follow passes an execution's events after a sequence to deliver, as they
// become durable, until the last. It reads them from the store at the pace of
// deliver, so a slow watcher holds up nothing and misses nothing.
func (e *Engine) Follow(ctx context.Context, id string, after int64, deliver func([]execution.Event) error) error {
	for owed := 0; ; {
		row, changed, err := e.watch(ctx, id)
		final := row.Execution.State.Final()
		if err != nil || (final && after >= row.Sequence) {
			return err
		}
		if after >= row.Sequence || (owed > freeBytes && !final) {
			var pace chan<- struct{}
			if after < row.Sequence {
				pace = e.pace
			}
			select {
			case pace <- struct{}{}:
				time.AfterFunc(time.Duration(owed)*time.Second/sharedRate, func() { <-e.pace })
			case <-changed:
				continue
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		events, err := e.store.Events(ctx, row, after, followEvents, followBytes)
		if err != nil || len(events) == 0 {
			return err
		}
		if err := deliver(events); err != nil {
			return err
		}
		after, owed = events[len(events)-1].Sequence, 0
		for _, event := range events {
			owed += len(event.Data.Text)
		}
	}
}
