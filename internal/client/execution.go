package client

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/majordomus/majordomus/internal/execution"
)

func executionPath(id string) string { return "/executions/" + url.PathEscape(id) }

// Start starts an execution exactly once, even if an answer is lost on the way.
func (c *Client) Start(ctx context.Context, request execution.Request) (Reply[execution.Execution], error) {
	return c.Write(ctx, "/executions", request)
}

// StartOnce starts an execution under the caller's own idempotency key. With
// no key, it makes one attempt.
func (c *Client) StartOnce(ctx context.Context, request execution.Request, key string) (Reply[execution.Execution], error) {
	if key == "" {
		return Call[execution.Execution](ctx, c, Request{Method: http.MethodPost, Path: "/executions", Body: request})
	}
	// A header cannot hold every character that a key can.
	return c.post(ctx, "/executions", request, url.PathEscape(key))
}

// Write posts to a route that starts an execution, and does that exactly once too.
func (c *Client) Write(ctx context.Context, path string, body any) (Reply[execution.Execution], error) {
	return c.post(ctx, path, body, rand.Text())
}

func (c *Client) post(ctx context.Context, path string, body any, key string) (Reply[execution.Execution], error) {
	return Persist[execution.Execution](ctx, c, Request{
		Method: http.MethodPost,
		Path:   path,
		Header: http.Header{"Idempotency-Key": {key}},
		Body:   body,
	})
}

// Execution returns an execution as it stands.
func (c *Client) Execution(ctx context.Context, id string) (Reply[execution.Execution], error) {
	return Call[execution.Execution](ctx, c, Request{Path: executionPath(id)})
}

// Wait returns an execution once it has ended.
func (c *Client) Wait(ctx context.Context, id string) (Reply[execution.Execution], error) {
	for {
		reply, err := Persist[execution.Execution](ctx, c, Request{Path: executionPath(id), Query: url.Values{"wait": {"30s"}}})
		if err != nil || reply.Value.State.Final() {
			return reply, err
		}
	}
}

// Executions returns a page of the executions that match the query.
func (c *Client) Executions(ctx context.Context, query url.Values) (Reply[execution.List], error) {
	return Call[execution.List](ctx, c, Request{Path: "/executions", Query: query})
}

// Cancel asks for an execution to end, and returns it as it then stands.
func (c *Client) Cancel(ctx context.Context, id string) (Reply[execution.Execution], error) {
	return Persist[execution.Execution](ctx, c, Request{Method: http.MethodPost, Path: executionPath(id) + "/cancel"})
}

// CockpitURL returns the address of an execution's page.
func (c *Client) CockpitURL(id string) string { return c.URL() + "/cockpit" + executionPath(id) }
