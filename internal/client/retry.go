package client

import (
	"context"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
)

const (
	firstPause = 25 * time.Millisecond
	lastPause  = time.Second
)

// outage is one spell of waiting for a server that is unavailable.
type outage struct {
	client *Client
	since  time.Time
	pause  time.Duration
	told   bool
}

// end notes that the server was heard from.
func (o *outage) end() { *o = outage{client: o.client} }

// wait pauses after err, and returns nil if the call should be made again.
func (o *outage) wait(ctx context.Context, err error) error {
	options := o.client.options
	switch {
	case !fault.Is(err, fault.Unavailable), fault.From(err).ExecutionID != "": // an execution's failure is an answer
		return err
	case o.since.IsZero():
		// The first failure is retried without telling the user.
		o.since, o.pause = time.Now(), firstPause
	case time.Since(o.since) >= options.Patience:
		last := fault.From(err)
		return fault.New(fault.Unavailable, "gave up after %s: %s", options.Patience, last.Message).Suggest("%s", last.Suggestion)
	case !o.told && options.OnLost != nil:
		o.told = true
		options.OnLost(err)
	}

	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(o.pause):
	}
	o.pause = min(2*o.pause, lastPause)

	o.client.relocate()
	return nil
}

func (c *Client) relocate() {
	if c.options.Relocate == nil {
		return
	}
	if address, ok := c.options.Relocate(); ok {
		if base, err := parseBase(address); err == nil {
			c.base.Store(base)
		}
	}
}

// Persist is Call for a request that is safe to repeat: while the server is
// unavailable it tries again, for as long as the client's patience lasts.
func Persist[T any](ctx context.Context, c *Client, request Request) (Reply[T], error) {
	lost := outage{client: c}
	for {
		reply, err := Call[T](ctx, c, request)
		if err == nil {
			return reply, nil
		}
		if err := lost.wait(ctx, err); err != nil {
			return Reply[T]{}, err
		}
	}
}
