package client

import (
	"context"
	"io"
	"net/url"
	"strconv"

	"golang.org/x/sync/errgroup"
)

// Log writes the exact bytes of an execution's log so far to w.
func (c *Client) Log(ctx context.Context, id string, w io.Writer) error {
	return c.copyLog(ctx, id, &logSink{w: w})
}

// FollowLog writes the exact bytes of an execution's log to w as they come,
// until the execution ends. Events carry only a UTF-8 view of the log, so they
// serve only as a signal to fetch more of its bytes.
func (c *Client) FollowLog(ctx context.Context, id string, w io.Writer) error {
	group, ctx := errgroup.WithContext(ctx)
	bell := make(chan struct{}, 1)
	group.Go(func() error {
		defer close(bell)
		return c.Follow(ctx, id, func(Event) error {
			select {
			case bell <- struct{}{}:
			default: // it is ringing already
			}
			return nil
		})
	})
	group.Go(func() error {
		sink := &logSink{w: w}
		for range bell {
			lost := outage{client: c, told: true} // Follow already tells the user of an outage
			for err := c.copyLog(ctx, id, sink); err != nil; err = c.copyLog(ctx, id, sink) {
				if err := lost.wait(ctx, err); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return group.Wait()
}

// logSink counts what was written, and keeps its writer's failure apart from the connection's.
type logSink struct {
	w      io.Writer
	offset int64
	err    error
}

func (s *logSink) Write(p []byte) (n int, _ error) {
	n, s.err = s.w.Write(p)
	s.offset += int64(n)
	return n, s.err
}

func (c *Client) copyLog(ctx context.Context, id string, sink *logSink) error {
	response, err := c.Open(ctx, Request{
		Path:  executionPath(id) + "/log",
		Query: url.Values{"offset": {strconv.FormatInt(sink.offset, 10)}},
	})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(sink, response.Body); err != nil && sink.err == nil {
		return c.broken(ctx, err)
	}
	return sink.err
}
