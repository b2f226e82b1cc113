package client

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

const jsonLines = "application/x-ndjson"

// Lines is a stream of ledger lines. The caller must close it.
type Lines struct {
	// More and Damaged come with a history: older lines match too, and how many
	// damaged lines nobody has acknowledged.
	More    bool
	Damaged int
	// Count comes with an export, and is how many lines follow.
	Count int64

	client *Client
	body   io.ReadCloser
}

// History opens the lines that GET /history selects for the filters.
func (c *Client) History(ctx context.Context, filters url.Values) (*Lines, error) {
	query := url.Values{"format": {"jsonl"}}
	for name, values := range filters {
		query[name] = values
	}
	return c.openLines(ctx, Request{Path: "/history", Query: query}, "Majordomus-More")
}

// Export opens the whole ledger, in order of arrival.
func (c *Client) Export(ctx context.Context) (*Lines, error) {
	return c.openLines(ctx, Request{Path: "/ledger"}, "Majordomus-Lines")
}

// openLines requires a header of ours, so that a proxy's page is not saved as a ledger.
func (c *Client) openLines(ctx context.Context, request Request, required string) (*Lines, error) {
	request.Header = http.Header{"Accept": {jsonLines}}
	response, err := c.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	if response.Header.Get(required) == "" {
		response.Body.Close()
		return nil, c.foreign(fault.Internal, "something that is not a ledger")
	}
	lines := &Lines{client: c, body: response.Body, More: response.Header.Get("Majordomus-More") == "true"}
	// A header that is absent reads as 0.
	lines.Damaged, _ = strconv.Atoi(response.Header.Get("Majordomus-Damaged"))
	lines.Count, _ = strconv.ParseInt(response.Header.Get("Majordomus-Lines"), 10, 64)
	return lines, nil
}

// Each visits the lines, without their line ends. A line is valid only during
// its visit, and one that a broken connection cut short is not visited.
func (l *Lines) Each(ctx context.Context, visit func(line []byte) error) error {
	body := bufio.NewReaderSize(l.body, 2*ledgerline.MaxLineBytes)
	for seen := int64(0); ; seen++ {
		line, err := body.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			if len(line) == 0 && seen >= l.Count {
				return nil
			}
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return l.client.broken(ctx, err)
		}
		if err := visit(line[:len(line)-1]); err != nil {
			return err
		}
	}
}

// Close ends the stream.
func (l *Lines) Close() error { return l.body.Close() }

// Import streams a ledger file to the server, and returns the finished
// execution. size is 0 if it is unknown.
func (c *Client) Import(ctx context.Context, source string, file io.Reader, size int64) (Reply[execution.Execution], error) {
	return callPatiently[execution.Execution](ctx, c, Request{
		Method: http.MethodPost, Path: "/ledger", Query: url.Values{"source": {source}},
		Header: http.Header{"Content-Type": {jsonLines}}, Stream: file, StreamSize: size,
	})
}

// EachDamage visits the damaged lines that nobody has acknowledged, or all of them.
func (c *Client) EachDamage(ctx context.Context, acknowledgedToo bool, visit func(ledgerline.Damage)) error {
	type page struct {
		Items      []ledgerline.Damage `json:"items"`
		NextCursor string              `json:"next_cursor"`
	}
	query := url.Values{"limit": {"1000"}, "acknowledged": {strconv.FormatBool(acknowledgedToo)}}
	for {
		reply, err := Call[page](ctx, c, Request{Path: "/ledger/damaged", Query: query})
		if err != nil {
			return err
		}
		for _, damage := range reply.Value.Items {
			visit(damage)
		}
		if reply.Value.NextCursor == "" {
			return nil
		}
		query.Set("cursor", reply.Value.NextCursor)
	}
}

// Acknowledge quiets the damaged lines that are known now.
func (c *Client) Acknowledge(ctx context.Context) (Reply[execution.Execution], error) {
	return Call[execution.Execution](ctx, c, Request{Method: http.MethodPost, Path: "/ledger/acknowledge"})
}
