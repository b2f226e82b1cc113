package client

import (
	"context"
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
