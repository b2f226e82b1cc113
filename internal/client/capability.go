package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/majordomus/majordomus/internal/capability"
)

// Capabilities returns everything that can be started.
func (c *Client) Capabilities(ctx context.Context) (Reply[capability.List], error) {
	return Call[capability.List](ctx, c, Request{Path: "/capabilities"})
}

// Capability returns one capability.
func (c *Client) Capability(ctx context.Context, id string) (Reply[capability.Descriptor], error) {
	return Call[capability.Descriptor](ctx, c, Request{Path: "/capabilities/" + url.PathEscape(id)})
}

// Invoke calls a direct capability. Each of those is safe to repeat.
func (c *Client) Invoke(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error) {
	reply, err := Persist[struct{}](ctx, c, Request{Method: http.MethodPost, Path: "/capabilities/" + url.PathEscape(id) + "/call", Body: input})
	return reply.JSON, err
}
