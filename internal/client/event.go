package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const (
	// maxSilence is several heartbeats. A stream that is quiet for longer is dead.
	maxSilence = 45 * time.Second
	// maxLine leaves room for the last event, which carries the whole output.
	maxLine = 64 << 20
)

// Event is an execution's event, both decoded and as the server wrote it.
type Event = Reply[execution.Event]

// Events calls handle with each event that an execution has had so far.
func (c *Client) Events(ctx context.Context, id string, handle func(Event) error) error {
	type page struct {
		Items      []json.RawMessage `json:"items"`
		NextCursor string            `json:"next_cursor"`
	}
	query := url.Values{"limit": {"200"}}
	for {
		reply, err := Call[page](ctx, c, Request{Path: executionPath(id) + "/events", Query: query})
		if err != nil {
			return err
		}
		for _, item := range reply.Value.Items {
			event, err := c.decodeEvent(item)
			if err != nil {
				return err
			}
			if err := handle(event); err != nil {
				return err
			}
		}
		if reply.Value.NextCursor == "" {
			return nil
		}
		query.Set("cursor", reply.Value.NextCursor)
	}
}

// Follow calls handle with each of an execution's events, from its first to its
// last, once and in order. It resumes a dropped stream and waits for a server
// that restarts. An error from handle ends it.
func (c *Client) Follow(ctx context.Context, id string, handle func(Event) error) error {
	lost := outage{client: c}
	var last int64
	for {
		var handleErr error
		ended := false
		err := c.stream(ctx, executionPath(id)+"/events", last, func(data []byte) bool {
			lost.end()
			if len(data) == 0 {
				return true
			}
			var event Event
			event, handleErr = c.decodeEvent(data)
			if handleErr == nil && event.Value.Sequence > last {
				last, ended = event.Value.Sequence, event.Value.Type.Final()
				handleErr = handle(event)
			}
			return handleErr == nil && !ended
		})
		if err == nil {
			return handleErr
		}
		if err := lost.wait(ctx, err); err != nil {
			return err
		}
	}
}

func (c *Client) decodeEvent(data []byte) (Event, error) {
	event := Event{JSON: data}
	if err := json.Unmarshal(data, &event.Value); err != nil {
		return Event{}, c.foreign(fault.Internal, "an event that is not the API's JSON")
	}
	return event, nil
}

// stream reads server-sent events over one connection. It yields the data of
// each whole message, or nothing for a heartbeat, and returns nil only when
// yield has returned false.
func (c *Client) stream(ctx context.Context, path string, after int64, yield func(data []byte) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(maxSilence, func() { cancel(c.unreachable(errors.New("it has gone silent"))) })
	defer watchdog.Stop()

	header := http.Header{"Accept": {"text/event-stream"}}
	if after > 0 {
		header.Set("Last-Event-ID", strconv.FormatInt(after, 10))
	}
	response, err := c.Open(ctx, Request{Path: path, Header: header})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return c.foreign(fault.Internal, "something that is not an event stream")
	}

	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 0, 64<<10), maxLine)
	var data []byte
	for lines.Scan() {
		watchdog.Stop() // a slow consumer, such as a pager, is not a silent server
		if piece, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(append(data, piece...), '\n')
		} else if len(lines.Bytes()) == 0 {
			if !yield(bytes.TrimSpace(data)) {
				return nil
			}
			data = nil
		}
		watchdog.Reset(maxSilence)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fault.New(fault.TooLarge, "the server sent an event of more than %d MiB", maxLine>>20)
	}
	return c.broken(ctx, cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
}
