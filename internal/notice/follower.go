package notice

import (
	"context"
	"time"
)

// Follower lets one loop wait for a feed's notices, and remembers how far it has read.
type Follower struct {
	Feed *Feed
	// Wake also ends a wait. It may be nil.
	Wake <-chan struct{}

	cursor string
}

// Await returns once a notice that matters has come since its last return, or when the limit has passed. Zero is no limit.
func (f *Follower) Await(ctx context.Context, limit time.Duration, matters func(Notice) bool) {
	var timeUp <-chan time.Time
	if limit > 0 {
		timeUp = time.After(limit)
	}
	for {
		items, changed := f.Feed.After(f.cursor)
		found := false
		for _, item := range items {
			f.cursor = item.Cursor
			found = found || matters(item.Notice)
		}
		if found {
			return
		}
		select {
		case <-changed:
		case <-f.Wake:
			return
		case <-timeUp:
			return
		case <-ctx.Done():
			return
		}
	}
}

// MayChangeConfig reports whether a notice may tell of a new majordomus.yaml.
func (n Notice) MayChangeConfig() bool { return n.Topic == Capabilities || n.Topic == Reset }
